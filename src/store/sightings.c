/* Recording that a server has an article. */
#include <time.h>

#include "store/internal.h"

static void insert_listing(Store *store, const Overview *overview, ArticleRow *row)
{
    int64_t now = time(NULL);
    bool is_dated = overview->date != DATE_UNKNOWN;
    row->listing = ++store->batch->last_listing;
    row->sort_date = is_dated ? MIN(overview->date, now) : now;
    store->batch->listed++;

    g_autofree ArticleId *references = g_new(ArticleId, overview->reference_count);
    threading_link(store, overview, row, references);
    g_autofree char *refs =
        references ? db_json_array(references, overview->reference_count) : NULL;
    db_append(&store->news,
              "INSERT OR FAIL INTO listing VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
              DB_INT(row->listing), DB_INT(row->id), DB_INT(now),
              is_dated ? DB_INT(overview->date) : DB_NULL, DB_INT(overview->bytes),
              DB_INT(overview->lines), DB_TEXT(overview->subject), DB_TEXT(overview->author),
              DB_TEXT(refs), DB_TEXT(overview->raw_subject), DB_TEXT(overview->raw_author),
              DB_TEXT(overview->extra));
}

/* A server that had not listed the article before is one more to ask. */
static void renew_hope(Store *store, ArticleRow *row, ServerId server)
{
    if (!(row->flags & FLAG_UNAVAILABLE) ||
        db_get_int(&store->news, "SELECT 1 FROM refusal WHERE article = ? AND server = ?",
                   DB_INT(row->id), DB_INT(server)))
        return;
    ArticleRow before = *row;
    row->flags &= ~FLAG_UNAVAILABLE;
    tally_change(store, &before, row);
}

static bool is_filed_once(Store *store, ArticleId article, const Group *group)
{
    return db_get_int(&store->news,
                      "SELECT count(*) FROM filed WHERE article = ? AND newsgroup = ?",
                      DB_INT(article), DB_INT(group->id)) == 1;
}

/* An article that is being filed. */
typedef struct {
    ArticleRow row;
    bool is_new;
    bool is_uncounted; /* It is out of the counts of filings until its sources are settled. */
} Filer;

static void file_again(Store *store, Filer *filer, const Source *source, int64_t number)
{
    const ArticleRow *row = &filer->row;
    Rows rows =
        db_query(&store->news, "SELECT number FROM sighting WHERE article = ? AND source = ?",
                 DB_INT(row->id), DB_INT(source->id));
    bool is_filed = db_next(&rows);
    bool is_same = is_filed && (!number || number == db_int(&rows, 0));
    db_end_rows(&rows);
    if (is_same)
        return;
    if (!is_filed && !filer->is_uncounted) {
        filings_count(store, row->id, -1, -row->has_body);
        filer->is_uncounted = true;
    }
    db_run(&store->news, "REPLACE INTO sighting VALUES (?, ?, ?)", DB_INT(row->id),
           DB_INT(source->id), DB_INT(number));
    if (is_filed)
        return;
    if (is_filed_once(store, row->id, source->group))
        tally_arrival(store, source->group, row);
    g_array_append_val(store->batch->to_score, row->id);
}

static void file(Store *store, Filer *filer, Source *source, int64_t number)
{
    const ArticleRow *row = &filer->row;
    if (filer->is_new) {
        db_append(&store->news, "INSERT OR FAIL INTO sighting VALUES (?, ?, ?)", DB_INT(row->id),
                  DB_INT(source->id), DB_INT(number));
        tally_arrival(store, source->group, row);
        filings_note(store, source->id);
    } else {
        file_again(store, filer, source, number);
    }
    if (number && !(row->flags & FLAG_READ_CHOSEN) && read_ranges_cover(store, source, number))
        g_array_append_val(store->batch->read_before, row->id);
}

/* The number that the row itself came under is surer than Xref. */
static int64_t number_in(const Overview *overview, const char *group)
{
    for (guint i = 0; !overview->number && i < overview->filing_count; i++)
        if (g_str_equal(overview->filings[i].group, group))
            return overview->filings[i].number;
    return overview->number;
}

SightingResult store_add_sighting(Store *store, ServerId server, const char *group,
                                  const Overview *overview, ArticleId *article)
{
    ArticleRow row = {0};
    ArticleId known = store_find_article(store, overview->id);
    if (known)
        article_row_load(store, known, &row);

    bool is_expired = row.flags & FLAG_EXPIRED;
    bool is_new = !row.listing && !is_expired;
    if (is_new) {
        insert_listing(store, overview, &row);
        g_array_append_val(store->batch->to_score, row.id);
    }
    if (article)
        *article = row.id;
    if (is_expired)
        return SIGHTING_KNOWN;

    renew_hope(store, &row, server);
    Filer filer = {row, is_new, false};
    if (group)
        file(store, &filer, batch_source(store, server, group), number_in(overview, group));
    for (guint i = 0; i < overview->filing_count; i++) {
        const Filing *filing = &overview->filings[i];
        if (g_strcmp0(filing->group, group) != 0)
            file(store, &filer, batch_source(store, server, filing->group),
                 server ? filing->number : 0);
    }
    /* Every listed article is in some group, or no list would show it. */
    if (is_new && !group && overview->filing_count == 0)
        file(store, &filer, batch_source(store, server, GROUP_FOR_UNFILED), 0);
    if (is_new)
        filings_count_noted(store, +1, 0);
    else if (filer.is_uncounted)
        filings_count(store, row.id, +1, row.has_body);
    return is_new ? SIGHTING_NEW : SIGHTING_KNOWN;
}

void store_revive(Store *store, const char *message_id)
{
    db_run(&store->news,
           "UPDATE article SET flags = flags & ~" FLAG_SQL(FLAG_EXPIRED) " WHERE id = ?",
           DB_INT(store_find_article(store, message_id)));
}

bool store_has_sighting(Store *store, ServerId server, const char *message_id)
{
    ArticleId article = store_find_article(store, message_id);
    return article && db_get_int(&store->news,
                                 "SELECT flags & " FLAG_SQL(
                                     FLAG_EXPIRED) " OR EXISTS (SELECT 1 "
                                                   "FROM filed WHERE article = ?1 AND server = ?2) "
                                                   "FROM article WHERE id = ?1",
                                 DB_INT(article), DB_INT(server));
}

void store_forget_numbers(Store *store, SourceId source)
{
    db_run(&store->news,
           "UPDATE sighting SET number = 0 WHERE source = ?1 AND article IN (" SOURCE_ARTICLES ")",
           DB_INT(source));
    read_ranges_forget(store, source);
}

ArticleId store_find_numbered(Store *store, const char *address, const char *group, int64_t number)
{
    SourceId source = store_find_source(store, address, group);
    return db_get_int(&store->news,
                      "SELECT article FROM sighting WHERE source = ?1 AND number = ?2 "
                      "AND article IN (" SOURCE_ARTICLES ")",
                      DB_INT(source), DB_INT(number));
}

SourceId store_find_source(Store *store, const char *address, const char *group)
{
    return db_get_int(&store->news,
                      "SELECT id FROM source WHERE server = (SELECT id FROM server WHERE "
                      "address = ?) AND newsgroup = (SELECT id FROM newsgroup WHERE name = ?)",
                      DB_TEXT(address), DB_TEXT(group));
}
