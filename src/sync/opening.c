/* The start of a visit: do the group's numbers mean what they did, and where is its floor? */
#include "sync/visit.h"

enum { PROBE_SIZE = 64 };

static bool has_floor_to_move(const GroupState *group)
{
    return group->since_floor != NO_FLOOR ||
           (group->wanted_floor != NO_FLOOR &&
            group->wanted_floor < coverage_bottom(group->coverage));
}

bool visit_is_due(const Listing *listing, const GroupState *group)
{
    const Coverage *coverage = group->coverage;
    const Bounds *bounds = &coverage->bounds;
    if (!bounds->started_at || group->polled.last != bounds->high ||
        group->polled.first != bounds->polled_low || bounds->answerable < bounds->low ||
        bounds->is_filling || coverage->landmarks->len || coverage->refusal ||
        group->has_filled_up || has_floor_to_move(group))
        return true;
    g_autoptr(GArray) holes = numbers_due_holes(coverage, listing->moment);
    return coverage_count_outstanding(coverage) || holes->len;
}

static int64_t likely_bottom(const Listing *listing, const GroupState *group)
{
    const Bounds *bounds = &group->coverage->bounds;
    int64_t floor = bounds->floor;
    if (!bounds->started_at && listing->newest && !group->is_uncapped)
        floor = group->polled.last - listing->newest + 1;
    if (group->since_floor != NO_FLOOR)
        floor = bounds->started_at ? MIN(floor, group->since_floor) : group->since_floor;
    if (group->wanted_floor != NO_FLOOR)
        floor = MIN(floor, group->wanted_floor);
    return MAX(MAX(floor, group->polled.first), 1);
}

int64_t visit_estimate(const Listing *listing, const GroupState *group)
{
    g_autoptr(Ranges) unasked =
        ranges_gaps(group->coverage->asked, likely_bottom(listing, group), group->polled.last);
    return ranges_count(unasked);
}

static void place_floor(Visit *visit)
{
    const Listing *listing = visit->listing;
    const GroupState *group = visit->group;
    Coverage *coverage = visit->coverage;
    if (!coverage->bounds.started_at) {
        int64_t date = listing->survey->date;
        numbers_start(coverage, group->is_uncapped ? 0 : listing->newest,
                      date ? date : listing->moment.now);
        listing->survey->task->has_progressed = true;
    }
    if (group->since_floor != NO_FLOOR) {
        numbers_move_floor(coverage, group->since_floor);
        coverage->bounds.since = group->since;
        coverage->bounds.is_estimated = group->is_estimated;
    }
    if (group->wanted_floor != NO_FLOOR && group->wanted_floor < coverage->bounds.floor)
        numbers_move_floor(coverage, group->wanted_floor);
}

static void trust(Visit *visit)
{
    visit->state = VISIT_TRUSTED;
    place_floor(visit);
    numbers_confirm(visit->coverage);
}

static void begin_numbering(Visit *visit, bool forgets)
{
    visit->numbering++;
    visit->fresh_above = G_MAXINT64;
    g_array_set_size(visit->requested, 0);
    visit->chunk_size = OPENING_SIZE;
    if (forgets)
        intake_forget_numbers(visit->listing->intake, visit->group->name);
}

static void restart(Visit *visit, bool all_expired)
{
    numbers_restart(visit->coverage, all_expired);
    begin_numbering(visit, !all_expired);
    trust(visit);
}

static void report_renumbering(Visit *visit)
{
    const Task *task = visit->listing->survey->task;
    visit->coverage->bounds.renumbered_at = visit->listing->moment.now;
    if (!visit->has_warned)
        job_warn(task->job, task->server->name,
                 _("%s has been renumbered, and is listed anew; its read marks hold"),
                 visit->group->name);
    visit->has_warned = true;
}

static Range marks_of(const Coverage *coverage)
{
    return (Range){coverage->bounds.low, coverage->bounds.high};
}

/* The marks alone may settle the matter, so that the rows behind them can be taken. */
static void take_marks(RowsRequest *request, const NntpGroup *marks)
{
    Chunk *chunk = (Chunk *)request;
    Visit *visit = chunk->visit;
    Coverage *coverage = visit->coverage;
    Range before = marks_of(coverage);
    numbers_take_marks(coverage, marks->low, marks->high);
    Range now = marks_of(coverage);
    if (numbers_take_count(coverage, marks))
        visit->has_asked_for_holes = false;
    g_clear_pointer(&coverage->refusal, g_free);
    coverage->bounds.is_gone = false;

    const Anchor *newest = numbers_find_anchor(coverage, (Range){0, G_MAXINT64});
    bool is_empty = marks->high < MAX(marks->low, 1);
    bool has_fallen = now.first < before.first || now.last < before.last;
    if (!coverage->bounds.started_at || is_empty || (!newest && !has_fallen))
        trust(visit);
    else if (!numbers_find_anchor(coverage, now))
        restart(visit, newest && newest->number < now.first);
    if (visit->state == VISIT_TRUSTED)
        chunk->anchor = (Anchor){0};
    chunk->numbering = visit->numbering;
}

/* All that was asked for above an anchor is asked for with it, as nothing vouches for that. */
static Chunk *check_new(Visit *visit, const Anchor *anchor, int64_t high)
{
    const Ranges *asked = visit->coverage->asked;
    int64_t last = asked->len ? MIN(ranges_at(asked, asked->len - 1).last, high) : 0;
    Chunk *chunk = chunk_new(visit, (Range){anchor->number, MAX(last, anchor->number)});
    chunk->anchor = *anchor;
    chunk->is_check = true;
    return chunk;
}

void visit_open(Visit *visit, Pipeline *pipeline)
{
    Range polled = visit->group->polled;
    const Anchor *anchor = numbers_find_anchor(visit->coverage, polled);
    Chunk *chunk;
    if (anchor && polled.last - anchor->number > OPENING_SIZE) {
        chunk = check_new(visit, anchor, polled.last);
    } else {
        int64_t first =
            MAX(likely_bottom(visit->listing, visit->group), polled.last - OPENING_SIZE + 1);
        chunk = chunk_new(visit, (Range){anchor ? anchor->number : first, polled.last});
        chunk->request.is_open_ended = chunk->is_check = true;
        chunk->anchor = anchor ? *anchor : (Anchor){0};
    }
    chunk->request.selected = take_marks;
    chunk_send(chunk, pipeline);
    if (anchor)
        visit_ask_for_holes(visit, pipeline);
}

static void weigh_anchor(Chunk *chunk, Anchor row)
{
    Visit *visit = chunk->visit;
    visit->has_seen_rows = true;
    if (!chunk->anchor.number || row.number != chunk->anchor.number)
        return;
    if (row.id_hash == chunk->anchor.id_hash) {
        numbers_drop_anchors_above(visit->coverage, row.number);
        trust(visit);
    } else {
        restart(visit, false);
        report_renumbering(visit);
    }
}

bool visit_weigh_row(Chunk *chunk, Anchor row)
{
    Visit *visit = chunk->visit;
    if (visit->state == VISIT_CHECKING)
        weigh_anchor(chunk, row);
    if (visit->state != VISIT_TRUSTED || chunk->numbering != visit->numbering)
        return false;

    const Anchor *landmark = numbers_find_landmark(visit->coverage, row.id_hash);
    if (!landmark)
        return true;
    if (landmark->number != row.number)
        report_renumbering(visit);
    numbers_follow_landmark(visit->coverage, landmark, row.number);
    begin_numbering(visit, true);
    place_floor(visit);
    return false;
}

/* A server that shows no row at all has more likely lost its overview than its articles. That can
 * only make holes, so the anchors are kept for when it has recovered. */
void visit_check_further(Visit *visit, Pipeline *pipeline)
{
    Range marks = marks_of(visit->coverage);
    const Anchor *anchor = numbers_find_anchor(
        visit->coverage, (Range){marks.first, MIN(marks.last, visit->untried_below - 1)});
    visit->has_asked_for_holes = false;
    if (anchor) {
        chunk_send(check_new(visit, anchor, marks.last), pipeline);
    } else if (visit->has_seen_rows) {
        restart(visit, false);
    } else if (visit->has_probed) {
        trust(visit);
    } else {
        Chunk *probe = chunk_new(visit, (Range){marks.first, marks.first + PROBE_SIZE - 1});
        probe->is_check = visit->has_probed = true;
        chunk_send(probe, pipeline);
    }
}
