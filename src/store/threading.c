/* Keeping each article's thread and parent current as it is listed.
 *
 * A thread is everything that References connect, so the order of arrival cannot matter. A listed
 * article's parent is its last reference. A missing one's is the strongest claim that other
 * articles' References make. */
#include <string.h>

#include "store/internal.h"
#include "tidings/threads.h"

/* Where a Message-ID stands in its thread. */
typedef struct {
    ArticleId id, thread;
    int64_t claim;
    char message_id[];
} Node;

/* The claim of an article's own References. It is stored as NULL, and outlasts expiry. */
static const int64_t CLAIM_OWN = INT64_MAX;

/* Trimming cuts References after the first ID, so the link to that one is the least certain. The
 * hash settles ties in a way that does not depend on which came first. */
static int64_t claim_strength(const char *const *references, guint position)
{
    if (position == 0)
        return 0;
    return ((int64_t)MIN(position, 2) << 32) + message_id_hash(references[position - 1]);
}

static Node *remember(Store *store, const char *message_id, ArticleId id, ArticleId thread,
                      int64_t claim)
{
    gsize size = strlen(message_id) + 1;
    Node *node = g_malloc(sizeof(Node) + size);
    *node = (Node){.id = id, .thread = thread, .claim = claim};
    memcpy(node->message_id, message_id, size);
    g_hash_table_replace(store->batch->nodes, node->message_id, node);
    return node;
}

static Node *look_up(Store *store, const char *message_id)
{
    g_auto(Rows) rows = {0};
    if (!id_index_find(store, message_id, &rows))
        return NULL;
    int64_t claim = db_is_null(&rows, 2) ? CLAIM_OWN : db_int(&rows, 2);
    return remember(store, message_id, db_int(&rows, 0), db_int(&rows, 1), claim);
}

ArticleId store_find_article(Store *store, const char *message_id)
{
    const Node *node = store->batch ? g_hash_table_lookup(store->batch->nodes, message_id) : NULL;
    if (node)
        return node->id;
    g_auto(Rows) rows = {0};
    return id_index_find(store, message_id, &rows) ? db_int(&rows, 0) : 0;
}

typedef struct {
    ArticleId from, into;
} Merge;

static Node *find(Store *store, const char *message_id)
{
    Node *node = g_hash_table_lookup(store->batch->nodes, message_id);
    if (!node)
        return look_up(store, message_id);
    for (const Merge *merge; (merge = g_hash_table_lookup(store->batch->merges, &node->thread));)
        node->thread = merge->into;
    return node;
}

/* A row with the thread 0 starts its own. */
static void create(Store *store, const char *message_id, ArticleRow *row, ArticleId parent,
                   int64_t claim)
{
    row->id = ++store->batch->last_article;
    if (!row->thread)
        row->thread = row->id;
    db_append(&store->news, "INSERT OR FAIL INTO article VALUES (?, ?, ?, ?, ?, ?, ?, 0, 0)",
              DB_INT(row->id), DB_TEXT(message_id), DB_INT(row->thread), DB_ID(parent),
              claim == CLAIM_OWN ? DB_NULL : DB_INT(claim), DB_ID(row->listing),
              row->listing ? DB_INT(row->sort_date) : DB_NULL);
    id_index_add(store, message_id, row->id);
    remember(store, message_id, row->id, row->thread, claim);
}

ArticleId threading_intern(Store *store, const char *message_id)
{
    ArticleRow row = {.id = store_find_article(store, message_id)};
    if (!row.id)
        create(store, message_id, &row, 0, 0);
    return row.id;
}

int64_t store_thread_size(Store *store, ArticleId thread, int64_t limit)
{
    return db_get_int(&store->news,
                      "SELECT count(*) FROM (SELECT 1 FROM article WHERE thread = ? LIMIT ?)",
                      DB_INT(thread), DB_INT(limit));
}

/* Counts no further than the smaller one goes. */
static bool is_smaller(Store *store, ArticleId thread, ArticleId other)
{
    for (int64_t limit = 8;; limit *= 4) {
        int64_t size = store_thread_size(store, thread, limit);
        int64_t other_size = store_thread_size(store, other, limit);
        if (size < limit || other_size < limit)
            return size < other_size;
    }
}

static ArticleId unite(Store *store, ArticleId thread, ArticleId other)
{
    if (!thread || thread == other)
        return other;
    Merge merge =
        is_smaller(store, thread, other) ? (Merge){thread, other} : (Merge){other, thread};
    db_run(&store->news, "UPDATE article SET thread = ? WHERE thread = ?", DB_INT(merge.into),
           DB_INT(merge.from));
    tally_merge_threads(store, merge.from, merge.into);
    g_hash_table_add(store->batch->merges, g_memdup2(&merge, sizeof merge));
    g_array_append_val(store->batch->relinked, merge.into);
    return merge.into;
}

static void reparent(Store *store, Node *node, ArticleId parent, int64_t claim)
{
    node->claim = claim;
    db_update_row(&store->news, "UPDATE article SET parent = ?, claim = ? WHERE id = ?",
                  DB_ID(parent), claim == CLAIM_OWN ? DB_NULL : DB_INT(claim), DB_INT(node->id));
    g_array_append_val(store->batch->relinked, node->id);
}

void threading_link(Store *store, const Overview *overview, ArticleRow *row, ArticleId *references)
{
    ArticleId parent = 0;
    for (guint i = 0; i < overview->reference_count; i++) {
        Node *node = find(store, overview->references[i]);
        bool is_settled = node && node->claim == CLAIM_OWN;
        int64_t claim = is_settled ? 0 : claim_strength(overview->references, i);
        if (node) {
            row->thread = unite(store, row->thread, node->thread);
            if (claim > node->claim)
                reparent(store, node, parent, claim);
            parent = node->id;
        } else {
            ArticleRow missing = {.thread = row->thread};
            create(store, overview->references[i], &missing, parent, claim);
            row->thread = missing.thread;
            parent = missing.id;
        }
        references[i] = parent;
    }

    Node *own = row->id ? find(store, overview->id) : NULL;
    if (!own) {
        create(store, overview->id, row, parent, CLAIM_OWN);
        return;
    }
    reparent(store, own, parent, CLAIM_OWN);
    db_update_row(&store->news, "UPDATE article SET listing = ?, sort_date = ? WHERE id = ?",
                  DB_INT(row->listing), DB_INT(row->sort_date), DB_INT(row->id));
}
