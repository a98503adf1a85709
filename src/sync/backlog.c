#include "sync/backlog.h"

#include "sync/sharing.h"

enum { SECOND_WINDOW = 6, LONGEST_SECOND_TURN = 2 * G_TIME_SPAN_SECOND };

/* Replies read in a turn. The second gets more, as plain rows cost less at either end. */
enum { FIRST_TURN = 3, SECOND_TURN = 12 };

typedef enum { SECOND_UNASKED, SECOND_AWAITED, SECOND_IN_USE, SECOND_OVER } SecondState;

typedef struct {
    RowsRequest check; /* First, as its callbacks expect. */
    Anchor anchor;
    bool has_shown_anchor, agrees;

    SecondState state;
    Pipeline pipeline;
    Visit *visit; /* That it works for. */
    Slack slack;  /* The first's, until this one is in use. */
} Second;

static bool run_connect(Task *task, GError **error)
{
    return task_connect(task, error) != NULL;
}

/* It leaves its connection idle, for the listing to borrow, so that the listing waits for none. */
static const TaskKind CONNECT = {.lane = LANE_SPARE, .run = run_connect};

/* Reads what came during the other's turn, and stops once it has caught up. */
static bool take_turn(Pipeline *pipeline, int most_steps, GError **error)
{
    int64_t waited = nntp_traffic(pipeline->nntp).waited;
    for (int steps = 0; steps < most_steps && pipeline->steps.length; steps++) {
        if (!pipeline_step(pipeline, error))
            return false;
        if (nntp_traffic(pipeline->nntp).waited > waited || !nntp_is_ready(pipeline->nntp))
            break;
    }
    return true;
}

/* The one with the most left to list, if that is worth sharing. Landmarks must be met in order. */
static Visit *visit_to_share(const GPtrArray *visits)
{
    Visit *most = NULL;
    for (guint i = 0; i < visits->len; i++) {
        Visit *visit = visits->pdata[i];
        if (visit->state == VISIT_TRUSTED && visit->coverage->anchors->len &&
            !visit->coverage->landmarks->len && sharing_suits_backlog(visit->left) &&
            (!most || visit->left > most->left))
            most = visit;
    }
    return most;
}

static void weigh_row(RowsRequest *check, Overview *overview)
{
    Second *second = (Second *)check;
    second->has_shown_anchor |= overview->number == second->anchor.number &&
                                numbers_hash_id(overview->id) == second->anchor.id_hash;
    g_free(overview);
}

static void end_check(RowsRequest *check)
{
    Second *second = (Second *)check;
    const Pipeline *pipeline = &second->pipeline;
    const Bounds *bounds = &second->visit->coverage->bounds;
    second->agrees = second->has_shown_anchor && pipeline->marks.low <= bounds->low &&
                     pipeline->marks.high >= bounds->high;
    second->slack = slack_begin(pipeline->task, pipeline->nntp);
}

/* One name may stand for several servers, each with numbers and a retention of its own. */
static void check_numbering(Second *second, Visit *visit)
{
    second->visit = visit;
    second->has_shown_anchor = second->agrees = false;
    second->anchor = *numbers_find_anchor(visit->coverage, (Range){0, G_MAXINT64});
    second->check = (RowsRequest){.group = visit->group->name,
                                  .range = {second->anchor.number, second->anchor.number},
                                  .row = weigh_row,
                                  .end = end_check};
    second->slack = (Slack){0};
    rows_request(&second->pipeline, &second->check);
    nntp_flush(second->pipeline.nntp);
}

/* Whatever it has not brought is outstanding again. */
static void release(Second *second)
{
    Pipeline *pipeline = &second->pipeline;
    if (second->state == SECOND_AWAITED)
        remote_dismiss(pipeline->task->remote, pipeline->task->job, &CONNECT);
    if (second->state == SECOND_IN_USE) {
        bool is_fit = second->agrees && !pipeline->failure && !pipeline->steps.length;
        nntp_set_deadline(pipeline->nntp, 0);
        pipeline_clear(pipeline);
        task_return_connection(pipeline->task, pipeline->nntp, is_fit);
        second->visit->extra_window = 0;
    }
    second->state = SECOND_OVER;
}

/* One chunk at a time until they come quickly, so that the trial costs a slow link little. */
static void widen(Second *second)
{
    Visit *visit = second->visit;
    visit->extra_window =
        MAX(visit->extra_window, slack_is_ample(&second->slack) ? SECOND_WINDOW : 1);
    visit_advance(visit, &second->pipeline);
}

/* Returns whether it is of further use. A reply that has not begun is never waited for. */
static bool use(Second *second, const Pipeline *first, const GPtrArray *visits)
{
    Pipeline *pipeline = &second->pipeline;
    do {
        if (!nntp_is_ready(pipeline->nntp))
            return first->steps.length > 0;
        nntp_set_deadline(pipeline->nntp, g_get_monotonic_time() + LONGEST_SECOND_TURN);
        if (!take_turn(pipeline, SECOND_TURN, NULL) || pipeline->failure ||
            slack_runs_out(&second->slack))
            return false;
        if (second->agrees)
            widen(second);
        nntp_flush(pipeline->nntp);
    } while (!first->steps.length && pipeline->steps.length);

    Visit *next = pipeline->steps.length || !second->agrees ? NULL : visit_to_share(visits);
    if (next && next != second->visit) {
        second->visit->extra_window = 0;
        check_numbering(second, next);
    }
    return pipeline->steps.length > 0;
}

static void ask_if_worthwhile(Second *second, Task *task)
{
    if (!second->slack.nntp) {
        second->slack = slack_begin(task, task->nntp);
    } else if (slack_is_likely(&second->slack) && remote_style(task->remote) != STYLE_HEAD) {
        remote_submit(task->remote, task->job, &CONNECT);
        second->state = SECOND_AWAITED;
    }
}

static void tend(Second *second, Pipeline *first, const GPtrArray *visits)
{
    Task *task = first->task;
    if (second->state == SECOND_IN_USE && !use(second, first, visits)) {
        release(second);
        visit_advance(second->visit, first);
    }
    Visit *visit = second->state < SECOND_IN_USE ? visit_to_share(visits) : NULL;
    if (visit && second->state == SECOND_UNASKED)
        ask_if_worthwhile(second, task);
    if (visit && second->state == SECOND_AWAITED &&
        (second->pipeline.nntp = task_borrow_connection(task))) {
        remote_dismiss(task->remote, task->job, &CONNECT);
        second->state = SECOND_IN_USE;
        check_numbering(second, visit);
    }
}

bool backlog_run(Pipeline *first, const GPtrArray *visits, GError **error)
{
    Second second = {.pipeline.task = first->task};
    bool worked = true;
    while (first->steps.length && (worked = take_turn(first, FIRST_TURN, error))) {
        if (second.state == SECOND_IN_USE)
            nntp_flush(first->nntp);
        tend(&second, first, visits);
    }
    release(&second);
    return worked && pipeline_run(first, error);
}
