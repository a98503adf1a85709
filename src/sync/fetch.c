/* Retrieval: ARTICLEs through a sliding window. A distant server that is asked for many gets a
 * second connection, which starts from the other end of the list. */
#include "sync/fetch.h"

#include <inttypes.h>

#include "sync/bodies.h"
#include "sync/pipeline.h"
#include "sync/sharing.h"
#include "tidings/names.h"

enum { WINDOW = 500, BUNCH = 48, BULK_ARTICLES = 100, SIZE_TOLERANCE = 4 };

static const TaskKind FETCH_BESIDE;

/* What a task remembers of an article from earlier attempts. */
typedef enum { MISHAP_NONE, MISHAP_CUT, MISHAP_FAILED } Mishap;

typedef struct {
    Task *task;
    Wishes *wishes;
    Pipeline pipeline;
    GHashTable *mishaps;
    GArray *articles; /* Of this pass. */
    int64_t known;    /* For wishes_list_anew(). */
    guint next;
    GArray *deferred; /* For a second pass, in which it is NULL. */
    guint asked, answered;
    Slack slack;
} Fetch;

typedef struct {
    Fetch *fetch;
    Wanted *wanted;
    bool is_by_number;
    bool keeps_claim; /* The writer will release it. */
} Request;

static void note_mishap(const Fetch *fetch, ArticleId article, Mishap mishap)
{
    g_hash_table_insert(fetch->mishaps, GSIZE_TO_POINTER(article), GINT_TO_POINTER(mishap));
}

static void give_up_on(const Request *request, GError *error)
{
    Task *task = request->fetch->task;
    g_prefix_error(&error, "%s: ", request->wanted->message_id);
    wishes_excuse(task, request->wanted->article, error);
    note_mishap(request->fetch, request->wanted->article, MISHAP_FAILED);
    task->has_progressed = true;
    g_error_free(error);
}

/* NULL if the server does not have it. */
static void take_body(Request *request, GBytes *bytes)
{
    Fetch *fetch = request->fetch;
    Task *task = fetch->task;
    task->has_progressed = true;
    if (fetch->wishes->kind != WISH_AHEAD) {
        request->keeps_claim = true;
        bodies_store(task->job, task, request->wanted, bytes);
    } else if (bytes && (int64_t)g_bytes_get_size(bytes) / SIZE_TOLERANCE <=
                            config_number(task->job->config, SETTING_READ_AHEAD_SIZE)) {
        shelf_put(task->job->sync, request->wanted->article, bytes);
    }
}

/* A number may have been given to another article since. */
static bool is_another(const Request *request, GBytes *bytes)
{
    if (!request->is_by_number)
        return false;
    gsize size;
    const char *text = g_bytes_get_data(bytes, &size);
    g_autofree Overview *head = size ? overview_parse_head(text, size) : NULL;
    return head && message_id_is_valid(head->id);
}

static bool read_body(Pipeline *pipeline, Request *request, GError **error)
{
    NntpReply reply;
    if (!pipeline_reply(pipeline, &reply, error))
        return false;
    const GError *group_refusal = request->is_by_number ? pipeline->group_refusal : NULL;
    GError *failure = NULL;
    if (group_refusal ? error_is(group_refusal, ERROR_NOT_FOUND)
                      : nntp_code_is_missing(reply.code)) {
        take_body(request, NULL);
        return true;
    }
    if (group_refusal || reply.code != NNTP_ARTICLE_FOLLOWS) {
        if (!group_refusal)
            nntp_fail_reply(&reply, &failure);
        give_up_on(request, failure ? failure : g_error_copy(group_refusal));
        return true;
    }
    g_autoptr(GBytes) bytes = pipeline_read_article(pipeline, error);
    if (bytes)
        take_body(request, is_another(request, bytes) ? NULL : bytes);
    return bytes != NULL;
}

static bool fill_window(Fetch *fetch, GError **error);

static bool read_article(Pipeline *pipeline, void *data, GError **error)
{
    Request *request = data;
    g_autoptr(GError) failure = NULL;
    request->fetch->answered++;
    if (read_body(pipeline, request, &failure))
        return fill_window(request->fetch, error);
    if (error_is(failure, ERROR_LIMIT)) {
        give_up_on(request, g_error_copy(failure));
        pipeline->task->may_retry_at_once = true;
    } else if (error_is(failure, ERROR_CONNECTION)) {
        note_mishap(request->fetch, request->wanted->article, MISHAP_CUT);
    }
    g_propagate_error(error, g_steal_pointer(&failure));
    return false;
}

static void drop_request(void *data)
{
    Request *request = data;
    const Task *task = request->fetch->task;
    if (!request->keeps_claim)
        wishes_release(task->job, task, request->wanted->article);
    wanted_free(request->wanted);
    g_free(request);
}

static void send_request(Fetch *fetch, Wanted *wanted)
{
    Pipeline *pipeline = &fetch->pipeline;
    Request *request = g_new(Request, 1);
    *request = (Request){fetch, wanted, !message_id_is_valid(wanted->message_id), false};
    if (request->is_by_number) {
        pipeline_select(pipeline, wanted->group);
        pipeline_send(pipeline, "ARTICLE %" PRId64, wanted->number);
    } else {
        pipeline_send(pipeline, "ARTICLE %s", wanted->message_id);
    }
    pipeline_expect(pipeline, read_article, request, drop_request);
    fetch->asked++;
}

/* How to ask this server for the article; NULL if that is not needed or not possible. */
static Wanted *find_wanted(Fetch *fetch, ArticleId article)
{
    Task *task = fetch->task;
    Job *job = task->job;
    WishKind kind = fetch->wishes->kind;
    g_autoptr(Wanted) wanted =
        task->server_id
            ? store_wanted_from(task->store, article, task->server_id, kind == WISH_OPEN)
            : NULL;
    if (!wanted) {
        wishes_pass_over(task, article);
        return NULL;
    }
    g_autoptr(GBytes) shelved = shelf_get(job->sync, article);
    if (shelved && kind != WISH_AHEAD)
        bodies_store(job, task, wanted, shelved);
    if (shelved ||
        (kind == WISH_AHEAD && wanted->bytes > config_number(job->config, SETTING_READ_AHEAD_SIZE)))
        return NULL;
    return g_steal_pointer(&wanted);
}

static bool connect_once(Fetch *fetch, GError **error)
{
    Task *task = fetch->task;
    if (fetch->pipeline.nntp)
        return true;
    if (!pipeline_open(&fetch->pipeline, task, error))
        return false;
    int64_t left = wishes_count_unsettled(fetch->wishes);
    if (task->kind == &FETCH_IN_BULK)
        fetch_share(task, left);
    if (task->kind == &FETCH_BESIDE)
        fetch->slack = slack_begin(task, task->nntp);
    return fetch->slack.nntp || left < BULK_ARTICLES ||
           pipeline_prepare_bulk(&fetch->pipeline, error);
}

/* Several in a row may each cost a connection, as public-inbox never answers for a lost text. So
 * an attempt that follows a fruitless one starts from the other end. */
static ArticleId take_next(Fetch *fetch)
{
    guint index = fetch->next++;
    if (fetch->task->failures > 1 || fetch->task->kind == &FETCH_BESIDE)
        index = fetch->articles->len - 1 - index;
    return g_array_index(fetch->articles, ArticleId, index);
}

/* The second connection may have started while the poll was still listing. */
static bool has_next(Fetch *fetch)
{
    if (fetch->next == fetch->articles->len && fetch->task->kind == &FETCH_BESIDE &&
        wishes_list_anew(fetch->wishes, fetch->articles, &fetch->known))
        fetch->next = 0;
    return fetch->next < fetch->articles->len;
}

/* An article in whose reply a connection was lost goes last, so that it holds up no other. */
static bool fill_window(Fetch *fetch, GError **error)
{
    if (slack_runs_out(&fetch->slack) && !pipeline_prepare_bulk(&fetch->pipeline, error))
        return false;
    guint window = MIN(slack_window(&fetch->slack, fetch->answered), WINDOW);
    /* Commands leave in bunches, as a packet for each would cost both sides more. */
    if (fetch->asked + BUNCH > fetch->answered + window)
        return true;
    while (fetch->asked < fetch->answered + window && has_next(fetch)) {
        ArticleId article = take_next(fetch);
        Mishap mishap =
            GPOINTER_TO_INT(g_hash_table_lookup(fetch->mishaps, GSIZE_TO_POINTER(article)));
        bool is_over = mishap == MISHAP_FAILED || wishes_is_settled(fetch->wishes, article);
        g_autoptr(Wanted) wanted = is_over ? NULL : find_wanted(fetch, article);
        if (!wanted || (fetch->task->kind == &FETCH_BESIDE && !sharing_suits(wanted)))
            continue;
        if (!connect_once(fetch, error))
            return false;
        if ((fetch->deferred && mishap == MISHAP_CUT) ||
            !wishes_claim(fetch->task, article, !fetch->deferred)) {
            g_array_append_val(fetch->deferred, article);
            continue;
        }
        /* Whoever had the claim may have stored it since it was looked up. */
        if (wishes_is_settled(fetch->wishes, article))
            wishes_release(fetch->task->job, fetch->task, article);
        else
            send_request(fetch, g_steal_pointer(&wanted));
    }
    return true;
}

static bool run_pass(Fetch *fetch, GArray *articles, GArray *deferred, GError **error)
{
    fetch->articles = articles;
    fetch->next = 0;
    fetch->deferred = deferred;
    return fill_window(fetch, error) &&
           (!fetch->pipeline.nntp || pipeline_run(&fetch->pipeline, error));
}

static bool run_fetch(Task *task, GError **error)
{
    g_autoptr(GArray) articles = wishes_list(task, error);
    if (!articles) {
        fetch_end_sharing(task);
        return false;
    }
    Wishes *wishes = task->job->data;
    Fetch fetch = {.task = task, .wishes = wishes, .mishaps = task_memory(task, false)};
    g_autoptr(GArray) deferred = g_array_new(FALSE, FALSE, sizeof(ArticleId));
    bool worked = run_pass(&fetch, articles, deferred, error) &&
                  wishes_await(task, deferred, error) && run_pass(&fetch, deferred, NULL, error);
    pipeline_clear(&fetch.pipeline);
    fetch_end_sharing(task);

    bool was_bulk = task->has_progressed && wishes->kind != WISH_OPEN && wishes->kind != WISH_AHEAD;
    GError **first_error = worked ? error : NULL;
    worked = (was_bulk ? bodies_make_durable : task_flush)(task, first_error) && worked;
    /* Nothing is left for which to wait on a server that is slow or down. */
    if (worked && wishes->kind != WISH_BY_RULE && !wishes_count_unsettled(wishes))
        job_dismiss(task->job);
    return worked;
}

static bool run_beside(Task *task, GError **error)
{
    /* Flushing finds the server in the store, if its first sync has put it there meanwhile. */
    bool is_ready = task_connect(task, error) && task_flush(task, error);
    g_autoptr(GArray) articles = is_ready ? wishes_list_to_share(task, error) : NULL;
    if (!articles)
        return false;
    Fetch fetch = {.task = task, .wishes = task->job->data, .mishaps = task_memory(task, false)};
    g_autoptr(GArray) left_to_the_first = g_array_new(FALSE, FALSE, sizeof(ArticleId));
    /* Before the window is sized, which depends on how this connection is used. */
    bool worked =
        connect_once(&fetch, error) && run_pass(&fetch, articles, left_to_the_first, error);
    pipeline_clear(&fetch.pipeline);
    return bodies_make_durable(task, worked ? error : NULL) && worked;
}

static void give_up(Task *task, const GError *error)
{
    if (error_is_of_store(error) || error_is(error, ERROR_USAGE))
        job_fail(task->job, NULL, error);
    else
        wishes_excuse(task, 0, error);
}

const TaskKind FETCH_IN_BULK = {.lane = LANE_FETCH, .run = run_fetch, .give_up = give_up};
const TaskKind FETCH_TO_OPEN = {.lane = LANE_OPEN, .run = run_fetch, .give_up = give_up};
const TaskKind FETCH_AHEAD = {.lane = LANE_AHEAD, .run = run_fetch, .is_replaceable = true};

static const TaskKind FETCH_BESIDE = {.lane = LANE_SPARE, .run = run_beside};

void fetch_share(const Task *task, int64_t articles)
{
    if (sharing_pays(task, articles))
        remote_submit(task->remote, task->job, &FETCH_BESIDE);
}

void fetch_end_sharing(const Task *task)
{
    remote_dismiss(task->remote, task->job, &FETCH_BESIDE);
}
