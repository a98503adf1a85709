#include "sync/wishes.h"

#include "tidings/articles.h"
#include "tidings/lock.h"
#include "tidings/ranges.h"

enum { MAX_EXCUSES = 100 };

/* How long a claim is respected when its server has gone quiet. */
static const int64_t CLAIM_PATIENCE = G_TIME_SPAN_SECOND;
static const int64_t CANCEL_CHECK = 50 * G_TIME_SPAN_MILLISECOND;

typedef struct {
    char *server;
    ArticleId article;
    GError *error;
} Excuse;

static void *key(ArticleId article)
{
    return GSIZE_TO_POINTER(article);
}

static void excuse_free(void *data)
{
    Excuse *excuse = data;
    g_free(excuse->server);
    g_error_free(excuse->error);
    g_free(excuse);
}

static void wishes_free(void *data)
{
    Wishes *wishes = data;
    g_ptr_array_unref(wishes->queries);
    g_array_unref(wishes->articles);
    g_hash_table_unref(wishes->unsettled);
    g_hash_table_unref(wishes->fetched);
    g_hash_table_unref(wishes->claims);
    g_ptr_array_unref(wishes->excuses);
    g_cond_clear(&wishes->changed);
    g_mutex_clear(&wishes->lock);
    g_free(wishes);
}

static void report_orphans(Job *job, int orphans)
{
    g_autoptr(GError) error = NULL;
    fail(&error, ERROR_NOT_FOUND,
         ngettext("%d article cannot be fetched, as none of your servers listed it",
                  "%d articles cannot be fetched, as none of your servers listed them", orphans),
         orphans);
    job_fail(job, NULL, error);
}

static void report_not_shown(Job *job, const Wishes *wishes)
{
    GError *error = job->done.error ? g_error_copy(job->done.error) : NULL;
    if (!error)
        fail(&error, ERROR_NOT_FOUND, _("the article is no longer on the server"));
    job_count(job, (SyncTotals){.unavailable = wishes->was_refused});
    job_post(job, NULL,
             (SyncEvent){.kind = SYNC_ARTICLE,
                         .article = g_array_index(wishes->articles, ArticleId, 0),
                         .error = error});
}

static void conclude(Job *job)
{
    const Wishes *wishes = job->data;
    for (guint i = 0; i < wishes->excuses->len; i++) {
        const Excuse *excuse = wishes->excuses->pdata[i];
        if (excuse->article ? g_hash_table_contains(wishes->unsettled, key(excuse->article))
                            : g_hash_table_size(wishes->unsettled) > 0)
            job_fail(job, excuse->server, excuse->error);
    }
    if (wishes->orphans && wishes->kind != WISH_BY_RULE)
        report_orphans(job, wishes->orphans);
    if (wishes->kind == WISH_OPEN && !wishes->is_shown)
        report_not_shown(job, wishes);
}

Job *wishes_new_job(Sync *sync, Wishes *wishes, WishKind kind)
{
    *wishes = (Wishes){
        .kind = kind,
        .queries = g_ptr_array_new_with_free_func((GDestroyNotify)query_unref),
        .articles = g_array_new(FALSE, FALSE, sizeof(ArticleId)),
        .unsettled = g_hash_table_new(NULL, NULL),
        .fetched = g_hash_table_new(NULL, NULL),
        .claims = g_hash_table_new(NULL, NULL),
        .excuses = g_ptr_array_new_with_free_func(excuse_free),
    };
    g_mutex_init(&wishes->lock);
    g_cond_init(&wishes->changed);
    Job *job = job_new(sync, wishes, wishes_free);
    job->conclude = conclude;
    return job;
}

static bool catch_up(Task *task, const Query *query, GError **error)
{
    Chores chores = CHORE_MARKS | CHORE_SCORES | (query_searches_text(query) ? CHORE_INDEX : 0);
    g_autoptr(GError) failure = NULL;
    for (bool more = true; more && !failure;)
        if (task_check(task, &failure))
            store_do_chore(task->store, chores, &more, &failure);
    /* With a mistake in the rules file the last good rules hold, and others report it. */
    if (!failure || error_is(failure, ERROR_INPUT))
        return true;
    g_propagate_error(error, g_steal_pointer(&failure));
    return false;
}

static bool add_matches(Task *task, GArray *articles, GError **error)
{
    const Wishes *wishes = task->job->data;
    FetchReason reason = wishes->kind == WISH_BY_RULE ? FETCH_AUTOMATIC : FETCH_ASKED;
    for (guint i = 0; i < wishes->queries->len; i++) {
        const Query *query = wishes->queries->pdata[i];
        g_autoptr(GArray) matches = NULL;
        if (!catch_up(task, query, error) ||
            !(matches = store_lacking_bodies(task->store, query, reason, error)))
            return false;
        g_array_append_vals(articles, matches->data, matches->len);
    }
    return true;
}

/* Drops repeats. */
static void enrol(Wishes *wishes, GArray *articles)
{
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    guint kept = 0;
    for (guint i = 0; i < articles->len; i++) {
        ArticleId article = g_array_index(articles, ArticleId, i);
        if (g_hash_table_add(seen, key(article)))
            g_array_index(articles, ArticleId, kept++) = article;
        /* Another task may have stored it since it was found wanting. */
        if (!g_hash_table_contains(wishes->fetched, key(article)))
            wishes->total += g_hash_table_add(wishes->unsettled, key(article));
    }
    g_array_set_size(articles, kept);
}

GArray *wishes_list(Task *task, GError **error)
{
    Wishes *wishes = task->job->data;
    g_autoptr(GArray) matches = g_array_new(FALSE, FALSE, sizeof(ArticleId));
    g_mutex_lock(&wishes->lock);
    bool is_listed = wishes->is_listed;
    g_mutex_unlock(&wishes->lock);
    if (!is_listed && !add_matches(task, matches, error))
        return NULL;

    HOLD_LOCK(&wishes->lock);
    if (wishes->kind == WISH_BY_RULE) {
        enrol(wishes, matches);
        return g_steal_pointer(&matches);
    }
    if (!wishes->is_listed)
        enrol(wishes, g_array_append_vals(wishes->articles, matches->data, matches->len));
    wishes->is_listed = true;
    return g_array_ref(wishes->articles);
}

static GArray *list_unsettled(Wishes *wishes)
{
    GArray *articles = g_array_new(FALSE, FALSE, sizeof(ArticleId));
    HOLD_LOCK(&wishes->lock);
    GHashTableIter each;
    g_hash_table_iter_init(&each, wishes->unsettled);
    for (void *article; g_hash_table_iter_next(&each, &article, NULL);)
        g_array_append_vals(articles, &(ArticleId){(ArticleId)GPOINTER_TO_SIZE(article)}, 1);
    g_array_sort(articles, compare_int64);
    return articles;
}

bool wishes_list_anew(Wishes *wishes, GArray *articles, int64_t *known)
{
    int64_t total = wishes_progress(wishes).total;
    if (total <= *known)
        return false;
    *known = total;
    g_autoptr(GArray) unsettled = list_unsettled(wishes);
    g_array_append_vals(g_array_set_size(articles, 0), unsettled->data, unsettled->len);
    return true;
}

GArray *wishes_list_to_share(Task *task, GError **error)
{
    Wishes *wishes = task->job->data;
    bool is_early = wishes->kind == WISH_BY_RULE && !wishes_count_unsettled(wishes);
    if (is_early && !catch_up(task, NULL, error))
        return NULL;
    return is_early && store_scores_at_once(task->store) ? wishes_list(task, error)
                                                         : list_unsettled(wishes);
}

bool wishes_claim(Task *task, ArticleId article, bool by_force)
{
    Wishes *wishes = task->job->data;
    HOLD_LOCK(&wishes->lock);
    if (!by_force && g_hash_table_contains(wishes->claims, key(article)))
        return false;
    g_hash_table_insert(wishes->claims, key(article), task);
    wishes->active_at = g_get_monotonic_time();
    return true;
}

void wishes_release(Job *job, const Task *task, ArticleId article)
{
    Wishes *wishes = job->data;
    HOLD_LOCK(&wishes->lock);
    if (g_hash_table_lookup(wishes->claims, key(article)) == task)
        g_hash_table_remove(wishes->claims, key(article));
    wishes->active_at = g_get_monotonic_time();
    if (!g_hash_table_size(wishes->claims))
        g_cond_broadcast(&wishes->changed);
}

bool wishes_await(Task *task, const GArray *articles, GError **error)
{
    Wishes *wishes = task->job->data;
    for (guint next = 0; next < articles->len;) {
        if (!task_check(task, error))
            return false;
        HOLD_LOCK(&wishes->lock);
        int64_t now = g_get_monotonic_time();
        if (now - wishes->active_at > CLAIM_PATIENCE)
            break;
        if (g_hash_table_contains(wishes->claims, key(g_array_index(articles, ArticleId, next))))
            g_cond_wait_until(&wishes->changed, &wishes->lock, now + CANCEL_CHECK);
        else
            next++;
    }
    return true;
}

bool wishes_settle(Wishes *wishes, ArticleId article, bool is_fetched)
{
    HOLD_LOCK(&wishes->lock);
    if (is_fetched)
        g_hash_table_add(wishes->fetched, key(article));
    return g_hash_table_remove(wishes->unsettled, key(article));
}

bool wishes_is_settled(Wishes *wishes, ArticleId article)
{
    HOLD_LOCK(&wishes->lock);
    return !g_hash_table_contains(wishes->unsettled, key(article));
}

int64_t wishes_count_unsettled(Wishes *wishes)
{
    HOLD_LOCK(&wishes->lock);
    return g_hash_table_size(wishes->unsettled);
}

SyncEvent wishes_progress(Wishes *wishes)
{
    HOLD_LOCK(&wishes->lock);
    return (SyncEvent){.kind = SYNC_PROGRESS,
                       .task = TASK_FETCHING,
                       .done = wishes->total - g_hash_table_size(wishes->unsettled),
                       .total = wishes->total};
}

static bool has_other_server(const Task *task, ArticleId article)
{
    const GPtrArray *servers = config_servers(task->job->config);
    for (guint i = 0; i < servers->len; i++) {
        const ConfigServer *server = servers->pdata[i];
        ServerId id = store_find_server(task->store, server->address);
        g_autoptr(Wanted) wanted = id ? store_wanted_from(task->store, article, id, true) : NULL;
        if (wanted)
            return true;
    }
    return false;
}

/* The article's state is read last: another task may store its body at any moment. */
void wishes_pass_over(Task *task, ArticleId article)
{
    Wishes *wishes = task->job->data;
    if (wishes->kind == WISH_AHEAD || wishes->kind == WISH_BY_RULE ||
        has_other_server(task, article))
        return;
    ArticleState state = store_article_status(task->store, article).state;
    if (state == STATE_FETCHED && wishes->kind == WISH_OPEN) {
        g_autoptr(GBytes) bytes = store_article_body(task->store, article, NULL);
        if (bytes)
            wishes_show(task->job, article, bytes);
    }
    HOLD_LOCK(&wishes->lock);
    if (!g_hash_table_contains(wishes->claims, key(article)) &&
        g_hash_table_remove(wishes->unsettled, key(article)))
        wishes->orphans += state != STATE_FETCHED && state != STATE_UNAVAILABLE;
}

void wishes_excuse(Task *task, ArticleId article, const GError *error)
{
    Wishes *wishes = task->job->data;
    HOLD_LOCK(&wishes->lock);
    if (wishes->excuses->len > MAX_EXCUSES && article)
        return;
    bool stands_for_the_rest = wishes->excuses->len == MAX_EXCUSES;
    Excuse excuse = {g_strdup(task->server->name), stands_for_the_rest ? 0 : article,
                     g_error_copy(error)};
    g_ptr_array_add(wishes->excuses, g_memdup2(&excuse, sizeof excuse));
}

void wishes_show(Job *job, ArticleId article, GBytes *bytes)
{
    Wishes *wishes = job->data;
    HOLD_LOCK(&wishes->lock);
    if (!wishes->is_shown)
        job_post(
            job, NULL,
            (SyncEvent){.kind = SYNC_ARTICLE, .article = article, .bytes = g_bytes_ref(bytes)});
    wishes->is_shown = true;
}
