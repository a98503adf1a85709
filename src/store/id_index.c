/* Finding an article by its Message-ID.
 *
 * Hashes fall anywhere, so in one large index every new article would rewrite a page of its own.
 * New ones go into a small index instead, and a sweep moves them to the large one in order. */
#include "store/internal.h"

enum { YOUNG_MAX = 120000, SWEEP_MIN = 2000 };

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
    *rows = db_peek(&store->news, FIND_IN("young_hash") " UNION ALL " FIND_IN("old_hash"),
                   DB_INT(hash), DB_TEXT(message_id));
    return db_next(rows);
}

void id_index_add(Store *store, const char *message_id, ArticleId article)
{
    int64_t hash = message_id_hash(message_id);
    id_filter_add(store, hash);
    db_append(&store->news, "INSERT OR FAIL INTO young_hash VALUES (?, ?)", DB_INT(hash), DB_INT(article));
}

void id_index_sweep(Store *store)
{
    Db *db = &store->news;
    int64_t excess = store->batch->last_article - YOUNG_MAX;
    if (excess < SWEEP_MIN || (excess -= db_get_int(db, "SELECT moved FROM sweep")) < SWEEP_MIN)
        return;
    int64_t first = db_get_int(db, "SELECT next FROM sweep");
    int64_t last = db_get_int(db,
                              "SELECT coalesce((SELECT hash FROM young_hash WHERE hash >= ? "
                              "ORDER BY hash LIMIT 1 OFFSET ?), ?)",
                              DB_INT(first), DB_INT(excess), DB_INT(INT32_MAX));
    db_run(db, "INSERT INTO old_hash SELECT * FROM young_hash WHERE hash BETWEEN ? AND ?",
           DB_INT(first), DB_INT(last));
    int64_t moved = db_run(db, "DELETE FROM young_hash WHERE hash BETWEEN ? AND ?", DB_INT(first),
                           DB_INT(last));
    db_run(db, "UPDATE sweep SET next = ?, moved = moved + ?", DB_INT((last + 1) & INT32_MAX),
           DB_INT(moved));
}
