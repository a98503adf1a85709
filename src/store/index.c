/* The full-text index. It has a file to itself, so it is written beside a fetch. */
#include "store/internal.h"

#include "store/index.sql.h"

enum { HEADS_PER_STEP = 20000, BODIES_PER_STEP = 2000, BODY_BYTES_PER_STEP = 4 << 20 };

static void empty(Store *store)
{
    db_script(&store->index, "INSERT INTO head_words (head_words) VALUES ('delete-all');"
                             "INSERT INTO body_words (body_words) VALUES ('delete-all');"
                             "INSERT INTO more_words (more_words) VALUES ('delete-all')");
    db_run(&store->index, "UPDATE state SET identity = ?, last_listing = 0, last_body = 0",
           DB_INT(db_get_int(&store->news, "SELECT identity FROM main.state")));
}

static bool is_of_this_news(Store *store)
{
    return db_get_int(&store->index, "SELECT identity FROM state") ==
           db_get_int(&store->news, "SELECT identity FROM main.state");
}

void index_open(Store *store)
{
    Db *db = &store->index;
    if (db->path || store->news.failure)
        return;
    g_autofree char *path = g_build_filename(store->folder, "index.db", NULL);
    db_open(db, path);
    tokenizer_register(db);
    db_use_format(db, (const char *const[]){index_sql, NULL});
    if (!is_of_this_news(store) && !db->failure) {
        db_begin(db);
        if (!is_of_this_news(store) && !store->news.failure)
            empty(store);
        db_run(db, "COMMIT");
        db_abandon(db);
    }
    if (!db->failure) {
        tokenizer_register(&store->news);
        db_run(&store->news, "ATTACH ? AS words", DB_TEXT(path));
    } else if (!store->news.failure) {
        store->news.failure = g_steal_pointer(&db->failure);
    }
    if (store->news.failure)
        db_close(db);
}

void store_open_index(Store *store)
{
    index_open(store);
}

bool index_clear(Store *store, GError **error)
{
    index_open(store);
    if (!store_check(store, error))
        return false;
    db_begin(&store->index);
    empty(store);
    /* The commit then drops all free pages at once; incremental_vacuum is quadratic in them. */
    db_script(&store->index, "PRAGMA auto_vacuum = FULL");
    store->index.has_shrunk = true;
    if (!db_commit(&store->index, error))
        return false;
    db_begin(&store->index);
    db_script(&store->index, "PRAGMA auto_vacuum = INCREMENTAL");
    return db_commit(&store->index, error);
}

static int64_t backlog(Store *store)
{
    index_open(store);
    return db_get_int(&store->news,
                      "SELECT n.last_listing - w.last_listing + n.last_body - w.last_body "
                      "FROM main.state n, words.state w");
}

SearchGaps store_search_gaps(Store *store)
{
    int64_t without_body = db_get_int(&store->news, "SELECT listed - fetched FROM main.state");
    return (SearchGaps){.without_body = without_body, .unindexed = backlog(store)};
}

/* Both steps add rows in the order of their IDs, since FTS5 starts a segment at each step back.
 * Both sync the news: if a power cut took back articles that the index knows, their IDs would
 * return. */
static bool index_heads(Store *store)
{
    int64_t done = db_get_int(&store->index, "SELECT last_listing FROM state");
    int64_t end = db_get_int(&store->news, "SELECT min(last_listing, ?) FROM main.state",
                             DB_INT(done + HEADS_PER_STEP));
    if (end <= done)
        return false;
    g_auto(Rows) rows = db_query(
        &store->news,
        "SELECT article, subject, author FROM listing WHERE id > ? AND id <= ? ORDER BY article",
        DB_INT(done), DB_INT(end));
    while (db_next(&rows))
        db_run(&store->index, "INSERT INTO head_words (rowid, subject, author) VALUES (?, ?, ?)",
               DB_INT(db_int(&rows, 0)), DB_TEXT(db_text(&rows, 1)), DB_TEXT(db_text(&rows, 2)));
    db_run(&store->index, "UPDATE state SET last_listing = ?", DB_INT(end));
    db_sync_log(&store->news);
    return true;
}

static int64_t end_of_body_step(Store *store, int64_t done)
{
    int64_t end = db_get_int(&store->news, "SELECT min(last_body, ?) FROM main.state",
                             DB_INT(done + BODIES_PER_STEP));
    g_auto(Rows) rows =
        db_query(&store->news, "SELECT id, length(bytes) FROM body WHERE id > ? AND id <= ?",
                 DB_INT(done), DB_INT(end));
    for (int64_t bytes = 0; db_next(&rows);)
        if ((bytes += db_int(&rows, 1)) >= BODY_BYTES_PER_STEP)
            return db_int(&rows, 0);
    return end;
}

static void index_text(Db *index, const BodyText *body)
{
    if (body->portion == 0)
        db_run(index, "INSERT INTO body_words (rowid, text) VALUES (?, ?)", DB_INT(body->article),
               DB_TEXT(body->text));
    else
        db_run(index, "INSERT INTO more_words (rowid, text) VALUES (?, ?)",
               DB_INT(body->article * PORTIONS_MAX + body->portion), DB_TEXT(body->text));
}

static void index_bodies(Store *store)
{
    int64_t done = db_get_int(&store->index, "SELECT last_body FROM state");
    int64_t end = end_of_body_step(store, done);
    IndexFeed *feed = index_feed_start(store, done, end);
    for (BodyText body; index_feed_next(feed, &body); g_free(body.text))
        index_text(&store->index, &body);
    db_run(&store->index, "UPDATE state SET last_body = max(last_body, ?)", DB_INT(end));
    index_feed_end(feed);
}

bool index_do_chore(Store *store, bool *more, GError **error)
{
    if (backlog(store) <= 0)
        return store_check(store, error);
    *more = true;
    db_begin(&store->index);
    if (!index_heads(store))
        index_bodies(store);
    if (!store_check(store, error)) {
        db_abandon(&store->index);
        return false;
    }
    if (!db_commit(&store->index, error))
        return false;
    db_trim_log(&store->index);
    return true;
}
