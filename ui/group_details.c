#include "group_details.h"

#include "network.h"
#include "tidings/articles.h"
#include "tidings/catalog.h"
#include "workers.h"

typedef struct {
    char *key; /* The group's name, or a space and the query. */
    char *server;
    guint generation;
    Details details;
} Entry;

struct DetailCache {
    Reader *reader;
    GHashTable *entries;
    GPtrArray *wanted;
    guint generation;
    Errand *errand;
};

typedef struct {
    DetailCache *cache;
    GPtrArray *entries;
} Batch;

static void entry_free(void *data)
{
    Entry *entry = data;
    g_free(entry->key);
    g_free(entry->server);
    g_free(entry->details.description);
    g_free(entry);
}

DetailCache *detail_cache_new(Reader *reader)
{
    DetailCache *cache = g_new0(DetailCache, 1);
    cache->reader = reader;
    cache->entries = g_hash_table_new_full(g_str_hash, g_str_equal, NULL, entry_free);
    cache->wanted = g_ptr_array_new_with_free_func(entry_free);
    return cache;
}

void detail_cache_free(DetailCache *cache)
{
    errand_cancel(&cache->errand);
    g_hash_table_unref(cache->entries);
    g_ptr_array_unref(cache->wanted);
    g_free(cache);
}

void detail_cache_expire(DetailCache *cache)
{
    cache->generation++;
}

const Details *detail_cache_get(DetailCache *cache, const GroupRow *row)
{
    g_autofree char *key = row->query ? g_strconcat(" ", row->query, NULL) : g_strdup(row->name);
    const Entry *known = g_hash_table_lookup(cache->entries, key);
    /* A running sync would make each answer old at once, and has better use for the processor. */
    bool due =
        !known || (known->generation != cache->generation && !network_is_streaming(cache->reader));
    if (due && !cache->errand) {
        Entry entry = {g_steal_pointer(&key), g_strdup(row->server), cache->generation, {0}};
        g_ptr_array_add(cache->wanted, g_memdup2(&entry, sizeof entry));
    }
    return known ? &known->details : NULL;
}

static bool count_matches(Store *store, const char *format, const char *query, int64_t *count)
{
    g_autofree char *text = g_strdup_printf(format, query);
    g_autoptr(GError) error = NULL;
    g_autoptr(Query) parsed = query_parse(text, &error);
    *count = parsed ? store_count_matches(store, parsed, &error) : -1;
    return !error_is(error, ERROR_CANCELLED);
}

static void look_at_group(Store *store, Entry *entry)
{
    Details *details = &entry->details;
    store_group_activity(store, entry->key, details->activity, ACTIVITY_DAYS);
    details->observed = observe_group(store, entry->key);
    g_autofree CatalogEntry *listing =
        entry->server ? store_catalog_entry(store, entry->server, entry->key) : NULL;
    details->description = g_strdup(listing ? listing->description : "");
}

static bool look_at(Store *store, Entry *entry)
{
    Details *details = &entry->details;
    if (*entry->key != ' ') {
        look_at_group(store, entry);
        return true;
    }
    return count_matches(store, "%s", entry->key, &details->matches) &&
           (details->matches <= 0 ||
            count_matches(store, "(%s) is:unread", entry->key, &details->unread));
}

static bool run_batch(Store *store, void *data, G_GNUC_UNUSED GError **error)
{
    const Batch *batch = data;
    bool goes_on = true;
    store_hold(store);
    for (guint i = 0; goes_on && i < batch->entries->len; i++)
        goes_on = look_at(store, batch->entries->pdata[i]);
    store_release(store);
    return goes_on;
}

static void finish_batch(G_GNUC_UNUSED Reader *reader, void *data)
{
    Batch *batch = data;
    while (batch->entries->len > 0) {
        Entry *entry = g_ptr_array_steal_index_fast(batch->entries, 0);
        g_hash_table_replace(batch->cache->entries, entry->key, entry);
    }
}

static void batch_free(void *data)
{
    g_ptr_array_unref(((Batch *)data)->entries);
    g_free(data);
}

void detail_cache_fill(DetailCache *cache)
{
    static const ErrandKind kind = {LANE_READING, run_batch, finish_batch, batch_free};
    if (cache->wanted->len == 0)
        return;
    Batch batch = {cache, cache->wanted};
    cache->wanted = g_ptr_array_new_with_free_func(entry_free);
    errand_start(cache->reader, &kind, g_memdup2(&batch, sizeof batch), &cache->errand);
}
