#include "info_cache.h"

enum { MOST_KEPT = 300 };

struct InfoCache {
    GHashTable *infos; /* By the address of their own IDs. */
    int64_t version;
};

InfoCache *info_cache_new(void)
{
    InfoCache *cache = g_new0(InfoCache, 1);
    cache->infos =
        g_hash_table_new_full(g_int64_hash, g_int64_equal, NULL, (GDestroyNotify)article_info_free);
    return cache;
}

void info_cache_free(InfoCache *cache)
{
    g_hash_table_unref(cache->infos);
    g_free(cache);
}

void info_cache_renew(InfoCache *cache, Store *store)
{
    int64_t version = store_version(store);
    if (version != cache->version || g_hash_table_size(cache->infos) > MOST_KEPT)
        g_hash_table_remove_all(cache->infos);
    cache->version = version;
}

const ArticleInfo *info_cache_get(InfoCache *cache, Store *store, ArticleId article)
{
    ArticleInfo *info = g_hash_table_lookup(cache->infos, &article);
    if (!info && (info = store_article_info(store, article, NULL)))
        g_hash_table_insert(cache->infos, &info->id, info);
    return info;
}
