/* A visit's chunks: what is asked for next, and what each reply accounts for. */
#include "sync/visit.h"

enum { CHUNK_ROWS = 1000, CHUNKS_IN_FLIGHT = 12, MAX_GROWTH = 8, BATCH_ROWS = OPENING_SIZE + 1 };

static const double MAX_CHUNK_SIZE = 1e17;

/* leafnode shows this in a group that it does not fetch yet, and later skips the next number. */
static const char PLACEHOLDER[] = "<leafnode:placeholder:";

Visit *visit_new(Listing *listing, GroupState *group)
{
    const Bounds *bounds = &group->coverage->bounds;
    Visit *visit = g_new(Visit, 1);
    *visit = (Visit){
        .listing = listing,
        .group = group,
        .coverage = group->coverage,
        .requested = ranges_new(),
        .chunk_size = group->coverage->landmarks->len ? OPENING_SIZE : CHUNK_ROWS,
        .left = visit_estimate(listing, group),
        .fresh_above = bounds->started_at ? bounds->high : G_MAXINT64,
        .untried_below = G_MAXINT64,
    };
    listing->left += visit->left;
    return visit;
}

/* Marks that were taken without a check must not be saved: the next visit would not be due. */
static void save(Visit *visit)
{
    if (visit->state != VISIT_CHECKING)
        intake_save_coverage(visit->listing->intake, visit->group);
    visit->unsaved_rows = 0;
}

void visit_free(Visit *visit)
{
    if (visit->state == VISIT_TRUSTED)
        save(visit);
    g_array_unref(visit->requested);
    g_free(visit);
}

static void hand_over_rows(Chunk *chunk)
{
    Visit *visit = chunk->visit;
    visit->unsaved_rows += chunk->rows->len;
    survey_note_listed(visit->listing->survey, chunk->rows);
    intake_add_rows(visit->listing->intake, visit->group->name, chunk->rows);
    chunk->rows = rows_new();
}

static void note_fresh(GroupState *group, int64_t id_hash)
{
    if (!group->fresh)
        group->fresh = g_array_new(FALSE, FALSE, sizeof(int64_t));
    g_array_append_val(group->fresh, id_hash);
}

static void take_row(RowsRequest *request, Overview *overview)
{
    Chunk *chunk = (Chunk *)request;
    Visit *visit = chunk->visit;
    Coverage *coverage = visit->coverage;
    g_autofree Overview *owned = overview;
    Anchor row = {overview->number, numbers_hash_id(overview->id)};
    if (row.number < request->range.first)
        return;
    if (!visit_weigh_row(chunk, row)) {
        chunk->is_spoiled = true;
        return;
    }
    if (row.number < coverage->bounds.floor)
        return;
    if (g_str_has_prefix(overview->id, PLACEHOLDER) && row.number == coverage->bounds.high)
        coverage->bounds.answerable = row.number + 2;

    bool is_hole = numbers_is_hole(coverage, row.number);
    if (row.number <= coverage->bounds.high) {
        ranges_add(chunk->present, row.number, row.number);
        g_array_append_val(chunk->anchors, row);
        if (is_hole || row.number > visit->fresh_above)
            note_fresh(visit->group, row.id_hash);
    }
    if (row.number == chunk->anchor.number && !is_hole &&
        ranges_contain(coverage->asked, row.number))
        return;
    g_ptr_array_add(chunk->rows, g_steal_pointer(&owned));
    if (chunk->rows->len >= BATCH_ROWS)
        hand_over_rows(chunk);
}

/* Numbers can be sparse, so a chunk is as wide as should give the wanted number of rows. While
 * landmarks are sought, that is few enough to be held back until the floor is known. */
static void adapt_chunk_size(Visit *visit, const Chunk *chunk)
{
    double target = visit->coverage->landmarks->len ? OPENING_SIZE : CHUNK_ROWS;
    double growth = MIN(target / MAX(chunk->anchors->len, 1), MAX_GROWTH);
    double size = (double)range_size(chunk->request.answered) * growth;
    visit->chunk_size = (int64_t)CLAMP(size, target, MAX_CHUNK_SIZE);
}

static void account(Chunk *chunk)
{
    Visit *visit = chunk->visit;
    Listing *listing = visit->listing;
    Coverage *coverage = visit->coverage;
    int64_t before = coverage_count_outstanding(coverage);
    numbers_account(coverage, chunk->request.answered, chunk->present, listing->moment);
    int64_t left = coverage_count_outstanding(coverage);
    for (guint i = 0; i < chunk->anchors->len; i++)
        numbers_add_anchor(coverage, g_array_index(chunk->anchors, Anchor, i));

    if (left < before) {
        listing->survey->task->has_progressed = true;
        adapt_chunk_size(visit, chunk);
    }
    listing->done += before - left;
    listing->left += left - visit->left;
    visit->left = left;
    intake_expect(listing->intake, listing->done, listing->left);
    hand_over_rows(chunk);
    /* Saving costs as much as there are holes, so with many it is done less often. */
    if (left && visit->unsaved_rows >= coverage->holes->len)
        save(visit);
}

static void fail_visit(Visit *visit, const RowsRequest *request)
{
    GroupState *group = visit->group;
    if (visit->state == VISIT_CHECKING && group->saved) {
        gsize size;
        const void *saved = g_bytes_get_data(group->saved, &size);
        coverage_free(group->coverage);
        visit->coverage = group->coverage = coverage_unpack(saved, size);
    }
    group_refuse(group, request->refusal, request->is_group_refused);
    visit->state = VISIT_OVER;
    save(visit);
}

static void conclude_chunk(Chunk *chunk)
{
    Visit *visit = chunk->visit;
    const RowsRequest *request = &chunk->request;
    bool is_current = chunk->numbering == visit->numbering;
    if (is_current)
        ranges_remove(visit->requested, request->range.first, request->range.last);
    /* What a borrowed connection does not bring whole is left for the task's own. */
    if (pipeline_is_borrowed(request->pipeline) && (request->is_cut || request->refusal)) {
        if (request->refusal)
            pipeline_fail(request->pipeline, request->refusal);
        return;
    }
    if (visit->state == VISIT_TRUSTED && is_current && !chunk->is_spoiled)
        account(chunk);

    if (request->is_cut) {
        if (request->was_reached)
            g_hash_table_add(visit->listing->suspects, g_strdup(visit->group->name));
        return;
    }
    if (request->refusal && visit->state != VISIT_OVER)
        fail_visit(visit, request);
    if (visit->state == VISIT_CHECKING && chunk->is_check) {
        if (chunk->anchor.number)
            visit->untried_below = chunk->anchor.number;
        visit_check_further(visit, request->pipeline);
    } else if (visit->state == VISIT_TRUSTED && is_current && chunk->anchor.number) {
        /* The rest of a check cannot be left to what is outstanding: it counts as asked for. */
        int64_t first = chunk->is_spoiled ? request->range.first : request->answered.last + 1;
        numbers_reopen(visit->coverage, (Range){first, request->range.last});
    }
    visit_advance(visit, request->pipeline);
}

static void end_chunk(RowsRequest *request)
{
    Chunk *chunk = (Chunk *)request;
    chunk->visit->in_flight--;
    conclude_chunk(chunk);
    g_array_unref(chunk->present);
    g_array_unref(chunk->anchors);
    g_ptr_array_unref(chunk->rows);
    g_free(chunk);
}

Chunk *chunk_new(Visit *visit, Range range)
{
    Chunk *chunk = g_new(Chunk, 1);
    *chunk = (Chunk){
        .request = {.group = visit->group->name, .range = range, .row = take_row, .end = end_chunk},
        .visit = visit,
        .numbering = visit->numbering,
        .present = ranges_new(),
        .anchors = g_array_new(FALSE, FALSE, sizeof(Anchor)),
        .rows = rows_new(),
    };
    return chunk;
}

void chunk_send(Chunk *chunk, Pipeline *pipeline)
{
    Visit *visit = chunk->visit;
    visit->in_flight++;
    ranges_add(visit->requested, chunk->request.range.first, chunk->request.range.last);
    rows_request(pipeline, &chunk->request);
}

void visit_ask_for_holes(Visit *visit, Pipeline *pipeline)
{
    visit->has_asked_for_holes = true;
    g_autoptr(GArray) due = numbers_due_holes(visit->coverage, visit->listing->moment);
    for (guint i = 0; i < due->len; i++) {
        Range range = g_array_index(due, Range, i);
        g_autoptr(Ranges) unrequested = ranges_gaps(visit->requested, range.first, range.last);
        for (guint j = 0; j < unrequested->len; j++)
            chunk_send(chunk_new(visit, ranges_at(unrequested, j)), pipeline);
    }
}

/* The newest numbers that are outstanding and not in flight; an empty range if there are none. */
static Range next_range(const Visit *visit)
{
    g_autoptr(Ranges) open = coverage_outstanding(visit->coverage);
    for (guint i = 0; i < visit->requested->len; i++)
        ranges_remove(open, ranges_at(visit->requested, i).first,
                      ranges_at(visit->requested, i).last);
    if (!open->len)
        return (Range){0, -1};
    Range newest = ranges_at(open, open->len - 1);
    bool is_by_head = remote_style(visit->listing->survey->task->remote) == STYLE_HEAD;
    int64_t size = is_by_head ? OPENING_SIZE : visit->chunk_size;
    return (Range){MAX(newest.first, newest.last - size + 1), newest.last};
}

bool visit_has_asked_all(const Visit *visit)
{
    return visit->state != VISIT_TRUSTED ||
           (!visit->coverage->bounds.is_filling && !range_size(next_range(visit)));
}

static void settle(Visit *visit)
{
    const Listing *listing = visit->listing;
    const GroupState *group = visit->group;
    const Task *task = listing->survey->task;
    int64_t missed = numbers_settle(visit->coverage, group->completed_at, listing->moment.now);
    visit->coverage->bounds.polled_low = group->polled.first;
    visit->state = VISIT_OVER;
    save(visit);
    if (!missed)
        return;
    job_count(task->job, (SyncTotals){.missed = missed});
    job_warn(task->job, task->server->name,
             ngettext("%s: missed %lld article, which expired before it could be listed",
                      "%s: missed %lld articles, which expired before they could be listed",
                      missed),
             group->name, (long long)missed);
}

void visit_advance(Visit *visit, Pipeline *pipeline)
{
    const Listing *listing = visit->listing;
    if (visit->state != VISIT_TRUSTED)
        return;
    if (!visit->has_asked_for_holes)
        visit_ask_for_holes(visit, pipeline);
    if (!visit->in_flight && !coverage_count_outstanding(visit->coverage) &&
        !numbers_fill(visit->coverage, listing->newest)) {
        settle(visit);
        return;
    }
    while (listing->takes_backlog && visit->in_flight < CHUNKS_IN_FLIGHT + visit->extra_window) {
        Range range = next_range(visit);
        if (!range_size(range))
            break;
        chunk_send(chunk_new(visit, range), pipeline);
    }
}
