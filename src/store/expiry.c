#include "tidings/expiry.h"

#include <time.h>

#include "store/internal.h"

enum {
    LISTING_WEIGHT = 100, /* About the bytes of one subject and author. */
    STALE_SHARE = 8,      /* The index is made anew once this fraction of the news is gone. */
    /* SQLite searches all free pages for each that it gives back, so they must not pile up. */
    FREE_PAGES_MAX = 8000,
};

static const char STALE_KEY[] = "stale-index-bytes";

/* Of `article AS a`: neither starred, the user's own, marked nor imported. */
#define WISH FLAG_SQL(FLAG_WANTED | FLAG_UNAVAILABLE)
#define MAY_EXPIRE                                                                                 \
    "a.flags & " FLAG_SQL(FLAG_STARRED | FLAG_MINE) " = 0 AND a.flags & " WISH " != " FLAG_SQL(    \
        FLAG_WANTED) " AND NOT EXISTS (SELECT 1 FROM body WHERE article = a.id AND imported)"

static bool load_policies(Store *store, const ExpiryRequest *request)
{
    bool has_policy = false;
    g_auto(Rows) groups = db_query(&store->news, "SELECT id, name FROM newsgroup WHERE listed > 0");
    while (db_next(&groups)) {
        ExpiryPolicy policy = request->policy(db_text(&groups, 1), request->data);
        has_policy |=
            policy.body_age || policy.body_size || policy.listing_age || policy.listing_count;
        db_run(&store->news, "INSERT INTO policy VALUES (?, ?, ?, ?, ?)",
               DB_INT(db_int(&groups, 0)), DB_ID(policy.body_age), DB_ID(policy.body_size),
               DB_ID(policy.listing_age), DB_ID(policy.listing_count));
    }
    return has_policy;
}

/* Fills the table `doomed`, thread by thread. A comparison with a NULL limit is not true. */
static bool plan(Store *store, const ExpiryRequest *request)
{
    db_script(&store->news,
              "CREATE TEMP TABLE IF NOT EXISTS policy (newsgroup INTEGER PRIMARY KEY, body_age, "
              "body_size, listing_age, listing_count);"
              "CREATE TEMP TABLE IF NOT EXISTS doomed (article, whole);"
              "DELETE FROM policy; DELETE FROM doomed");
    if (!load_policies(store, request))
        return false;
    db_run(
        &store->news,
        "INSERT INTO doomed SELECT id, min(whole) FROM (SELECT a.id, a.thread, b.id AS body, "
        "(?1 - sort_date > listing_age OR count(*) OVER newest > listing_count) IS TRUE AS whole, "
        "(?1 - sort_date > body_age OR sum(length(bytes)) OVER newest > body_size) IS TRUE AS part "
        "FROM (SELECT DISTINCT article, newsgroup FROM filed) f "
        "CROSS JOIN article a ON a.id = f.article LEFT JOIN body b ON b.article = a.id "
        "LEFT JOIN policy USING (newsgroup) WHERE " MAY_EXPIRE " WINDOW newest AS "
        "(PARTITION BY f.newsgroup ORDER BY sort_date DESC, listing DESC ROWS UNBOUNDED PRECEDING)"
        ") GROUP BY thread, id HAVING min(whole OR (part AND body IS NOT NULL)) "
        "ORDER BY thread, id",
        DB_INT(time(NULL)));
    return true;
}

static void drop(Store *store, const ArticleRow *before, bool whole)
{
    ArticleRow after = *before;
    after.has_body = false;
    after.flags |= before->has_body ? FLAG_BODY_EXPIRED : 0;
    if (whole) {
        after.listing = 0;
        /* Read, in case the user asks for it again. */
        after.flags = (after.flags | FLAG_EXPIRED | FLAG_READ) & ~FLAGS_NOTED;
    }
    tally_change(store, before, &after);

    Db *db = &store->news;
    DbValue article = DB_INT(before->id);
    db_run(db, "DELETE FROM body WHERE article = ?", article);
    if (!whole)
        return;
    db_run(db, "DELETE FROM listing WHERE id = ?", DB_INT(before->listing));
    db_run(db, "DELETE FROM sighting WHERE article = ?", article);
    db_run(db, "DELETE FROM refusal WHERE article = ?", article);
    db_run(db, "UPDATE article SET listing = NULL, sort_date = NULL WHERE id = ?", article);
}

typedef struct {
    bool dry_run;
    int64_t done, planned; /* Rows of `doomed`. */
    GArray *threads;       /* Those that lost a listing in this turn. */
    ExpiryTotals *totals;
} Sweep;

/* The user may have starred it since the plan was made. */
static void sweep_one(Store *store, Sweep *sweep)
{
    Rows rows = db_query(&store->news,
                         "SELECT " ARTICLE_COLUMNS ", whole, (SELECT length(bytes) FROM body WHERE "
                         "article = a.id) FROM doomed CROSS JOIN article a ON a.id = article "
                         "WHERE doomed.rowid = ? AND listing IS NOT NULL AND " MAY_EXPIRE,
                         DB_INT(++sweep->done));
    bool found = db_next(&rows);
    ArticleRow row = found ? article_row_from(&rows) : (ArticleRow){0};
    bool whole = found && db_int(&rows, ARTICLE_COLUMN_COUNT);
    sweep->totals->body_bytes += found ? db_int(&rows, ARTICLE_COLUMN_COUNT + 1) : 0;
    db_end_rows(&rows);

    sweep->totals->bodies += row.has_body;
    sweep->totals->listings += whole;
    sweep->totals->unread += whole && !(row.flags & (FLAG_READ | FLAG_HIDDEN));
    if (!found || sweep->dry_run)
        return;
    drop(store, &row, whole);
    if (whole)
        g_array_append_val(sweep->threads, row.thread);
}

#define THREAD_IN_GROUP                                                                            \
    " FROM article a WHERE a.thread = summary.thread AND EXISTS (SELECT 1 FROM filed "             \
    "WHERE article = a.id AND newsgroup = summary.newsgroup)"

/* Counts can be taken back one by one, but a thread's first and latest article must be sought. */
static void mend_summaries(Store *store, GArray *threads)
{
    tally_flush(store);
    g_autofree char *json = db_json_array((const ArticleId *)threads->data, threads->len);
    db_run(&store->news,
           "UPDATE summary SET latest = (SELECT max(sort_date)" THREAD_IN_GROUP "), "
           "(earliest, first) = (SELECT sort_date, listing" THREAD_IN_GROUP
           " ORDER BY 1, 2 LIMIT 1) "
           "WHERE thread IN (SELECT value FROM json_each(?))",
           DB_TEXT(json));
    g_array_set_size(threads, 0);
}

static bool sweep_a_turn(Store *store, Sweep *sweep, GError **error)
{
    if (!store_begin(store, error))
        return false;
    while (journal_fold(store))
        continue;
    do
        sweep_one(store, sweep);
    while (sweep->done < sweep->planned && !store_turn_is_over(store));
    mend_summaries(store, sweep->threads);
    return store_commit(store, COMMIT_ORDERED, error);
}

static int64_t news_bytes(Store *store)
{
    return db_get_int(&store->news, "PRAGMA main.page_count") *
           db_get_int(&store->news, "PRAGMA main.page_size");
}

static bool give_space_back(Store *store, int64_t pages_to_keep, GError **error)
{
    while (db_get_int(&store->news, "PRAGMA main.freelist_count") > pages_to_keep) {
        int64_t size = news_bytes(store);
        if (!store_begin(store, error))
            return false;
        db_script(&store->news, "PRAGMA main.incremental_vacuum(1000)");
        store->news.has_shrunk = true;
        if (!store_commit(store, COMMIT_ORDERED, error))
            return false;
        if (news_bytes(store) >= size)
            break;
    }
    return store_check(store, error);
}

/* Words cannot be taken out of the index one by one, and those left in it match nothing. */
static bool trim_index(Store *store, const ExpiryTotals *totals, GError **error)
{
    g_autofree char *noted = store_recall(store, STALE_KEY);
    int64_t stale = (noted ? g_ascii_strtoll(noted, NULL, 10) : 0) + totals->body_bytes +
                    totals->listings * LISTING_WEIGHT;
    if (stale * STALE_SHARE > news_bytes(store))
        return index_clear(store, error) && store_remember(store, STALE_KEY, NULL, error);
    g_autofree char *text = g_strdup_printf("%" G_GINT64_FORMAT, stale);
    return store_remember(store, STALE_KEY, text, error);
}

bool store_expire(Store *store, const ExpiryRequest *request, ExpiryTotals *totals, GError **error)
{
    if (!store_finish_chores(store, CHORE_MARKS, error))
        return false;
    *totals = (ExpiryTotals){.has_policy = plan(store, request)};
    g_autoptr(GArray) threads = g_array_new(FALSE, FALSE, sizeof(ArticleId));
    Sweep sweep = {.dry_run = request->dry_run,
                   .planned = db_get_int(&store->news, "SELECT max(rowid) FROM doomed"),
                   .threads = threads,
                   .totals = totals};
    if (request->dry_run) {
        while (sweep.done < sweep.planned)
            sweep_one(store, &sweep);
        return store_check(store, error);
    }

    int64_t size = news_bytes(store);
    while (sweep.done < sweep.planned)
        if (!sweep_a_turn(store, &sweep, error) || !give_space_back(store, FREE_PAGES_MAX, error))
            return false;
    if (!give_space_back(store, 0, error))
        return false;
    db_checkpoint(&store->news, "main");
    int64_t freed = size - news_bytes(store);
    totals->freed_bytes = MAX(freed, 0);
    return sweep.planned == 0 || trim_index(store, totals, error);
}
