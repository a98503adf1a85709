/* Finding an article by its Message-ID.
 *
 * Hashes fall anywhere, so in an ordinary index every new article would rewrite a page of its own.
 * They go into a tree of buckets instead. New ones join the few buckets at the top, and a bucket
 * that outgrows a page is emptied into its children, by the next bits of the hash. So every page
 * that is written takes many IDs, however large the store is. */
#include <string.h>

#include "store/internal.h"

/* An entry is 64 bits, little-endian: the hash, and below it the article. All this is stored. */
enum { ARTICLE_BITS = 33, DIGIT_BITS = 4, FANOUT = 1 << DIGIT_BITS, DEEPEST = 7 };
enum { ROOT = 1, BUCKET_ENTRIES = 500 };

/* FNV-1a, cut to 31 bits. It is stored, so it must never change. */
int64_t message_id_hash(const char *message_id)
{
    uint64_t hash = 0xCBF29CE484222325;
    for (const char *at = message_id; *at; at++)
        hash = (hash ^ (unsigned char)*at) * 0x100000001B3;
    return (int64_t)((hash ^ hash >> 32) & INT32_MAX);
}

/* A bucket's ID is ROOT and then the first digits of its hashes, one for each level. */
static int64_t bucket_of(int64_t hash, int depth)
{
    return (hash | (int64_t)ROOT << 31) >> (31 - depth * DIGIT_BITS);
}

static int64_t hash_in(uint64_t entry)
{
    return (int64_t)(GUINT64_FROM_LE(entry) >> ARTICLE_BITS);
}

static ArticleId article_in(uint64_t entry)
{
    return (ArticleId)(GUINT64_FROM_LE(entry) & ((1ULL << ARTICLE_BITS) - 1));
}

static uint64_t entry_of(int64_t hash, ArticleId article)
{
    return GUINT64_TO_LE((uint64_t)hash << ARTICLE_BITS | (uint64_t)article);
}

/* Declare it with g_auto(Bucket). */
typedef struct {
    Rows rows;
    const char *entries;
    guint count;
    bool exists; /* If not, it has no children either. */
} Bucket;

static void bucket_clear(Bucket *bucket)
{
    db_end_rows(&bucket->rows);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Bucket, bucket_clear)

static Bucket bucket_open(Db *db, int64_t id)
{
    Rows rows = db_peek(db, "SELECT entries FROM id_bucket WHERE id = ?", DB_INT(id));
    if (!db_next(&rows))
        return (Bucket){.rows = rows};
    const char *entries = sqlite3_column_blob(rows.statement, 0);
    return (Bucket){rows, entries, sqlite3_column_bytes(rows.statement, 0) / sizeof(uint64_t),
                    true};
}

static uint64_t bucket_entry(const Bucket *bucket, guint index)
{
    uint64_t entry;
    memcpy(&entry, bucket->entries + index * sizeof entry, sizeof entry);
    return entry;
}

static bool is_named(Db *db, ArticleId article, const char *message_id, Rows *rows)
{
    *rows = db_peek(db, "SELECT id, thread, claim FROM article WHERE id = ? AND message_id = ?",
                    DB_INT(article), DB_TEXT(message_id));
    if (db_next(rows))
        return true;
    db_end_rows(rows);
    *rows = (Rows){0};
    return false;
}

/* Entries only move down, so one that another handle moves meanwhile is still met. */
bool id_index_find(Store *store, const char *message_id, Rows *rows)
{
    int64_t hash = message_id_hash(message_id);
    if (id_filter_rules_out(store, hash))
        return false;
    for (int depth = 1; depth <= DEEPEST; depth++) {
        g_auto(Bucket) bucket = bucket_open(&store->news, bucket_of(hash, depth));
        if (!bucket.exists)
            break;
        for (guint i = 0; i < bucket.count; i++) {
            uint64_t entry = bucket_entry(&bucket, i);
            if (hash_in(entry) == hash &&
                is_named(&store->news, article_in(entry), message_id, rows))
                return true;
        }
    }
    return false;
}

void id_index_add(Store *store, const char *message_id, ArticleId article)
{
    int64_t hash = message_id_hash(message_id);
    uint64_t entry = entry_of(hash, article);
    id_filter_add(store, hash);
    g_array_append_val(store->batch->new_ids, entry);
}

static void share_out(Db *db, const GArray *entries, int64_t parent, int depth);

static void fill_bucket(Db *db, GArray *entries, int64_t id, int depth)
{
    Bucket bucket = bucket_open(db, id);
    g_array_append_vals(entries, bucket.entries, bucket.count);
    bucket_clear(&bucket);
    bool fits = entries->len <= BUCKET_ENTRIES || depth == DEEPEST;
    db_run(db, "INSERT INTO id_bucket VALUES (?1, ?2) ON CONFLICT DO UPDATE SET entries = ?2",
           DB_INT(id), DB_BLOB(entries->data, fits ? entries->len * sizeof(uint64_t) : 0));
    if (!fits)
        share_out(db, entries, id, depth + 1);
}

/* Among the parent's children, which are at this depth. */
static void share_out(Db *db, const GArray *entries, int64_t parent, int depth)
{
    GArray *shares[FANOUT];
    for (int child = 0; child < FANOUT; child++)
        shares[child] = g_array_new(FALSE, FALSE, sizeof(uint64_t));
    for (guint i = 0; i < entries->len; i++) {
        uint64_t entry = g_array_index(entries, uint64_t, i);
        g_array_append_val(shares[bucket_of(hash_in(entry), depth) % FANOUT], entry);
    }
    for (int child = 0; child < FANOUT; child++) {
        if (shares[child]->len > 0)
            fill_bucket(db, shares[child], parent * FANOUT + child, depth);
        g_array_unref(shares[child]);
    }
}

void id_index_flush(Store *store)
{
    share_out(&store->news, store->batch->new_ids, ROOT, 1);
}

/* So that two faults do not cancel in a sum. */
static uint64_t scramble(uint64_t entry)
{
    for (int round = 0; round < 2; round++)
        entry = (entry ^ entry >> 32) * 0x9E3779B97F4A7C15;
    return entry;
}

/* Of the entries that a search would come to, in a bucket and below it. */
static uint64_t sum_below(Db *db, int64_t id, int depth)
{
    Bucket bucket = bucket_open(db, id);
    bool has_children = bucket.exists && depth < DEEPEST;
    uint64_t sum = 0;
    for (guint i = 0; i < bucket.count; i++) {
        uint64_t entry = bucket_entry(&bucket, i);
        sum += bucket_of(hash_in(entry), depth) == id ? scramble(entry) : 0;
    }
    bucket_clear(&bucket);
    for (int child = 0; has_children && child < FANOUT; child++)
        sum += sum_below(db, id * FANOUT + child, depth + 1);
    return sum;
}

bool id_index_adds_up(Store *store)
{
    uint64_t sum = 0;
    g_auto(Rows) rows = db_query(&store->news, "SELECT coalesce(message_id, ''), id FROM article");
    while (db_next(&rows))
        sum += scramble(entry_of(message_id_hash(db_text(&rows, 0)), db_int(&rows, 1)));
    for (int child = 0; child < FANOUT; child++)
        sum -= sum_below(&store->news, ROOT * FANOUT + child, 1);
    return sum == 0;
}
