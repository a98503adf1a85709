/* Articles that the store has not listed: one from a link, or those that a thread lacks. */
#include <inttypes.h>

#include "sync/intake.h"
#include "tidings/lock.h"
#include "tidings/names.h"
#include "tidings/threads.h"

typedef struct {
    char *message_id, *group;
    int64_t number;
    bool may_ask_any; /* The user has named the server, or has only one. */
    /* Under the engine's lock. */
    bool is_found, was_asked;
} Sought;

static void sought_free(void *data)
{
    Sought *sought = data;
    g_free(sought->message_id);
    g_free(sought->group);
    g_free(sought);
}

static void show(Job *job, ArticleId article, GBytes *bytes)
{
    Sought *sought = job->data;
    g_mutex_lock(&job->sync->lock);
    bool is_first = !sought->is_found;
    sought->is_found = true;
    g_mutex_unlock(&job->sync->lock);
    if (is_first)
        job_post(
            job, NULL,
            (SyncEvent){.kind = SYNC_ARTICLE, .article = article, .bytes = g_bytes_ref(bytes)});
    job_dismiss(job);
}

typedef struct {
    Write write;
    const Task *task;
    Overview *head;
    GBytes *bytes;
    ArticleId article;
    bool is_new;
} Finding;

static void store_finding(Write *write, Store *store)
{
    Finding *finding = (Finding *)write;
    const Sought *sought = finding->task->job->data;
    ServerId server = store_server(store, finding->task->server->address);
    finding->head->number = sought->number;
    store_revive(store, finding->head->id);
    finding->is_new = store_add_sighting(store, server, sought->group, finding->head,
                                         &finding->article) == SIGHTING_NEW;
    store_add_body(store, finding->article, finding->bytes, BODY_FETCHED);
}

static bool keep(Task *task, GBytes *bytes, GError **error)
{
    gsize size;
    const char *text = g_bytes_get_data(bytes, &size);
    g_autofree Overview *head = size ? overview_parse_head(text, size) : NULL;
    if (!head)
        return fail(error, ERROR_INPUT, _("the server sent an article without a Message-ID"));
    Finding finding = {{.apply = store_finding, .is_urgent = true, .is_durable = true},
                       .task = task,
                       .head = head,
                       .bytes = bytes};
    task_write(task, &finding.write);
    if (!task_flush(task, error))
        return false;
    job_count(task->job,
              (SyncTotals){.listed = finding.is_new, .fetched = 1, .fetched_bytes = (int64_t)size});
    show(task->job, finding.article, bytes);
    return true;
}

static bool read_article(Pipeline *pipeline, void *data, GError **error)
{
    (void)data;
    NntpReply reply;
    if (!pipeline_reply(pipeline, &reply, error))
        return false;
    if (pipeline->group_refusal && !error_is(pipeline->group_refusal, ERROR_NOT_FOUND)) {
        g_propagate_error(error, g_error_copy(pipeline->group_refusal));
        return false;
    }
    if (pipeline->group_refusal || nntp_code_is_missing(reply.code))
        return true;
    if (reply.code != NNTP_ARTICLE_FOLLOWS)
        return nntp_fail_reply(&reply, error);
    g_autoptr(GBytes) bytes = pipeline_read_article(pipeline, error);
    return bytes && keep(pipeline->task, bytes, error);
}

static bool may_ask(const Task *task, ArticleId article)
{
    Sought *sought = task->job->data;
    bool may = sought->may_ask_any ||
               (sought->group ? store_server_has_group(task->store, task->server_id, sought->group)
                              : store_server_has_thread(task->store, task->server_id, article));
    HOLD_LOCK(&task->job->sync->lock);
    sought->was_asked |= may;
    return may;
}

static bool run_look_up(Task *task, GError **error)
{
    const Sought *sought = task->job->data;
    ArticleId article = sought->group ? store_find_numbered(task->store, task->server->address,
                                                            sought->group, sought->number)
                                      : store_find_article(task->store, sought->message_id);
    g_autoptr(GBytes) stored = article ? store_article_body(task->store, article, NULL) : NULL;
    if (stored)
        show(task->job, article, stored);
    if (stored || !may_ask(task, article))
        return true;

    g_auto(Pipeline) pipeline = {0};
    if (!pipeline_open(&pipeline, task, error))
        return false;
    if (sought->group) {
        pipeline_select(&pipeline, sought->group);
        pipeline_send(&pipeline, "ARTICLE %" PRId64, sought->number);
    } else {
        pipeline_send(&pipeline, "ARTICLE %s", sought->message_id);
    }
    pipeline_expect(&pipeline, read_article, NULL, NULL);
    return pipeline_run(&pipeline, error);
}

static void conclude_look_up(Job *job)
{
    const Sought *sought = job->data;
    if (sought->is_found) {
        g_clear_error(&job->done.error);
        return;
    }
    GError *error = job->done.error ? g_error_copy(job->done.error) : NULL;
    if (!error && sought->was_asked)
        fail(&error, ERROR_NOT_FOUND, _("the server does not have that article"));
    else if (!error)
        fail(&error, ERROR_NOT_FOUND,
             _("none of your servers has listed that article; name one, as in news://HOST/ID"));
    job_post(job, NULL, (SyncEvent){.kind = SYNC_ARTICLE, .error = error});
}

JobId sync_look_up(Sync *sync, const LookUp *what)
{
    static const TaskKind LOOK_UP = {.lane = LANE_OPEN, .run = run_look_up};
    Sought *sought = g_new(Sought, 1);
    *sought = (Sought){.message_id = g_strdup(what->message_id),
                       .group = what->message_id ? NULL : g_strdup(what->group),
                       .number = what->message_id ? 0 : what->number,
                       .may_ask_any = what->server || sync->remotes->len == 1};
    Job *job = job_new(sync, sought, sought_free);
    job->conclude = conclude_look_up;
    if (sought->group ? group_name_is_valid(sought->group) && sought->number > 0
                      : sought->message_id && message_id_is_valid(sought->message_id)) {
        job_start(job, what->server, &LOOK_UP);
    } else {
        g_autoptr(GError) error = NULL;
        fail(&error, ERROR_USAGE, _("that is no Message-ID, nor a group and a number"));
        job_fail(job, NULL, error);
    }
    return job_release(job);
}

typedef struct {
    Intake *intake;
    GHashTable *asked; /* The set of articles. */
    GError *refusal;
} Completion;

static bool read_member(Pipeline *pipeline, void *data, GError **error)
{
    Completion *completion = data;
    Overview *head = NULL;
    if (!pipeline_read_head(pipeline, &head, &completion->refusal, error))
        return false;
    if (head) {
        GPtrArray *rows = rows_new();
        g_ptr_array_add(rows, head);
        intake_add_rows(completion->intake, NULL, rows);
    }
    return true;
}

static bool ask_for_members(Task *task, Pipeline *pipeline, Completion *completion, GError **error)
{
    g_autoptr(GArray) nodes = store_load_thread(task->store, *(ArticleId *)task->job->data,
                                                &(Scope){.with_read = true}, error);
    for (guint i = 0; nodes && i < nodes->len; i++) {
        const ThreadNode *node = &g_array_index(nodes, ThreadNode, i);
        if (node->status.state != STATE_MISSING ||
            !g_hash_table_add(completion->asked, GSIZE_TO_POINTER(node->id)))
            continue;
        g_autoptr(ArticleInfo) info = store_article_info(task->store, node->id, error);
        if (!info || (!pipeline->nntp && !pipeline_open(pipeline, task, error)))
            return false;
        if (!message_id_is_valid(info->message_id))
            continue;
        pipeline_send(pipeline, "HEAD %s", info->message_id);
        pipeline_expect(pipeline, read_member, completion, NULL);
    }
    return nodes != NULL;
}

static bool run_completion(Task *task, GError **error)
{
    if (config_servers(task->job->config)->len > 1 &&
        !store_server_has_thread(task->store, task->server_id, *(ArticleId *)task->job->data))
        return true;
    g_autoptr(Intake) intake = intake_new(task, false);
    g_autoptr(GHashTable) asked = g_hash_table_new(NULL, NULL);
    g_auto(Pipeline) pipeline = {0};
    Completion completion = {intake, asked, NULL};
    bool worked;
    do
        worked = ask_for_members(task, &pipeline, &completion, error);
    while (worked && pipeline.steps.length &&
           (worked = pipeline_run(&pipeline, error) && task_flush(task, error)));
    g_autoptr(GError) refusal = completion.refusal;
    if (worked && refusal)
        job_fail(task->job, task->server->name, refusal);
    return worked;
}

JobId sync_complete_thread(Sync *sync, ArticleId member)
{
    static const TaskKind COMPLETE = {.lane = LANE_ASKED, .run = run_completion};
    Job *job = job_new(sync, g_memdup2(&member, sizeof member), g_free);
    job_start(job, NULL, &COMPLETE);
    return job_release(job);
}
