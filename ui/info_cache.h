/* What a list's rows show of their articles, kept from frame to frame until the store changes. */
#pragma once

#include "tidings/articles.h"

typedef struct InfoCache InfoCache;

InfoCache *info_cache_new(void);
void info_cache_free(InfoCache *cache);

/* Call it before the rows of a frame are drawn. */
void info_cache_renew(InfoCache *cache, Store *store);

/* It lasts until the next renewal. NULL if it cannot be read. */
const ArticleInfo *info_cache_get(InfoCache *cache, Store *store, ArticleId article);
