/* A write transaction on the news, and the servers and groups that it meets. */
#include "store/scorer.h"

enum { TURN_MICROSECONDS = 50000 };

GHashTable *table_by_id(void)
{
    return g_hash_table_new_full(g_int64_hash, g_int64_equal, g_free, NULL);
}

static GArray *ids_new(void)
{
    return g_array_new(FALSE, FALSE, sizeof(ArticleId));
}

static void batch_start(Store *store)
{
    Batch *batch = store->batch = g_new0(Batch, 1);
    batch->started = g_get_monotonic_time();
    batch->groups = table_by_id();
    batch->servers = g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)g_hash_table_unref);
    batch->nodes = g_hash_table_new_full(g_str_hash, g_str_equal, NULL, g_free);
    batch->merges = table_by_id();
    batch->summaries = tally_summaries_new();
    batch->filings = filings_new();
    batch->new_ids = g_array_new(FALSE, FALSE, sizeof(uint64_t));
    batch->to_score = ids_new();
    batch->relinked = ids_new();
    batch->read_before = ids_new();

    g_auto(Rows) rows = db_query(&store->news, "SELECT last_article, last_listing, last_body, "
                                               "last_mark, listed, fetched FROM main.state");
    int64_t *counters[] = {&batch->last_article, &batch->last_listing, &batch->last_body,
                           &batch->last_mark,    &batch->listed,       &batch->fetched};
    if (db_next(&rows))
        for (int i = 0; i < (int)G_N_ELEMENTS(counters); i++)
            *counters[i] = db_int(&rows, i);
    id_filter_begin(store);

    /* Whoever has the turn carries the marks, so that a key need not wait for one. */
    journal_fold(store);
}

void batch_free(Batch *batch)
{
    if (!batch)
        return;
    g_hash_table_unref(batch->groups);
    g_hash_table_unref(batch->servers);
    g_hash_table_unref(batch->nodes);
    g_hash_table_unref(batch->merges);
    g_hash_table_unref(batch->summaries);
    filings_free(batch->filings);
    g_array_unref(batch->new_ids);
    g_array_unref(batch->to_score);
    g_array_unref(batch->relinked);
    g_array_unref(batch->read_before);
    g_free(batch);
}

bool batch_try_begin(Store *store)
{
    if (!db_try_begin(&store->news))
        return false;
    batch_start(store);
    return true;
}

bool store_begin(Store *store, GError **error)
{
    if (!store->has_large_cache)
        db_script(&store->news, "PRAGMA cache_size = -8000");
    store->has_large_cache = true;
    db_begin(&store->news);
    if (!store_check(store, error)) {
        db_abandon(&store->news);
        return false;
    }
    batch_start(store);
    return true;
}

bool store_turn_is_over(const Store *store)
{
    const Batch *batch = store->batch;
    return g_get_monotonic_time() - batch->started > TURN_MICROSECONDS ||
           (store->scorer && batch->to_score->len > scorer_step_size(store->scorer));
}

/* Into the journal first: a crash before the news is committed then only repeats them. */
static void mark_read_before(Store *store)
{
    const GArray *articles = store->batch->read_before;
    if (articles->len == 0 || store->news.failure)
        return;
    db_begin(&store->user);
    journal_append(store, (const ArticleId *)articles->data, articles->len, MARK_READ, true,
                   AT_UNKNOWN);
    if (db_commit(&store->user, store->news.failure ? NULL : &store->news.failure))
        while (journal_fold(store))
            continue;
}

bool batch_commit(Store *store, GError **error)
{
    Batch *batch = store->batch;
    mark_read_before(store);
    scores_update_batch(store);
    tally_flush(store);
    filings_flush(store);
    id_index_flush(store);
    db_run(&store->news,
           "UPDATE main.state SET last_article = ?, last_listing = ?, last_body = ?, "
           "last_mark = ?, listed = ?, fetched = ?",
           DB_INT(batch->last_article), DB_INT(batch->last_listing), DB_INT(batch->last_body),
           DB_INT(batch->last_mark), DB_INT(batch->listed), DB_INT(batch->fetched));
    store->batch = NULL;
    bool is_kept = store_check(store, error) && db_commit(&store->news, error);
    if (is_kept)
        id_filter_commit(store, batch);
    else
        db_abandon(&store->news);
    batch_free(batch);
    return is_kept;
}

bool store_commit(Store *store, Durability durability, GError **error)
{
    if (!batch_commit(store, error))
        return false;
    db_trim_log(&store->news);
    return durability == COMMIT_ORDERED || db_sync(&store->news, error);
}

static int64_t inserted_id(Db *db, int64_t changes)
{
    return changes ? sqlite3_last_insert_rowid(db->handle) : 0;
}

/* Servers, groups and sources are never appended, so looking one up need not end a run of rows. */
ServerId store_find_server(Store *store, const char *address)
{
    return db_peek_int(&store->news, "SELECT id FROM server WHERE address = ?", DB_TEXT(address));
}

ServerId store_server(Store *store, const char *address)
{
    ServerId server = store_find_server(store, address);
    if (server)
        return server;
    Db *db = &store->news;
    return inserted_id(db, db_run(db, "INSERT INTO server (address) VALUES (?)", DB_TEXT(address)));
}

Group *batch_group(Store *store, int64_t id)
{
    Group *group = g_hash_table_lookup(store->batch->groups, &id);
    if (!group) {
        group = g_new0(Group, 1);
        group->id = id;
        group->left_at =
            db_peek_int(&store->news, "SELECT left_at FROM newsgroup WHERE id = ?", DB_INT(id));
        g_hash_table_add(store->batch->groups, group);
    }
    return group;
}

static Source *source_load(Store *store, ServerId server, const char *name)
{
    Db *db = &store->news;
    int64_t group = db_peek_int(db, "SELECT id FROM newsgroup WHERE name = ?", DB_TEXT(name));
    if (!group)
        group =
            inserted_id(db, db_run(db, "INSERT INTO newsgroup (name) VALUES (?)", DB_TEXT(name)));

    Source *source = g_new0(Source, 1);
    source->group = batch_group(store, group);
    source->id = db_peek_int(db, "SELECT id FROM source WHERE newsgroup = ? AND server = ?",
                             DB_INT(group), DB_INT(server));
    if (!source->id)
        source->id =
            inserted_id(db, db_run(db, "INSERT INTO source (server, newsgroup) VALUES (?, ?)",
                                   DB_INT(server), DB_INT(group)));
    return source;
}

static void source_free(void *data)
{
    Source *source = data;
    g_clear_pointer(&source->read, g_array_unref);
    g_free(source);
}

Source *batch_source(Store *store, ServerId server, const char *group)
{
    void *key = GSIZE_TO_POINTER(server);
    GHashTable *sources = g_hash_table_lookup(store->batch->servers, key);
    if (!sources) {
        sources = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, source_free);
        g_hash_table_insert(store->batch->servers, key, sources);
    }
    Source *source = g_hash_table_lookup(sources, group);
    if (!source) {
        source = source_load(store, server, group);
        g_hash_table_insert(sources, g_strdup(group), source);
    }
    return source;
}

SourceId store_source(Store *store, ServerId server, const char *group)
{
    return batch_source(store, server, group)->id;
}
