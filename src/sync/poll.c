/* The requests that list articles. */
#include <string.h>

#include "sync/discovery.h"
#include "sync/fetch.h"
#include "sync/wishes.h"
#include "tidings/lock.h"
#include "tidings/names.h"

typedef struct {
    Wishes wishes; /* First, as the tasks that fetch expect. */
    PollFlags flags;
    char group[]; /* One to list besides the subscriptions, or empty. */
} Poll;

static bool list_subscriptions(Task *task, GError **error)
{
    const Poll *poll = task->job->data;
    g_autoptr(Survey) survey = survey_new(task, NULL, error);
    if (!survey || !survey->patterns->len)
        return survey != NULL;
    if (!discover_subscribed(survey, poll->flags, error))
        return false;
    survey_report(survey);
    return true;
}

/* The steps of a sync, in order. */
static bool run_poll(Task *task, GError **error)
{
    const Poll *poll = task->job->data;
    if (!list_subscriptions(task, error)) {
        fetch_end_sharing(task);
        return false;
    }
    if (poll->wishes.queries->len)
        remote_submit(task->remote, task->job, &FETCH_IN_BULK);
    return true;
}

typedef struct {
    char *group;
    bool is_server_named;
    int64_t older;      /* How many more numbers are wanted. */
    GHashTable *floors; /* Remote -> the floor that this comes to there; under the engine's lock. */
} GroupRequest;

static void group_request_free(void *data)
{
    GroupRequest *request = data;
    g_free(request->group);
    g_hash_table_unref(request->floors);
    g_free(request);
}

/* A server is not told of a group that only others are known to have. */
static bool is_elsewhere(const Task *task, const char *group)
{
    if (store_server_has_group(task->store, task->server_id, group))
        return false;
    const GPtrArray *servers = config_servers(task->job->config);
    for (guint i = 0; i < servers->len; i++) {
        const ConfigServer *other = servers->pdata[i];
        if (store_server_has_group(task->store, store_find_server(task->store, other->address),
                                   group))
            return true;
    }
    return false;
}

static bool list_group(Survey *survey, int64_t floor, GError **error)
{
    if (!discover_group(survey, floor, error))
        return false;
    if (!error_is(((GroupState *)survey->groups->pdata[0])->error, ERROR_NOT_FOUND))
        survey_report(survey);
    return true;
}

static bool list_newest(Task *task, const char *group, bool is_server_named, GError **error)
{
    if (!is_server_named && is_elsewhere(task, group))
        return true;
    g_autoptr(Survey) survey = survey_new(task, group, error);
    return survey && list_group(survey, NO_FLOOR, error);
}

static bool is_one_group(const char *name)
{
    return group_name_is_valid(name) && wildmat_is_literal(name);
}

static bool run_extra_group(Task *task, GError **error)
{
    return list_newest(task, ((const Poll *)task->job->data)->group, false, error);
}

static JobId start_poll(Sync *sync, const char *server, PollFlags flags, const char *group)
{
    static const TaskKind EXTRA = {
        .lane = LANE_POLL, .run = run_extra_group, .is_replaceable = true};
    static const TaskKind POLL = {.lane = LANE_POLL, .run = run_poll, .is_replaceable = true};
    gsize size = strlen(group) + 1;
    Poll *poll = g_malloc(sizeof *poll + size);
    poll->flags = flags;
    memcpy(poll->group, group, size);
    Job *job = wishes_new_job(sync, &poll->wishes, WISH_BY_RULE);
    if (config_fetch_rule(job->config))
        g_ptr_array_add(poll->wishes.queries, query_ref(config_fetch_rule(job->config)));
    if (flags & POLL_FETCH_UNREAD)
        g_ptr_array_add(poll->wishes.queries, query_parse("is:unread", NULL));
    job_start(job, server, &SEND_TASK);
    if (*group)
        job_start(job, server, &EXTRA);
    job_start(job, server, &POLL);
    return job_release(job);
}

JobId sync_poll(Sync *sync, const char *server, PollFlags flags)
{
    return start_poll(sync, server, flags, "");
}

JobId sync_poll_with_group(Sync *sync, const char *group)
{
    return start_poll(sync, NULL, 0, group && is_one_group(group) ? group : "");
}

static bool run_group(Task *task, GError **error)
{
    const GroupRequest *request = task->job->data;
    return list_newest(task, request->group, request->is_server_named, error);
}

/* Fixed at the first attempt, as a second would find the floor lowered already. */
static int64_t lowered_floor(const Task *task, const Coverage *coverage)
{
    const GroupRequest *request = task->job->data;
    HOLD_LOCK(&task->job->sync->lock);
    int64_t *floor = g_hash_table_lookup(request->floors, task->remote);
    if (!floor && coverage &&
        (coverage_count_older(coverage) || coverage_count_outstanding(coverage))) {
        floor = g_new(int64_t, 1);
        *floor = request->older ? MAX(coverage->bounds.floor - request->older, 0) : 0;
        g_hash_table_insert(request->floors, task->remote, floor);
    }
    return floor ? *floor : NO_FLOOR;
}

static bool run_older(Task *task, GError **error)
{
    const GroupRequest *request = task->job->data;
    g_autoptr(Survey) survey = survey_new(task, request->group, error);
    if (!survey)
        return false;
    int64_t floor = lowered_floor(task, g_hash_table_lookup(survey->stored, request->group));
    return floor == NO_FLOOR || list_group(survey, floor, error);
}

static void fail_unless_found(Job *job)
{
    const GroupRequest *request = job->data;
    if (job->done.totals.groups || job->done.error)
        return;
    g_autoptr(GError) error = NULL;
    fail(&error, ERROR_NOT_FOUND, _("there is no group %s; see 'tidings groups'"), request->group);
    job_fail(job, NULL, error);
}

static Job *start_group_job(Sync *sync, const char *server, const char *group, int64_t older,
                            const TaskKind *kind)
{
    GroupRequest *request = g_new(GroupRequest, 1);
    *request = (GroupRequest){g_strdup(group), server != NULL, older,
                              g_hash_table_new_full(NULL, NULL, NULL, g_free)};
    Job *job = job_new(sync, request, group_request_free);
    if (is_one_group(group))
        job_start(job, server, kind);
    return job;
}

JobId sync_poll_group(Sync *sync, const char *server, const char *group)
{
    static const TaskKind GROUP = {.lane = LANE_ASKED, .run = run_group};
    Job *job = start_group_job(sync, server, group, 0, &GROUP);
    job->conclude = fail_unless_found;
    return job_release(job);
}

JobId sync_load_older(Sync *sync, const char *group, int64_t count)
{
    static const TaskKind OLDER = {.lane = LANE_ASKED, .run = run_older};
    return job_release(start_group_job(sync, NULL, group, count, &OLDER));
}
