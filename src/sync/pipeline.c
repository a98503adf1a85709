#include "sync/pipeline.h"

typedef struct {
    ReadStep read;
    void *data;
    GDestroyNotify drop;
} Step;

bool pipeline_open(Pipeline *pipeline, Task *task, GError **error)
{
    *pipeline = (Pipeline){.task = task, .nntp = task_connect(task, error)};
    return pipeline->nntp != NULL;
}

static void drop_step(Step *step)
{
    if (step->drop)
        step->drop(step->data);
    g_free(step);
}

static void drop_steps(Pipeline *pipeline)
{
    while (pipeline->steps.length)
        drop_step(g_queue_pop_head(&pipeline->steps));
}

void pipeline_clear(Pipeline *pipeline)
{
    drop_steps(pipeline);
    g_clear_error(&pipeline->failure);
    g_clear_error(&pipeline->group_refusal);
    g_clear_pointer(&pipeline->selected, g_free);
}

void pipeline_send(Pipeline *pipeline, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *command = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    if (!pipeline->failure)
        nntp_queue(pipeline->nntp, &pipeline->failure, "%s", command);
}

void pipeline_expect(Pipeline *pipeline, ReadStep read, void *data, GDestroyNotify drop)
{
    Step step = {read, data, drop};
    g_queue_push_tail(&pipeline->steps, g_memdup2(&step, sizeof step));
}

static bool may_go_on(Pipeline *pipeline, GError **error)
{
    if (pipeline->failure)
        g_propagate_error(error, g_error_copy(pipeline->failure));
    return !pipeline->failure && task_check(pipeline->task, error);
}

bool pipeline_step(Pipeline *pipeline, GError **error)
{
    Step *step = g_queue_pop_head(&pipeline->steps);
    bool worked = may_go_on(pipeline, error) && step->read(pipeline, step->data, error);
    drop_step(step);
    if (!worked)
        drop_steps(pipeline);
    return worked;
}

bool pipeline_run(Pipeline *pipeline, GError **error)
{
    while (pipeline->steps.length)
        if (!pipeline_step(pipeline, error))
            return false;
    return nntp_skip_block(pipeline->nntp, error);
}

bool pipeline_prepare_bulk(Pipeline *pipeline, GError **error)
{
    return nntp_compress_if_worthwhile(pipeline->nntp, error);
}

bool pipeline_is_borrowed(const Pipeline *pipeline)
{
    return pipeline->nntp != pipeline->task->nntp;
}

void pipeline_fail(Pipeline *pipeline, const GError *error)
{
    if (!pipeline->failure)
        pipeline->failure = g_error_copy(error);
}

bool pipeline_reply(Pipeline *pipeline, NntpReply *reply, GError **error)
{
    if (!nntp_read_reply(pipeline->nntp, reply, error))
        return false;
    Task *task = pipeline->task;
    if (pipeline->has_heard || pipeline_is_borrowed(pipeline))
        return true;
    /* A login can run out while its connection is idle. */
    if (task->is_reusing && !task->has_heard && reply->code == NNTP_LOGIN_NEEDED)
        return fail(error, ERROR_CONNECTION, "%d %s", reply->code, reply->text);
    pipeline->has_heard = task->has_heard = true;
    return true;
}

static bool read_selection(Pipeline *pipeline, void *unused, GError **error)
{
    (void)unused;
    NntpReply reply;
    if (!pipeline_reply(pipeline, &reply, error))
        return false;
    g_clear_error(&pipeline->group_refusal);
    if (reply.code != NNTP_GROUP_SELECTED || !nntp_parse_group(reply.text, &pipeline->marks))
        nntp_fail_reply(&reply, &pipeline->group_refusal);
    return true;
}

void pipeline_select(Pipeline *pipeline, const char *group)
{
    g_free(pipeline->selected);
    pipeline->selected = g_strdup(group);
    pipeline_send(pipeline, "GROUP %s", group);
    pipeline_expect(pipeline, read_selection, NULL, NULL);
}

/* An item past a limit is only warned of. Takes over the failure, which may be NULL. */
static bool survives(const Pipeline *pipeline, GError *failure, GError **error)
{
    if (failure && !error_is(failure, ERROR_LIMIT)) {
        g_propagate_error(error, failure);
        return false;
    }
    if (failure)
        job_warn(pipeline->task->job, pipeline->task->server->name, "%s", failure->message);
    g_clear_error(&failure);
    return true;
}

bool pipeline_each_line(Pipeline *pipeline, LineVisitor visit, void *data, GError **error)
{
    for (;;) {
        GError *failure = NULL;
        gsize length = 0;
        char *line = nntp_read_line(pipeline->nntp, &length, &failure);
        if (!line && !failure)
            return true;
        if (!survives(pipeline, failure, error))
            return false;
        visit(line, length, data);
    }
}

bool pipeline_read_head(Pipeline *pipeline, Overview **overview, GError **refusal, GError **error)
{
    NntpReply reply;
    if (!pipeline_reply(pipeline, &reply, error))
        return false;
    if (reply.code != NNTP_HEAD_FOLLOWS) {
        if (!nntp_code_is_missing(reply.code) && !*refusal)
            nntp_fail_reply(&reply, refusal);
        return true;
    }
    GError *failure = NULL;
    g_autoptr(GBytes) head = nntp_read_block(pipeline->nntp, NULL, &failure);
    if (head && g_bytes_get_size(head))
        *overview = overview_parse_head(g_bytes_get_data(head, NULL), g_bytes_get_size(head));
    return survives(pipeline, failure, error);
}

typedef struct {
    ActiveVisitor visit;
    void *data;
    GError **refusal;
    bool is_last_resort;
} ActiveRequest;

static void visit_active_line(char *line, gsize length, void *data)
{
    (void)length;
    const ActiveRequest *request = data;
    NntpActive active;
    if (line && nntp_parse_active(line, &active))
        request->visit(&active, request->data);
}

static bool read_active(Pipeline *pipeline, void *data, GError **error)
{
    ActiveRequest *request = data;
    NntpReply reply;
    if (!pipeline_reply(pipeline, &reply, error))
        return false;
    if (reply.code == NNTP_LIST_FOLLOWS)
        return pipeline_each_line(pipeline, visit_active_line, request, error);
    if (nntp_code_is_unsupported(reply.code) && !request->is_last_resort) {
        request->is_last_resort = true;
        pipeline_send(pipeline, "LIST");
        pipeline_expect(pipeline, read_active, g_memdup2(request, sizeof *request), g_free);
    } else if (!*request->refusal) {
        nntp_fail_reply(&reply, request->refusal);
    }
    return true;
}

void pipeline_list_active(Pipeline *pipeline, const char *wildmat, ActiveVisitor visit, void *data,
                          GError **refusal)
{
    ActiveRequest request = {visit, data, refusal, false};
    pipeline_send(pipeline, "LIST ACTIVE%s%s", wildmat ? " " : "", wildmat ? wildmat : "");
    pipeline_expect(pipeline, read_active, g_memdup2(&request, sizeof request), g_free);
}

GBytes *pipeline_read_article(Pipeline *pipeline, GError **error)
{
    return nntp_read_block(pipeline->nntp, config_store_setup(pipeline->task->job->config)->folder,
                           error);
}
