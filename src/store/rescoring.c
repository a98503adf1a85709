/* Following edits of the rules. Only articles that a changed rule matches are scored again, in
 * steps from the newest down that any process can take over. */
#include <time.h>

#include "store/match.h"
#include "store/scorer.h"

/* A rule keeps its effect only if these all stay. Among deciding rules, so must the order. */
static GHashTable *rule_identities(const Scorer *scorer)
{
    GHashTable *identities = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autoptr(GHashTable) counts = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    int rank = 0;
    for (guint i = 0; i < scorer->rules->rules->len; i++) {
        const Rule *rule = scorer_rule(scorer, i);
        char *identity =
            g_strdup_printf("%d %d %s", rule->decides ? ++rank : 0, rule->score, rule->query->text);
        int twins = GPOINTER_TO_INT(g_hash_table_lookup(counts, identity));
        g_hash_table_insert(identities, g_strdup_printf("%d %s", twins, identity), rule->query);
        g_hash_table_insert(counts, identity, GINT_TO_POINTER(twins + 1));
    }
    return identities;
}

static void add_changed(GString *stale, GHashTable *rules, GHashTable *others)
{
    GHashTableIter each;
    g_hash_table_iter_init(&each, rules);
    for (void *identity, *query; g_hash_table_iter_next(&each, &identity, &query);) {
        /* What an ageing rule matched earlier can be told only by the score that it left. */
        if (query_has(query, TRAIT_AGEING))
            g_string_append_printf(stale, "%s\nnot score:0\n", query_text(query));
        else if (!g_hash_table_contains(others, identity))
            g_string_append_printf(stale, "%s\n", query_text(query));
    }
}

static void adopt(Store *store, const Scorer *next)
{
    const Scorer *current = scorer_in_force(store);
    g_autoptr(GHashTable) before = rule_identities(current);
    g_autoptr(GHashTable) after = rule_identities(next);
    g_autoptr(GString) stale = g_string_new(NULL);
    add_changed(stale, before, after);
    add_changed(stale, after, before);
    if (current->rules->hide_below != next->rules->hide_below)
        g_string_append(stale, "*\n");
    db_run(&store->news,
           "UPDATE scoring SET rules = ?, adopted_at = ?, "
           "stale = nullif(coalesce(stale, '') || ?, ''), stale_below = ?",
           DB_TEXT(next->text), DB_INT(next->adopted_at), DB_TEXT(stale->str),
           DB_INT(store->batch->last_article));
    /* The stale articles include what the index has now, but for a rule that was there before. */
    if ((next->traits & ~current->traits) & TRAIT_WORDS) {
        index_open(store);
        db_run(&store->news, "UPDATE scoring SET (indexed_listing, indexed_body) = "
                             "(SELECT last_listing, last_body FROM words.state)");
    }
}

/* NULL if there are so many that finding their matches costs more than scoring everything. */
static Query *any_of(const char *lines)
{
    enum { STALE_QUERIES_MAX = 50 };
    g_autoptr(GPtrArray) queries = g_ptr_array_new_with_free_func((GDestroyNotify)query_unref);
    g_auto(GStrv) texts = g_strsplit_set(lines, "\n", -1);
    if (g_strv_length(texts) > STALE_QUERIES_MAX)
        return NULL;
    for (char **text = texts; *text; text++) {
        Query *query = query_parse(*text, NULL);
        if (query)
            g_ptr_array_add(queries, query);
    }
    return query_any(queries);
}

static void rescore_stale(Store *store)
{
    g_autofree char *stale = db_get_text(&store->news, "SELECT stale FROM scoring");
    if (!stale)
        return;
    g_autoptr(Query) query = any_of(stale);
    Scope scope = {.query = query, .with_read = true, .with_hidden = true};
    Scorer *scorer = scorer_in_force(store);
    int64_t step = scorer_step_size(scorer);
    g_autofree char *rest = sql_format("ORDER BY a.id DESC LIMIT %lld", (long long)step);

    Range ids = {.last = db_get_int(&store->news, "SELECT stale_below FROM scoring")};
    do {
        ids.first = query_has(query, TRAIT_INDEXED) ? 1 : MAX(1, ids.last - step + 1);
        Rows rows = match_select_among(store, &scope, ids, "a.id", rest);
        g_autoptr(GArray) articles = db_collect_ints(&rows);
        db_end_rows(&rows);
        scorer_apply(store, scorer, articles);
        if (articles->len == step)
            ids.first = g_array_index(articles, ArticleId, articles->len - 1);
        ids.last = ids.first - 1;
    } while (ids.last > 0 && !store_turn_is_over(store));
    db_run(&store->news, "UPDATE scoring SET stale_below = ?1, stale = iif(?1 > 0, stale, NULL)",
           DB_INT(ids.last));
}

#define NEWLY_INDEXED                                                                              \
    "SELECT indexed_listing, min(last_listing, indexed_listing + ?1), indexed_body, "              \
    "min(last_body, indexed_body + ?1) FROM scoring, words.state "                                 \
    "WHERE indexed_listing != last_listing OR indexed_body != last_body"

/* A rule with words can match an article only once the index has it. */
static void rescore_newly_indexed(Store *store)
{
    Scorer *scorer = scorer_in_force(store);
    g_auto(Rows) span = db_query(&store->news, NEWLY_INDEXED, DB_INT(scorer_step_size(scorer)));
    if (!db_next(&span))
        return;
    g_auto(Rows) rows = db_query(&store->news,
                                 "SELECT article FROM listing WHERE id > ? AND id <= ? UNION ALL "
                                 "SELECT article FROM body WHERE id > ? AND id <= ?",
                                 DB_INT(db_int(&span, 0)), DB_INT(db_int(&span, 1)),
                                 DB_INT(db_int(&span, 2)), DB_INT(db_int(&span, 3)));
    g_autoptr(GArray) articles = db_collect_ints(&rows);
    scorer_apply(store, scorer, articles);
    db_run(&store->news, "UPDATE scoring SET indexed_listing = ?, indexed_body = ?",
           DB_INT(db_int(&span, 1)), DB_INT(db_int(&span, 3)));
}

bool scores_need_index(Store *store)
{
    return scorer_in_force(store)->traits & TRAIT_WORDS;
}

bool store_scores_at_once(Store *store)
{
    return !(scorer_in_force(store)->traits & (TRAIT_WORDS | TRAIT_ANCESTRY));
}

static bool index_has_advanced(Store *store)
{
    if (!scores_need_index(store))
        return false;
    index_open(store);
    return db_get_int(&store->news, "SELECT EXISTS (" NEWLY_INDEXED ")", DB_INT(1));
}

bool scores_do_chore(Store *store, bool *more, GError **error)
{
    g_autofree char *text = rules_read(store->rules_path, error);
    if (!text)
        return false;
    int64_t now = time(NULL);
    const Scorer *current = scorer_in_force(store);
    g_autoptr(Scorer) next = NULL;
    if ((!g_str_equal(text, current->text) || now >= current->good_until) &&
        !(next = scorer_new(text, store->rules_path, now, error)))
        return false;

    bool is_stale = db_get_int(&store->news, "SELECT stale IS NOT NULL FROM scoring");
    if (!next && !is_stale && !index_has_advanced(store))
        return store_check(store, error);
    *more = true;
    if (!store_begin(store, error))
        return false;
    if (next)
        adopt(store, next);
    if (next || is_stale)
        rescore_stale(store);
    else
        rescore_newly_indexed(store);
    return store_commit(store, COMMIT_ORDERED, error);
}
