/* Most IDs of a large sync are new, and to learn that from the index costs more the larger it is.
 * So a handle that adds much keeps a Bloom filter of all of them in memory. */
#include "store/internal.h"

enum {
    FEWEST_ADDED = 500,
    SHARE_ADDED = 8, /* Filling it pays for a handle that has added this fraction of the store. */
    IDS_PER_WORD = 8,
    WORDS_MIN = 1 << 15,
    WORDS_MAX = 1 << 20, /* 8 MiB. Past its share of IDs it only rules out fewer. */
    GROWTH = 4,
    FILLED_PER_BATCH = 150000,
};

/* Four bits of one word, so that a test touches one line of the cache. */
static uint64_t *place(const IdFilter *filter, int64_t hash, uint64_t *bits)
{
    uint64_t mixed = (uint64_t)hash * 0x9E3779B97F4A7C15;
    *bits = 0;
    for (int shift = 40; shift < 64; shift += 6)
        *bits |= 1ULL << (mixed >> shift & 63);
    return &filter->words[hash & (filter->size - 1)];
}

static void insert(IdFilter *filter, int64_t hash)
{
    uint64_t bits;
    uint64_t *word = place(filter, hash, &bits);
    *word |= bits;
}

static void make_room(IdFilter *filter, int64_t count)
{
    if (filter->size == WORDS_MAX || count < filter->size * IDS_PER_WORD)
        return;
    filter->size = WORDS_MIN;
    while (filter->size < WORDS_MAX && filter->size * IDS_PER_WORD < count * GROWTH)
        filter->size *= 2;
    g_free(filter->words);
    filter->words = g_new0(uint64_t, filter->size);
    filter->filled_to = 0;
}

/* What was there before, and what other handles have added since. */
static void fill(Store *store, IdFilter *filter, ArticleId last)
{
    g_auto(Rows) rows = db_query(
        &store->news, "SELECT id, message_id FROM article WHERE id > ? ORDER BY id LIMIT ?",
        DB_INT(filter->filled_to), DB_INT(FILLED_PER_BATCH));
    while (filter->filled_to < last && db_next(&rows)) {
        insert(filter, message_id_hash(db_text(&rows, 1)));
        filter->filled_to = db_int(&rows, 0);
    }
}

void id_filter_begin(Store *store)
{
    IdFilter *filter = &store->id_filter;
    ArticleId last = store->batch->last_article;
    if (!filter->words && (filter->added < FEWEST_ADDED || filter->added * SHARE_ADDED < last))
        return;
    make_room(filter, last);
    fill(store, filter, last);
    store->batch->has_id_filter = filter->filled_to == last;
}

void id_filter_add(Store *store, int64_t hash)
{
    store->id_filter.added++;
    if (store->batch->has_id_filter)
        insert(&store->id_filter, hash);
}

bool id_filter_rules_out(const Store *store, int64_t hash)
{
    uint64_t bits;
    if (!store->batch || !store->batch->has_id_filter)
        return false;
    const uint64_t *word = place(&store->id_filter, hash, &bits);
    return (*word & bits) != bits;
}

void id_filter_commit(Store *store, const Batch *batch)
{
    if (batch->has_id_filter)
        store->id_filter.filled_to = batch->last_article;
}
