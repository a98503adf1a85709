/* Checking the store. */
#include "store/internal.h"
#include "tidings/i18n.h"

#define IS_SHOWN "a.flags & " FLAG_SQL(FLAG_HIDDEN) " = 0"
#define IS_UNREAD "a.flags & " FLAG_SQL(FLAG_HIDDEN | FLAG_READ) " = 0"
#define MEMBERS                                                                                    \
    "(SELECT DISTINCT article, newsgroup, left_at FROM filed) CROSS JOIN article a ON a.id = "     \
    "article"
#define DIFFERENCES(stored, actual)                                                                \
    "WITH stored AS (" stored "), actual AS MATERIALIZED (" actual ") SELECT "                     \
    "(SELECT count(*) FROM (SELECT * FROM stored EXCEPT SELECT * FROM actual)) + "                 \
    "(SELECT count(*) FROM (SELECT * FROM actual EXCEPT SELECT * FROM stored))"

/* clang-format off */
static const struct {
    const char *fault, *count_sql;
} INVARIANTS[] = {
    /* To look each one up is slow. With a sound index, only one that has a twin can be missed. */
    {N_("articles that cannot be found by their Message-ID"),
     "SELECT CASE WHEN ids_add_up() "
     "THEN (SELECT sum(twins) FROM (SELECT count(*) - 1 AS twins FROM article GROUP BY message_id)) "
     "ELSE (SELECT count(*) FROM article WHERE article_id(message_id) != id) END"},
    {N_("listed articles without a subject or a group"),
     "SELECT count(*) FROM article a WHERE listing IS NOT NULL AND NOT "
     "(EXISTS (SELECT 1 FROM listing WHERE id = a.listing AND article = a.id) "
     "AND EXISTS (SELECT 1 FROM sighting WHERE article = a.id))"},
    {N_("bodies of articles that are not listed"),
     "SELECT count(*) FROM body WHERE (SELECT listing FROM article a WHERE a.id = article) IS NULL"},
    {N_("articles outside their parent's thread"),
     "SELECT count(*) FROM article a JOIN article p ON p.id = a.parent WHERE p.thread != a.thread"},
    {N_("wrong counts of threads"),
     DIFFERENCES("SELECT thread, newsgroup, listed, shown, unread FROM summary",
                 "SELECT thread, newsgroup, count(*), sum(" IS_SHOWN "), sum(" IS_UNREAD ") "
                 "FROM " MEMBERS " GROUP BY 1, 2")},
    {N_("wrong counts of groups"),
     DIFFERENCES("SELECT id, listed, listed - hidden, unread, fresh, marked, fetched "
                 "FROM newsgroup WHERE listed OR unread OR fresh OR marked OR fetched OR hidden",
                 "SELECT newsgroup, count(*), sum(" IS_SHOWN "), sum(" IS_UNREAD "), "
                 "sum(" IS_UNREAD " AND listing > left_at), "
                 "sum(flags & " FLAG_SQL(FLAG_HIDDEN | FLAG_WANTED | FLAG_UNAVAILABLE) " = "
                 FLAG_SQL(FLAG_WANTED) "), sum(a.id IN (SELECT article FROM body)) "
                 "FROM " MEMBERS " GROUP BY 1")},
    {N_("wrong counts of groups"),
     DIFFERENCES("SELECT id, sighted, held FROM source WHERE sighted OR held",
                 "SELECT source, count(*), sum(article IN (SELECT article FROM body)) "
                 "FROM sighting GROUP BY 1")},
    {N_("wrong counts of groups"),
     DIFFERENCES("SELECT * FROM crosspost",
                 "SELECT sources, count(*), sum(article IN (SELECT article FROM body)) FROM "
                 "(SELECT article, json_group_array(source) AS sources FROM sighting "
                 "GROUP BY 1 HAVING count(*) > 1) GROUP BY 1")},
    {N_("wrong totals"),
     "SELECT (listed != (SELECT count(*) FROM listing)) + "
     "(fetched != (SELECT count(*) FROM body)) FROM main.state"},
};
/* clang-format on */

static void check_file(Db *db, GPtrArray *faults)
{
    g_auto(Rows) rows = db_query(db, "PRAGMA main.integrity_check(10)");
    while (db_next(&rows))
        if (!g_str_equal(db_text(&rows, 0), "ok"))
            g_ptr_array_add(faults, g_strdup_printf("%s: %s", db->path, db_text(&rows, 0)));
}

static void check_coverage(Db *db)
{
    g_auto(Rows) rows = db_query(db, "SELECT state FROM coverage");
    while (db_next(&rows)) {
        g_autoptr(Coverage) coverage = coverage_of_row(&rows, 0);
        if (!coverage)
            db_note(db, SQLITE_CORRUPT);
    }
}

bool verify_news(Store *store, GPtrArray *faults, GError **error)
{
    g_autofree char *verdict = db_get_text(&store->user, "PRAGMA integrity_check(1)");
    if (verdict && !g_str_equal(verdict, "ok"))
        db_note(&store->user, SQLITE_CORRUPT);
    check_file(&store->news, faults);
    check_coverage(&store->news);
    for (gsize i = 0; i < G_N_ELEMENTS(INVARIANTS); i++) {
        int64_t count = db_get_int(&store->news, INVARIANTS[i].count_sql);
        if (count > 0)
            g_ptr_array_add(faults,
                            g_strdup_printf("%s: %lld", _(INVARIANTS[i].fault), (long long)count));
    }
    return store_check(store, error);
}

bool verify_index(Store *store, GPtrArray *faults, GError **error)
{
    index_open(store);
    if (store->index.path) {
        check_file(&store->index, faults);
        db_script(&store->index, "INSERT INTO head_words (head_words) VALUES ('integrity-check');"
                                 "INSERT INTO body_words (body_words) VALUES ('integrity-check');"
                                 "INSERT INTO more_words (more_words) VALUES ('integrity-check')");
    }
    return store_check(store, error);
}

GPtrArray *store_verify(Store *store, GError **error)
{
    g_autoptr(GPtrArray) faults = g_ptr_array_new_with_free_func(g_free);
    return verify_news(store, faults, error) && verify_index(store, faults, error)
               ? g_steal_pointer(&faults)
               : NULL;
}
