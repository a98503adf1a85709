/* Listing the threads of a view in order. */
#include "store/internal.h"
#include "store/match.h"

#define RECENT_THREADS 2000

enum {
    RECENT_ARTICLES = 20000,
    GUESS_ENTRIES = 2000,         /* Only the start of a list is searched for guesses. */
    GUESS_SECONDS = 7 * 24 * 3600 /* An answer after a longer silence is taken for another topic. */
};

/* How to sort, by what is at hand. A bare column beside min() is that of the earliest row. */
static const struct {
    const char *summary, *thread, *article;
} ORDERS[] = {
    [ORDER_ACTIVITY] = {"s.latest DESC, s.thread DESC", "max(a.sort_date) DESC, a.thread DESC",
                        "a.sort_date DESC, a.id DESC"},
    [ORDER_DATE] = {"s.earliest DESC, s.thread DESC", "min(a.sort_date) DESC, a.thread DESC",
                    "a.sort_date DESC, a.id DESC"},
    [ORDER_SCORE] = {NULL, "max(a.score) DESC, max(a.sort_date) DESC",
                     "a.score DESC, a.sort_date DESC"},
    [ORDER_SUBJECT] = {"subject_key(l.subject), s.earliest",
                       "subject_key(l.subject), min(a.sort_date)",
                       "subject_key(l.subject), a.sort_date"},
    [ORDER_AUTHOR] = {"author_key(l.author), s.earliest", "author_key(l.author), min(a.sort_date)",
                      "author_key(l.author), a.sort_date"},
};

static long long sql_limit(const ListOptions *options)
{
    return options->limit ? (long long)options->limit : -1;
}

static Rows select_summaries(Store *store, const Scope *scope, const ListOptions *options)
{
    const char *filter = "s.unread > 0";
    if (scope->with_read)
        filter = scope->with_hidden ? "TRUE" : "s.shown > 0";
    /* For a first screen, the threads that were last active will do, and they have an index. */
    bool is_narrowed = options->recent_only && options->order == ORDER_DATE;
    g_autofree char *sql = sql_format(
        "SELECT s.thread FROM (SELECT * FROM summary s WHERE newsgroup = (SELECT id FROM newsgroup "
        "WHERE name = %Q) AND %s %s) s LEFT JOIN listing l ON l.id = s.first ORDER BY %s LIMIT "
        "%lld",
        scope->group, filter,
        is_narrowed ? "ORDER BY latest DESC LIMIT " G_STRINGIFY(RECENT_THREADS) : "",
        ORDERS[options->order].summary, sql_limit(options));
    return db_query_once(&store->news, sql);
}

static Rows select_matches(Store *store, const Scope *scope, const ListOptions *options)
{
    Range ids = {0, INT64_MAX};
    if (options->recent_only) {
        ids.last = db_get_int(&store->news, "SELECT last_article FROM main.state");
        ids.first = ids.last - RECENT_ARTICLES;
    }
    g_autofree char *rest =
        options->unthreaded
            ? sql_format("ORDER BY %s LIMIT %lld", ORDERS[options->order].article,
                         sql_limit(options))
            /* The plus keeps SQLite from walking the whole index of threads for its order. */
            : sql_format("GROUP BY +a.thread ORDER BY %s LIMIT %lld", ORDERS[options->order].thread,
                         sql_limit(options));
    return match_select_among(
        store, scope, ids,
        options->unthreaded ? "a.id, collect(a.id)" : "a.thread, count(collect(a.id))", rest);
}

/* Summaries do not count the hidden articles that are unread. */
static bool summaries_suffice(Store *store, const Scope *scope, const ListOptions *options)
{
    GroupCounts counts = {0};
    if (!scope->group || scope->query || options->unthreaded || !ORDERS[options->order].summary)
        return false;
    store_group_counts(store, scope->group, &counts);
    return scope->with_read || !scope->with_hidden || counts.hidden == 0;
}

/* How a thread begins in the group. */
typedef struct Opening Opening;
struct Opening {
    ArticleId thread;
    char *topic;
    int64_t earliest, latest;
    bool is_orphan; /* It answers something that is not here. */
    Opening *original;
    GSList *continuations;
    bool is_placed;
};

static Opening load_opening(Store *store, const char *group, ArticleId thread)
{
    g_auto(Rows) rows = db_query(
        &store->news,
        "SELECT subject, earliest, latest, refs IS NOT NULL, (SELECT p.listing FROM article a "
        "JOIN article p ON p.id = a.parent WHERE a.id = l.article) FROM summary JOIN listing l "
        "ON l.id = first WHERE thread = ? AND newsgroup = (SELECT id FROM newsgroup WHERE name = "
        "?)",
        DB_INT(thread), DB_TEXT(group));
    Opening opening = {.thread = thread};
    if (!db_next(&rows) || !db_is_null(&rows, 4))
        return opening;
    const char *subject = db_text(&rows, 0);
    const char *topic = subject_base(subject);
    bool is_answer = topic != subject;
    if (*topic && (is_answer || !db_int(&rows, 3)))
        opening.topic = g_strdup(topic);
    opening.earliest = db_int(&rows, 1);
    opening.latest = db_int(&rows, 2);
    opening.is_orphan = is_answer;
    return opening;
}

static void find_originals(Opening *openings, guint count)
{
    g_autoptr(GHashTable) by_topic =
        g_hash_table_new_full(g_str_hash, g_str_equal, NULL, (GDestroyNotify)g_ptr_array_unref);
    for (Opening *each = openings; each < openings + count; each++) {
        if (!each->topic || each->is_orphan)
            continue;
        if (!g_hash_table_contains(by_topic, each->topic))
            g_hash_table_insert(by_topic, each->topic, g_ptr_array_new());
        g_ptr_array_add(g_hash_table_lookup(by_topic, each->topic), each);
    }
    for (Opening *orphan = openings; orphan < openings + count; orphan++) {
        const GPtrArray *namesakes = orphan->topic && orphan->is_orphan
                                         ? g_hash_table_lookup(by_topic, orphan->topic)
                                         : NULL;
        for (guint i = 0; namesakes && i < namesakes->len; i++) {
            Opening *other = namesakes->pdata[i];
            if (other->earliest <= orphan->earliest &&
                orphan->earliest - other->latest <= GUESS_SECONDS &&
                (!orphan->original || other->earliest > orphan->original->earliest))
                orphan->original = other;
        }
        if (orphan->original)
            orphan->original->continuations =
                g_slist_prepend(orphan->original->continuations, orphan);
    }
}

/* Moves each orphan below the thread that it seems to continue, at the place of the first of
 * them. This is for display alone. */
static void join_guesses(Store *store, const char *group, GArray *entries)
{
    guint count = MIN(entries->len, GUESS_ENTRIES);
    ListEntry *entry = (ListEntry *)entries->data;
    g_autofree Opening *openings = g_new(Opening, count);
    store_hold(store);
    for (guint i = 0; i < count; i++)
        openings[i] = load_opening(store, group, entry[i].id);
    store_release(store);
    find_originals(openings, count);

    for (guint i = 0; i < count; i++) {
        Opening *lead = openings[i].original ? openings[i].original : &openings[i];
        g_free(openings[i].topic);
        if (lead->is_placed)
            continue;
        lead->is_placed = true;
        *entry++ = (ListEntry){lead->thread, false};
        for (const GSList *each = lead->continuations; each; each = each->next)
            *entry++ = (ListEntry){((const Opening *)each->data)->thread, true};
        g_slist_free(lead->continuations);
    }
}

GArray *store_list_threads(Store *store, const Scope *scope, const ListOptions *options,
                           GError **error)
{
    GArray *entries = g_array_new(FALSE, FALSE, sizeof(ListEntry));
    matcher_collect_into(store->matcher, options->matches);
    Rows rows = summaries_suffice(store, scope, options) ? select_summaries(store, scope, options)
                                                         : select_matches(store, scope, options);
    while (db_next(&rows))
        g_array_append_vals(entries, &(ListEntry){.id = db_int(&rows, 0)}, 1);
    db_end_rows(&rows);
    matcher_collect_into(store->matcher, NULL);
    if (scope->group && !options->unthreaded)
        join_guesses(store, scope->group, entries);
    return store_checked_array(store, entries, error);
}
