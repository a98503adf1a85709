/* One sync of one server. The first flight holds DATE and the marks; the second the overviews of
 * the groups that moved, and then NEWNEWS. The checkpoints are written last. */
#include "sync/discovery.h"

#include "sync/backlog.h"
#include "sync/fetch.h"
#include "sync/visit.h"

enum {
    /* Unmoved groups whose numbering is checked in one poll; they take turns. */
    SPOT_CHECKS = 8,
    BULK_ROWS = 5000,
    ROWS_WORTH_COMPRESSING = 2000,
};

typedef struct {
    Listing listing;
    GPtrArray *answers; /* A NewNews for each pattern, if they are to be asked. */
    GHashTable *unknown;
    PollFlags flags;
    bool has_asked_newnews;
    int64_t estimate;
} Discovery;

static void discovery_init(Discovery *discovery, Survey *survey, PollFlags flags)
{
    Task *task = survey->task;
    *discovery = (Discovery){
        .listing = {.survey = survey,
                    .intake = intake_new(task, flags & POLL_REPORT_IDS),
                    .moment = {unix_time(), store_poll_count(task->store, task->server_id) + 1,
                               config_number(task->job->config, SETTING_HOLE_GRACE)},
                    .newest = config_number(task->job->config, SETTING_FIRST_SYNC),
                    .suspects = task_memory(task, true)},
        .flags = flags,
        .answers = g_ptr_array_new_with_free_func(newnews_free),
        .unknown = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL),
    };
}

static void discovery_clear(Discovery *discovery)
{
    intake_free(discovery->listing.intake);
    g_hash_table_unref(discovery->unknown);
    g_ptr_array_unref(discovery->answers);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Discovery, discovery_clear)

static bool has_older(const Pattern *pattern)
{
    for (guint i = 0; i < pattern->groups->len; i++)
        if (coverage_count_older(((GroupState *)pattern->groups->pdata[i])->coverage))
            return true;
    return false;
}

static int64_t newnews_start(const Discovery *discovery, const Pattern *pattern)
{
    const Survey *survey = discovery->listing.survey;
    const Checkpoint *checkpoint = &pattern->checkpoint;
    int64_t overlap = config_number(survey->task->job->config, SETTING_OVERLAP);
    /* The numbers give the past, so a large first sync has no use for its IDs once more. */
    if (!checkpoint->time)
        return survey->date - (discovery->estimate > BULK_ROWS || has_older(pattern) ? 0 : overlap);
    if (survey->date >= checkpoint->time)
        return checkpoint->time - overlap;
    /* The clock has stepped back, and may have done so right after the last sync. */
    return survey->date - MAX(unix_time() - checkpoint->completed_at, 0) - overlap;
}

static void ask_newnews(Discovery *discovery)
{
    for (guint i = 0; !discovery->has_asked_newnews && i < discovery->answers->len; i++) {
        NewNews *answer = discovery->answers->pdata[i];
        answer->since = newnews_start(discovery, answer->pattern);
        newnews_ask(discovery->listing.survey, answer);
    }
    discovery->has_asked_newnews = true;
}

/* First a small reply for each group, and only then the rest. */
static bool visit_groups(Discovery *discovery, const GPtrArray *groups, bool is_last,
                         GError **error)
{
    Listing *listing = &discovery->listing;
    Pipeline *pipeline = &listing->survey->pipeline;
    g_autoptr(GPtrArray) visits = g_ptr_array_new_with_free_func((GDestroyNotify)visit_free);
    int64_t opening_rows = 0;
    bool is_routine = true;
    for (guint i = 0; i < groups->len; i++) {
        Visit *visit = visit_new(listing, groups->pdata[i]);
        g_ptr_array_add(visits, visit);
        opening_rows += MIN(visit->left, OPENING_SIZE);
        discovery->estimate += visit->left;
        is_routine &= visit->left <= OPENING_SIZE && visit->coverage->bounds.started_at;
    }
    if (discovery->flags & POLL_FETCH_UNREAD)
        fetch_share(pipeline->task, listing->left);
    /* Nothing can be sent behind COMPRESS until it is answered. So it leads only a large flight;
     * otherwise it ends the first, if the backlog is known to be worth it, or leads the second. */
    if (opening_rows > BULK_ROWS && !pipeline_prepare_bulk(pipeline, error))
        return false;
    listing->takes_backlog = false;
    for (guint i = 0; i < visits->len; i++)
        visit_open(visits->pdata[i], pipeline);
    if (is_routine && is_last)
        ask_newnews(discovery);
    if (listing->left - opening_rows > ROWS_WORTH_COMPRESSING &&
        !pipeline_prepare_bulk(pipeline, error))
        return false;
    if (!pipeline_run(pipeline, error))
        return false;

    if (listing->left > ROWS_WORTH_COMPRESSING && !pipeline_prepare_bulk(pipeline, error))
        return false;
    listing->takes_backlog = true;
    for (guint i = 0; i < visits->len; i++) {
        visit_advance(visits->pdata[i], pipeline);
        is_last &= visit_has_asked_all(visits->pdata[i]);
    }
    if (is_last)
        ask_newnews(discovery);
    return backlog_run(pipeline, visits, error);
}

static bool has_turn(const Discovery *discovery, guint index, guint count)
{
    int64_t start = discovery->listing.moment.poll * SPOT_CHECKS % count;
    return (index + count - start) % count < SPOT_CHECKS;
}

/* A group whose replies have cost a connection goes last, so that it cannot hold up the others. */
static bool list_by_numbers(Discovery *discovery, GError **error)
{
    Listing *listing = &discovery->listing;
    const GPtrArray *groups = listing->survey->groups;
    g_autoptr(GPtrArray) first = g_ptr_array_new();
    g_autoptr(GPtrArray) last = g_ptr_array_new();
    for (guint i = 0; i < groups->len; i++) {
        GroupState *group = groups->pdata[i];
        if (group->error)
            intake_save_coverage(listing->intake, group);
        else if (has_turn(discovery, i, groups->len) || visit_is_due(listing, group))
            g_ptr_array_add(g_hash_table_contains(listing->suspects, group->name) ? last : first,
                            group);
    }
    return visit_groups(discovery, first, !last->len, error) &&
           (!last->len || visit_groups(discovery, last, true, error));
}

static bool list_by_newnews(Discovery *discovery, GError **error)
{
    Survey *survey = discovery->listing.survey;
    ask_newnews(discovery);
    return pipeline_run(&survey->pipeline, error) &&
           strays_resolve(survey, discovery->listing.intake, discovery->unknown, error);
}

static void count_groups(const Survey *survey)
{
    SyncTotals totals = {0};
    for (guint i = 0; i < survey->groups->len; i++) {
        const GroupState *group = survey->groups->pdata[i];
        totals.groups += !group->error;
        totals.holes += coverage_count_holes(group->coverage);
        if (group->is_first_sync)
            totals.older += coverage_count_older(group->coverage);
    }
    job_count(survey->task->job, totals);
}

bool discover_subscribed(Survey *survey, PollFlags flags, GError **error)
{
    g_auto(Discovery) discovery;
    discovery_init(&discovery, survey, flags);
    for (guint i = 0; i < survey->patterns->len; i++)
        g_ptr_array_add(discovery.answers,
                        newnews_new(survey->patterns->pdata[i], 0, discovery.unknown));

    g_autoptr(GError) failure = NULL;
    if (survey_run(survey, &failure) && floors_find(survey, &failure) &&
        list_by_numbers(&discovery, &failure))
        list_by_newnews(&discovery, &failure);
    if (failure) {
        if (!is_cancellation(failure) && !survey->task->may_retry_at_once)
            checkpoints_record_failure(survey, failure);
        g_propagate_error(error, g_steal_pointer(&failure));
        return false;
    }
    bool is_durable = intake_is_used(discovery.listing.intake);
    if (!checkpoints_advance(survey, discovery.answers, discovery.listing.moment.poll, is_durable,
                             error))
        return false;
    count_groups(survey);
    return true;
}

bool discover_group(Survey *survey, int64_t floor, GError **error)
{
    if (!survey_run(survey, error))
        return false;
    GroupState *group = survey->groups->pdata[0];
    if (group->error && !group->saved)
        return true;
    g_auto(Discovery) discovery;
    discovery_init(&discovery, survey, 0);
    if (!floors_find(survey, error))
        return false;
    if (floor != NO_FLOOR && (group->wanted_floor == NO_FLOOR || floor < group->wanted_floor))
        group->wanted_floor = floor;
    if (!list_by_numbers(&discovery, error) || !task_flush(survey->task, error))
        return false;
    count_groups(survey);
    return true;
}
