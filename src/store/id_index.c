/* Finding an article by its Message-ID.
 *
 * Hashes fall anywhere, so in one large index every new article would rewrite a page of its own.
 * New ones go into a small index instead, and sweeps move them in order to one about ten times as
 * large, and on to the last. */
#include "store/internal.h"

enum { SWEEP_MIN = 2000 };

typedef struct {
    int64_t most_kept;
    const char *find_end, *copy, *drop;
} Sweep;

#define SWEEP(from, to)                                                                            \
    "SELECT coalesce((SELECT hash FROM " from                                                      \
    " WHERE hash >= ? ORDER BY hash LIMIT 1 OFFSET ?), ?)",                                        \
        "INSERT INTO " to " SELECT * FROM " from " WHERE hash BETWEEN ? AND ?",                    \
        "DELETE FROM " from " WHERE hash BETWEEN ? AND ?"

static const Sweep SWEEPS[] = {{120000, SWEEP("young_hash", "middle_hash")},
                               {1200000, SWEEP("middle_hash", "old_hash")}};

/* FNV-1a, cut to what SQLite keeps in four bytes. It is stored, so it must never change. */
int64_t message_id_hash(const char *message_id)
{
    uint64_t hash = 0xCBF29CE484222325;
    for (const char *at = message_id; *at; at++)
        hash = (hash ^ (unsigned char)*at) * 0x100000001B3;
    return (int64_t)((hash ^ hash >> 32) & INT32_MAX);
}

#define FIND_IN(index)                                                                             \
    "SELECT id, thread, claim FROM " index " CROSS JOIN article ON id = article "                  \
    "WHERE hash = ?1 AND message_id = ?2"

bool id_index_find(Store *store, const char *message_id, Rows *rows)
{
    int64_t hash = message_id_hash(message_id);
    if (id_filter_rules_out(store, hash))
        return false;
    *rows = db_peek(&store->news,
                    FIND_IN("young_hash") " UNION ALL " FIND_IN(
                        "middle_hash") " UNION ALL " FIND_IN("old_hash"),
                    DB_INT(hash), DB_TEXT(message_id));
    return db_next(rows);
}

void id_index_add(Store *store, const char *message_id, ArticleId article)
{
    int64_t hash = message_id_hash(message_id);
    id_filter_add(store, hash);
    db_append(&store->news, "INSERT OR FAIL INTO young_hash VALUES (?, ?)", DB_INT(hash),
              DB_INT(article));
}

/* Returns how many have ever left that index, of those `entered`. */
static int64_t sweep(Db *db, int level, int64_t entered)
{
    const Sweep *step = &SWEEPS[level];
    int64_t moved = db_get_int(db, "SELECT moved FROM sweep WHERE level = ?", DB_INT(level));
    int64_t excess = entered - moved - step->most_kept;
    if (excess < SWEEP_MIN)
        return moved;
    int64_t first = db_get_int(db, "SELECT next FROM sweep WHERE level = ?", DB_INT(level));
    int64_t last = db_get_int(db, step->find_end, DB_INT(first), DB_INT(excess), DB_INT(INT32_MAX));
    db_run(db, step->copy, DB_INT(first), DB_INT(last));
    moved += db_run(db, step->drop, DB_INT(first), DB_INT(last));
    db_run(db, "UPDATE sweep SET next = ?, moved = ? WHERE level = ?",
           DB_INT((last + 1) & INT32_MAX), DB_INT(moved), DB_INT(level));
    return moved;
}

void id_index_sweep(Store *store)
{
    int64_t entered = store->batch->last_article;
    for (int level = 0; level < (int)G_N_ELEMENTS(SWEEPS) && entered > SWEEPS[level].most_kept;
         level++)
        entered = sweep(&store->news, level, entered);
}
