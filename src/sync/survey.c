#include "sync/survey.h"

#include "sync/numbers.h"
#include "sync/patterns.h"
#include "tidings/names.h"

static void pattern_free(void *data)
{
    Pattern *pattern = data;
    g_free(pattern->text);
    g_free(pattern->checkpoint.error);
    g_ptr_array_unref(pattern->groups);
    g_clear_error(&pattern->error);
    g_free(pattern);
}

static void group_free(void *data)
{
    GroupState *group = data;
    g_free(group->name);
    coverage_free(group->coverage);
    g_bytes_unref(group->saved);
    g_free(group->saved_refusal);
    g_clear_error(&group->error);
    g_clear_pointer(&group->fresh, g_array_unref);
    g_free(group);
}

static Pattern *add_pattern(Survey *survey, const char *text, int64_t since)
{
    Pattern *pattern = g_new(Pattern, 1);
    *pattern = (Pattern){.text = g_strdup(text), .since = since, .groups = g_ptr_array_new()};
    g_ptr_array_add(survey->patterns, pattern);
    return pattern;
}

/* With a group's name, each subscription that has the group stands as that name. */
static bool add_subscriptions(Survey *survey, const char *group, GError **error)
{
    const Task *task = survey->task;
    g_autoptr(GPtrArray) subscriptions = store_subscriptions(task->store, error);
    for (guint i = 0; subscriptions && i < subscriptions->len; i++) {
        const Subscription *each = subscriptions->pdata[i];
        if (!g_str_equal(each->server, task->server->name) ||
            (group && !wildmat_match(each->pattern, group)))
            continue;
        Pattern *pattern = add_pattern(survey, group ? group : each->pattern, each->since);
        if (!store_load_checkpoint(task->store, task->server_id, each->pattern,
                                   &pattern->checkpoint, error))
            return false;
    }
    if (group && !survey->patterns->len)
        add_pattern(survey, group, SINCE_NEWEST);
    return subscriptions != NULL;
}

Survey *survey_new(Task *task, const char *group, GError **error)
{
    g_autoptr(Survey) survey = g_new0(Survey, 1);
    survey->task = task;
    survey->started_at = unix_time();
    survey->patterns = g_ptr_array_new_with_free_func(pattern_free);
    survey->groups = g_ptr_array_new_with_free_func(group_free);
    survey->by_name = g_hash_table_new(g_str_hash, g_str_equal);
    survey->listed = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    store_hold(task->store);
    if (add_subscriptions(survey, group, error))
        survey->stored = store_load_coverage(task->store, task->server_id, group, error);
    store_release(task->store);
    return survey->stored ? g_steal_pointer(&survey) : NULL;
}

void survey_free(Survey *survey)
{
    pipeline_clear(&survey->pipeline);
    g_ptr_array_unref(survey->patterns);
    g_hash_table_unref(survey->by_name);
    g_hash_table_unref(survey->listed);
    g_ptr_array_unref(survey->groups);
    g_clear_pointer(&survey->stored, g_hash_table_unref);
    g_free(survey);
}

GroupState *survey_group(Survey *survey, const char *name)
{
    GroupState *group = g_hash_table_lookup(survey->by_name, name);
    if (group)
        return group;
    group = g_new(GroupState, 1);
    *group = (GroupState){.since = SINCE_NEWEST, .since_floor = NO_FLOOR, .wanted_floor = NO_FLOOR};
    if (g_hash_table_steal_extended(survey->stored, name, (void **)&group->name,
                                    (void **)&group->coverage)) {
        group->saved = coverage_pack(group->coverage);
        group->saved_refusal = g_strdup(group->coverage->refusal);
    } else {
        group->name = g_strdup(name);
        group->coverage = coverage_new();
    }
    group->is_first_sync = !group->coverage->bounds.started_at;
    g_ptr_array_add(survey->groups, group);
    g_hash_table_insert(survey->by_name, group->name, group);
    return group;
}

void survey_note_listed(Survey *survey, const GPtrArray *rows)
{
    enum { MOST_NOTED = 5000 };
    for (guint i = 0; i < rows->len && g_hash_table_size(survey->listed) < MOST_NOTED; i++)
        g_hash_table_add(survey->listed, g_strdup(((const Overview *)rows->pdata[i])->id));
}

void group_refuse(GroupState *group, const GError *refusal, bool is_of_group)
{
    if (group->error)
        return;
    group->error = g_error_copy(refusal);
    group->has_failed_reply = !is_of_group;
    g_free(group->coverage->refusal);
    group->coverage->refusal = g_strdup(refusal->message);
    group->coverage->bounds.is_gone = is_of_group && error_is(refusal, ERROR_NOT_FOUND);
}

bool group_was_removed(const GroupState *group)
{
    return group->error && group->coverage->bounds.is_gone && !group->is_named;
}

static bool read_date(Pipeline *pipeline, void *data, GError **error)
{
    Survey *survey = data;
    NntpReply reply;
    if (!pipeline_reply(pipeline, &reply, error))
        return false;
    if (reply.code != NNTP_DATE_IS || !nntp_parse_date(reply.text, &survey->date))
        survey->date = 0;
    return true;
}

static bool read_marks(Pipeline *pipeline, void *data, GError **error)
{
    (void)error;
    GroupState *group = data;
    if (pipeline->group_refusal) {
        group_refuse(group, pipeline->group_refusal, true);
        return true;
    }
    group->polled = (Range){pipeline->marks.low, pipeline->marks.high};
    group->has_filled_up = numbers_absent(&pipeline->marks) < group->coverage->bounds.absent;
    return true;
}

static void poll_by_name(Survey *survey, GroupState *group)
{
    if (group->is_polled)
        return;
    group->is_polled = true;
    pipeline_select(&survey->pipeline, group->name);
    pipeline_expect(&survey->pipeline, read_marks, group, NULL);
}

typedef struct {
    Survey *survey;
    Pattern *pattern;
} Asker;

static void take_active(const NntpActive *active, void *data)
{
    const Asker *asker = data;
    if (!wildmat_match(asker->pattern->text, active->name))
        return;
    GroupState *group = survey_group(asker->survey, active->name);
    if (group->is_polled)
        return;
    group->polled = (Range){active->low, active->high};
    group->is_polled = true;
    const Task *task = asker->survey->task;
    if (*active->status == '=' && group->is_first_sync &&
        !wildmat_match(asker->pattern->text, active->status + 1))
        job_warn(task->job, task->server->name, _("%s stays empty, as its articles go to %s"),
                 group->name, active->status + 1);
}

static void ask_for_marks(Asker *asker)
{
    Survey *survey = asker->survey;
    g_autoptr(GPtrArray) parts = pattern_simple_parts(asker->pattern->text);
    for (guint i = 0; i < parts->len; i++) {
        const char *part = parts->pdata[i];
        if (!wildmat_is_literal(part)) {
            pipeline_list_active(&survey->pipeline, part, take_active, asker,
                                 &asker->pattern->error);
        } else if (wildmat_match(asker->pattern->text, part)) {
            GroupState *group = survey_group(survey, part);
            group->is_named = true;
            poll_by_name(survey, group);
        }
    }
}

/* A group that a list leaves out is not thereby unchanged or gone. */
static void ask_for_unlisted(Survey *survey, const Pattern *pattern)
{
    g_autoptr(GPtrArray) unlisted = g_ptr_array_new();
    GHashTableIter each;
    g_hash_table_iter_init(&each, survey->stored);
    for (void *name, *coverage; g_hash_table_iter_next(&each, &name, &coverage);)
        if (!((Coverage *)coverage)->bounds.is_gone && wildmat_match(pattern->text, name))
            g_ptr_array_add(unlisted, name);
    for (guint i = 0; i < unlisted->len; i++)
        poll_by_name(survey, survey_group(survey, unlisted->pdata[i]));
}

static void join(Pattern *pattern, GroupState *group)
{
    g_ptr_array_add(pattern->groups, group);
    if (pattern->since != SINCE_NEWEST &&
        (group->since == SINCE_NEWEST || pattern->since < group->since))
        group->since = pattern->since;
    group->completed_at = MAX(group->completed_at, pattern->checkpoint.completed_at);
    const Bounds *bounds = &group->coverage->bounds;
    group->is_uncapped |= pattern->checkpoint.observed_from && !bounds->started_at &&
                          (!group->saved_refusal || bounds->is_gone);
}

static void gather_groups(Survey *survey, Pattern *pattern)
{
    if (wildmat_is_literal(pattern->text)) {
        join(pattern, survey_group(survey, pattern->text));
        return;
    }
    for (guint i = 0; i < survey->groups->len; i++) {
        GroupState *group = survey->groups->pdata[i];
        if (wildmat_match(pattern->text, group->name))
            join(pattern, group);
    }
}

bool survey_run(Survey *survey, GError **error)
{
    Pipeline *pipeline = &survey->pipeline;
    GPtrArray *patterns = survey->patterns;
    if (!pipeline_open(pipeline, survey->task, error))
        return false;
    pipeline_send(pipeline, "DATE");
    pipeline_expect(pipeline, read_date, survey, NULL);
    g_autofree Asker *askers = g_new(Asker, patterns->len);
    for (guint i = 0; i < patterns->len; i++) {
        askers[i] = (Asker){survey, patterns->pdata[i]};
        ask_for_marks(&askers[i]);
    }
    if (!pipeline_run(pipeline, error))
        return false;

    for (guint i = 0; i < patterns->len; i++)
        if (!wildmat_is_literal(askers[i].pattern->text))
            ask_for_unlisted(survey, askers[i].pattern);
    if (!pipeline_run(pipeline, error))
        return false;
    for (guint i = 0; i < patterns->len; i++)
        gather_groups(survey, patterns->pdata[i]);
    return true;
}

static void report(const Task *task, const char *subject, const GError *error)
{
    g_autoptr(GError) named = g_error_copy(error);
    g_prefix_error(&named, "%s: ", subject);
    job_fail(task->job, task->server->name, named);
}

void survey_report(const Survey *survey)
{
    const Task *task = survey->task;
    for (guint i = 0; i < survey->patterns->len; i++) {
        const Pattern *pattern = survey->patterns->pdata[i];
        if (pattern->error)
            report(task, pattern->text, pattern->error);
    }
    for (guint i = 0; i < survey->groups->len; i++) {
        const GroupState *group = survey->groups->pdata[i];
        if (group_was_removed(group))
            job_warn(task->job, task->server->name, _("%s has been removed from the server"),
                     group->name);
        else if (group->error)
            report(task, group->name, group->error);
    }
}
