/* The journal of the user's marks, and folding it into the news. */
#include "store/internal.h"

enum { FOLD_STEP = 250 };

int64_t journal_now(void)
{
    return g_get_real_time() / 1000;
}

int64_t journal_end(Store *store)
{
    return db_get_int(&store->user, "SELECT max(id) FROM journal");
}

static int64_t folded_end(Store *store)
{
    return store->batch ? store->batch->last_mark
                        : db_get_int(&store->news, "SELECT last_mark FROM main.state");
}

int64_t journal_backlog(Store *store)
{
    int64_t folded = folded_end(store);
    return MAX(0, journal_end(store) - folded);
}

/* After a power cut or a restored backup the news can be ahead of the journal, and an entry
 * numbered behind it would never be folded. */
static void find_end(Store *store)
{
    int64_t folded = folded_end(store);
    int64_t end = journal_end(store);
    store->last_own_mark = MAX(folded, end);
}

static void append(Store *store, const char *name, int mark, int64_t value, int64_t at)
{
    db_append(&store->user, "INSERT OR FAIL INTO journal VALUES (?, ?, ?, ?, ?)",
              DB_INT(++store->last_own_mark), DB_TEXT(name), DB_INT(mark), DB_INT(value),
              DB_INT(at));
}

void journal_append_name(Store *store, const char *name, int mark, int64_t value, int64_t at)
{
    find_end(store);
    append(store, name, mark, value, at);
}

void journal_append(Store *store, const ArticleId *articles, gsize count, Mark mark, bool value,
                    int64_t at)
{
    find_end(store);
    g_autofree char *json = db_json_array(articles, count);
    g_auto(Rows) rows = db_query(
        &store->news, "SELECT message_id FROM json_each(?) CROSS JOIN article a ON a.id = value",
        DB_TEXT(json));
    while (db_next(&rows))
        append(store, db_text(&rows, 0), (int)mark, value, at);
}

/* Many marks come in the order of their articles, and the next row is nearer than the index. */
static ArticleId find_marked(Store *store, const char *message_id)
{
    ArticleId *last = &store->batch->last_marked;
    ArticleId near = db_peek_int(
        &store->news, "SELECT id FROM article WHERE id > ?1 AND id <= ?1 + 4 AND message_id = ?2",
        DB_INT(*last), DB_TEXT(message_id));
    return *last = near ? near : threading_intern(store, message_id);
}

static void fold_mark(Store *store, const char *message_id, Mark mark, bool value)
{
    ArticleRow before;
    if (!article_row_load(store, find_marked(store, message_id), &before))
        return;
    ArticleRow after = before;
    article_row_mark(&after, mark, value);
    if (mark == MARK_WANTED && value)
        db_run(&store->news, "DELETE FROM refusal WHERE article = ?", DB_INT(after.id));
    if (mark == MARK_MINE)
        g_array_append_val(store->batch->relinked, after.id);
    if (after.flags != before.flags)
        tally_change(store, &before, &after);
}

static void fold_leaving(Store *store, const char *name, int64_t last_listing)
{
    int64_t id = db_get_int(&store->news, "SELECT id FROM newsgroup WHERE name = ?", DB_TEXT(name));
    if (!id)
        return;
    Group *group = batch_group(store, id);
    group->left_at = MIN(last_listing, store->batch->last_listing);
    group->change.fresh = 0;
    db_run(
        &store->news,
        "UPDATE newsgroup SET left_at = ?1, fresh = (SELECT count(*) FROM listing l "
        "CROSS JOIN article a ON a.id = l.article WHERE l.id > ?1 "
        "AND a.flags & " FLAG_SQL(FLAG_READ | FLAG_HIDDEN) " = 0 "
                                                           "AND EXISTS (SELECT 1 FROM filed WHERE "
                                                           "article = a.id AND newsgroup = ?2)) "
                                                           "WHERE id = ?2",
        DB_INT(group->left_at), DB_INT(id));
}

bool journal_fold(Store *store)
{
    g_auto(Rows) rows =
        db_query(&store->user, "SELECT id, name, mark, value FROM journal WHERE id > ? ORDER BY id",
                 DB_INT(store->batch->last_mark));
    for (int done = 0; !store->news.failure && db_next(&rows); done++) {
        if (done == FOLD_STEP)
            return true;
        if (db_int(&rows, 2) == MARK_LEFT_GROUP)
            fold_leaving(store, db_text(&rows, 1), db_int(&rows, 3));
        else
            fold_mark(store, db_text(&rows, 1), (Mark)db_int(&rows, 2), db_int(&rows, 3));
        store->batch->last_mark = db_int(&rows, 0);
    }
    return false;
}
