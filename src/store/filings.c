/* How many articles each source has, and each set of sources has in common. Together they give the
 * count for any pattern, without a look at the articles. */
#include "store/internal.h"

typedef struct {
    int64_t listed, fetched;
} Change;

struct Filings {
    GHashTable *by_source; /* SourceId -> Change */
    GHashTable *by_set;    /* The key in `crosspost` -> Change */
    GArray *sources;       /* Of the article in hand. */
};

Filings *filings_new(void)
{
    Filings *filings = g_new(Filings, 1);
    *filings = (Filings){g_hash_table_new_full(NULL, NULL, NULL, g_free),
                         g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free),
                         g_array_new(FALSE, FALSE, sizeof(SourceId))};
    return filings;
}

void filings_free(Filings *filings)
{
    g_hash_table_unref(filings->by_source);
    g_hash_table_unref(filings->by_set);
    g_array_unref(filings->sources);
    g_free(filings);
}

/* The table takes the key. */
static void add_change(GHashTable *changes, void *key, Change more)
{
    Change *change = g_hash_table_lookup(changes, key);
    if (change)
        more = (Change){change->listed + more.listed, change->fetched + more.fetched};
    g_hash_table_insert(changes, key, g_memdup2(&more, sizeof more));
}

void filings_note(Store *store, SourceId source)
{
    g_array_append_val(store->batch->filings->sources, source);
}

void filings_count_noted(Store *store, int listed, int fetched)
{
    Filings *filings = store->batch->filings;
    GArray *sources = filings->sources;
    Change change = {listed, fetched};
    for (guint i = 0; i < sources->len; i++)
        add_change(filings->by_source, GSIZE_TO_POINTER(g_array_index(sources, SourceId, i)),
                   change);
    if (sources->len > 1) {
        g_array_sort(sources, compare_int64);
        add_change(filings->by_set, db_json_array((SourceId *)sources->data, sources->len), change);
    }
    g_array_set_size(sources, 0);
}

void filings_count(Store *store, ArticleId article, int listed, int fetched)
{
    g_auto(Rows) rows =
        db_query(&store->news, "SELECT source FROM sighting WHERE article = ?", DB_INT(article));
    while (db_next(&rows))
        filings_note(store, db_int(&rows, 0));
    filings_count_noted(store, listed, fetched);
}

void filings_flush(Store *store)
{
    const Filings *filings = store->batch->filings;
    GHashTableIter each;
    void *key;
    const Change *change;
    g_hash_table_iter_init(&each, filings->by_source);
    for (; g_hash_table_iter_next(&each, &key, (void **)&change); g_hash_table_iter_remove(&each))
        db_run(&store->news,
               "UPDATE source SET sighted = sighted + ?, held = held + ? WHERE id = ?",
               DB_INT(change->listed), DB_INT(change->fetched), DB_INT(GPOINTER_TO_SIZE(key)));
    g_hash_table_iter_init(&each, filings->by_set);
    for (; g_hash_table_iter_next(&each, &key, (void **)&change); g_hash_table_iter_remove(&each)) {
        db_run(&store->news,
               "INSERT INTO crosspost VALUES (?1, ?2, ?3) "
               "ON CONFLICT DO UPDATE SET sighted = sighted + ?2, held = held + ?3",
               DB_TEXT(key), DB_INT(change->listed), DB_INT(change->fetched));
        if (change->listed <= 0)
            db_run(&store->news, "DELETE FROM crosspost WHERE sources = ? AND sighted = 0",
                   DB_TEXT(key));
    }
}
