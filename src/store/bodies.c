/* Custody: bodies that are here, wanted or refused. */
#include <time.h>

#include "store/internal.h"
#include "store/match.h"
#include "tidings/error.h"
#include "tidings/i18n.h"
#include "tidings/spool.h"

/* SQLite copies a bound value into the row first, which for a large one is worth a detour. */
static void insert_body(Store *store, ArticleId article, GBytes *bytes, BodyOrigin origin)
{
    gsize size;
    const void *data = g_bytes_get_data(bytes, &size);
    bool is_large = size > SPOOL_STRIDE;
    int64_t id = ++store->batch->last_body;
    db_run(&store->news, "INSERT INTO body VALUES (?, ?, ?, ?, ?)", DB_INT(id), DB_INT(article),
           DB_INT(time(NULL)), DB_INT(origin == BODY_IMPORTED),
           is_large ? DB_ROOM((int64_t)size) : DB_BLOB(data, (int64_t)size));
    if (is_large)
        db_fill_room(&store->news, "body", "bytes", id, bytes);
}

void store_add_body(Store *store, ArticleId article, GBytes *bytes, BodyOrigin origin)
{
    ArticleRow before;
    if (!article_row_load(store, article, &before) || !before.listing)
        return;
    if (before.has_body) {
        if (origin == BODY_IMPORTED)
            db_run(&store->news, "UPDATE body SET imported = 1 WHERE article = ? AND NOT imported",
                   DB_INT(article));
        return;
    }
    insert_body(store, article, bytes, origin);

    ArticleRow after = before;
    after.has_body = true;
    after.flags &= ~(FLAG_WANTED | FLAG_UNAVAILABLE | FLAG_BODY_EXPIRED);
    tally_change(store, &before, &after);
}

static bool read_body(Store *store, ArticleId article, PieceTaker *take, void *data)
{
    g_auto(Rows) rows = db_query(
        &store->news, "SELECT id, iif(length(bytes) <= ?, bytes, NULL) FROM body WHERE article = ?",
        DB_INT(SPOOL_STRIDE), DB_INT(article));
    if (!db_next(&rows))
        return false;
    if (db_is_null(&rows, 1)) {
        db_read_blob(&store->news, "body", "bytes", db_int(&rows, 0), take, data);
    } else {
        const char *whole = sqlite3_column_blob(rows.statement, 1);
        take(whole ? whole : "", sqlite3_column_bytes(rows.statement, 1), data);
    }
    return true;
}

bool store_read_body(Store *store, ArticleId article, PieceTaker *take, void *data, GError **error)
{
    bool found = read_body(store, article, take, data);
    return store_check(store, error) &&
           (found || fail(error, ERROR_NOT_FOUND, _("the article's body has not been fetched")));
}

static void add_to_spool(const char *piece, gsize size, void *spool)
{
    spool_append(spool, piece, size);
}

GBytes *store_article_body(Store *store, ArticleId article, GError **error)
{
    g_auto(Spool) spool = {0};
    return store_read_body(store, article, add_to_spool, &spool, error) ? spool_take(&spool, error)
                                                                        : NULL;
}

GBytes *body_spool(Store *store, ArticleId article)
{
    g_auto(Spool) spool = {.folder = store->folder};
    if (!read_body(store, article, add_to_spool, &spool) || store->news.failure)
        return NULL;
    return spool_take(&spool, &store->news.failure);
}

int64_t store_body_size(Store *store, ArticleId article)
{
    return db_get_int(&store->news, "SELECT length(bytes) FROM body WHERE article = ?",
                      DB_INT(article));
}

static gboolean has_address(G_GNUC_UNUSED void *name, void *address, void *sought)
{
    return g_str_equal(address, sought);
}

static bool can_ask_another(Store *store, ArticleId article)
{
    g_auto(Rows) rows =
        db_query(&store->news,
                 "SELECT address FROM filed JOIN server ON server.id = server WHERE article = ?1 "
                 "AND server NOT IN (SELECT server FROM refusal WHERE article = ?1)",
                 DB_INT(article));
    while (db_next(&rows))
        if (g_hash_table_find(store->addresses, has_address, (char *)db_text(&rows, 0)))
            return true;
    return false;
}

bool store_add_refusal(Store *store, ArticleId article, ServerId server)
{
    ArticleRow before;
    if (!article_row_load(store, article, &before) || !before.listing || before.has_body)
        return false;
    db_run(&store->news, "INSERT OR IGNORE INTO refusal VALUES (?, ?)", DB_INT(article),
           DB_INT(server));
    if (can_ask_another(store, article))
        return false;
    ArticleRow after = before;
    after.flags |= FLAG_UNAVAILABLE;
    tally_change(store, &before, &after);
    return true;
}

void wanted_free(Wanted *wanted)
{
    if (!wanted)
        return;
    g_free(wanted->message_id);
    g_free(wanted->group);
    g_free(wanted);
}

Wanted *store_wanted_from(Store *store, ArticleId article, ServerId server, bool despite_refusal)
{
    g_auto(Rows) rows = db_query(
        &store->news,
        "SELECT message_id, name, max(number), l.bytes FROM article a "
        "CROSS JOIN listing l ON l.id = a.listing CROSS JOIN filed f ON f.article = a.id "
        "WHERE a.id = ?1 AND server = ?2 AND NOT EXISTS (SELECT 1 FROM body WHERE article = ?1) "
        "AND (?3 OR NOT EXISTS (SELECT 1 FROM refusal WHERE article = ?1 AND server = ?2))",
        DB_INT(article), DB_INT(server), DB_INT(despite_refusal));
    if (!db_next(&rows) || db_is_null(&rows, 0))
        return NULL;
    Wanted *wanted = g_new(Wanted, 1);
    *wanted = (Wanted){.article = article,
                       .message_id = g_strdup(db_text(&rows, 0)),
                       .group = g_strdup(db_text(&rows, 1)),
                       .number = db_int(&rows, 2),
                       .bytes = db_int(&rows, 3)};
    return wanted;
}

GArray *store_lacking_bodies(Store *store, const Query *query, FetchReason reason, GError **error)
{
    if (!store->batch && !store_finish_chores(store, CHORE_MARKS, error))
        return NULL;
    int excluded = FLAG_UNAVAILABLE;
    if (reason == FETCH_AUTOMATIC)
        excluded |= FLAG_HIDDEN | FLAG_BODY_EXPIRED;

    /* A wish holds even if a rule has since hidden the article. */
    Scope scope = {.query = query, .with_read = true, .with_hidden = true};
    g_autofree char *sql = g_strdup_printf(
        "AND a.flags & %d = 0 AND (a.flags & %d != %d OR %d) "
        "AND a.id NOT IN (SELECT article FROM body) ORDER BY a.id",
        excluded, FLAG_HIDDEN | FLAG_WANTED, FLAG_HIDDEN, query_has(query, TRAIT_SHOWS_HIDDEN));
    g_auto(Rows) rows = match_select(store, &scope, "a.id", sql);
    return store_checked_array(store, db_collect_ints(&rows), error);
}
