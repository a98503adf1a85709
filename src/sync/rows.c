#include "sync/rows.h"

#include <inttypes.h>

#include "sync/numbers.h"

enum { MAX_HEADS = 500, MAX_GUESSED_HEADS = 20 };

static void send_request(RowsRequest *request);

static void drop_step(void *data)
{
    RowsRequest *request = data;
    if (--request->steps > 0)
        return;
    g_clear_pointer(&request->heads, g_array_unref);
    g_clear_pointer(&request->shown, g_array_unref);
    G_GNUC_UNUSED g_autoptr(GError) refusal = request->refusal;
    request->end(request);
}

static void expect(RowsRequest *request, ReadStep read)
{
    request->steps++;
    pipeline_expect(request->pipeline, read, request, drop_step);
}

static void select_group(RowsRequest *request, bool anew)
{
    if (anew || g_strcmp0(request->pipeline->selected, request->group) != 0)
        pipeline_select(request->pipeline, request->group);
}

/* After a failed GROUP the former group is still selected, so its rows must not be taken. */
static bool is_selected(RowsRequest *request)
{
    const Pipeline *pipeline = request->pipeline;
    bool is_first = !request->was_reached;
    request->was_reached = true;
    if (pipeline->group_refusal && !request->refusal) {
        request->refusal = g_error_copy(pipeline->group_refusal);
        request->is_group_refused = true;
    }
    if (!pipeline->group_refusal && is_first && request->selected)
        request->selected(request, &pipeline->marks);
    return !pipeline->group_refusal;
}

static bool read_nothing(Pipeline *pipeline, void *data, GError **error)
{
    (void)pipeline, (void)error;
    RowsRequest *request = data;
    is_selected(request);
    request->is_cut = false;
    return true;
}

static bool read_heads(Pipeline *pipeline, void *data, GError **error)
{
    RowsRequest *request = data;
    is_selected(request);
    for (guint i = 0; i < request->heads->len; i++) {
        Range range = ranges_at(request->heads, i);
        for (int64_t number = range.first; number <= range.last; number++) {
            g_autofree Overview *overview = NULL;
            g_autoptr(GError) refusal = NULL;
            if (!pipeline_read_head(pipeline, &overview, &refusal, error))
                return false;
            /* A bad row whose head is refused simply stays a hole. */
            if (request->style == STYLE_HEAD && !request->refusal)
                request->refusal = g_steal_pointer(&refusal);
            if (request->refusal)
                continue;
            request->answered.last = MAX(request->answered.last, number);
            if (overview) {
                overview->number = number;
                request->row(request, g_steal_pointer(&overview));
            }
        }
    }
    request->is_cut = false;
    return true;
}

static void send_heads(RowsRequest *request)
{
    for (guint i = 0; i < request->heads->len; i++) {
        Range range = ranges_at(request->heads, i);
        for (int64_t number = range.first; number <= range.last; number++)
            pipeline_send(request->pipeline, "HEAD %" PRId64, number);
    }
    expect(request, read_heads);
}

static bool is_asked_for(const RowsRequest *request, int64_t number)
{
    return number >= request->range.first &&
           (number <= request->range.last || request->is_open_ended);
}

static void take_line(char *line, gsize length, void *data)
{
    RowsRequest *request = data;
    int64_t number = 0;
    Overview *overview = line ? overview_parse_row(line, length, request->charset, &number) : NULL;
    if (overview)
        number = overview->number;
    if (is_asked_for(request, number)) {
        request->answered.last = MAX(request->answered.last, number);
        ranges_add(overview ? request->shown : request->heads, number, number);
    } else if (!overview) {
        request->has_bad_rows = true;
    }
    if (overview)
        request->row(request, overview);
}

static void repair_bad_rows(RowsRequest *request)
{
    if (request->has_bad_rows) {
        g_autoptr(Ranges) absent =
            ranges_gaps(request->shown, request->answered.first, request->answered.last);
        for (guint i = 0; ranges_count(absent) <= MAX_GUESSED_HEADS && i < absent->len; i++)
            ranges_add(request->heads, ranges_at(absent, i).first, ranges_at(absent, i).last);
    }
    request->is_cut = request->heads->len > 0;
    if (request->heads->len) {
        select_group(request, false);
        send_heads(request);
    }
}

static void fall_back(RowsRequest *request, int code)
{
    request->style++;
    Remote *remote = request->pipeline->task->remote;
    if (code == NNTP_UNKNOWN_COMMAND && remote_style(remote) < request->style)
        remote_set_style(remote, request->style);
    select_group(request, false);
    send_request(request);
}

static bool read_overview(Pipeline *pipeline, void *data, GError **error)
{
    RowsRequest *request = data;
    bool is_usable = is_selected(request);
    NntpReply reply;
    if (!pipeline_reply(pipeline, &reply, error))
        return false;
    if (is_usable && !pipeline_is_borrowed(pipeline) &&
        (nntp_code_is_unsupported(reply.code) || reply.code == NNTP_DENIED)) {
        fall_back(request, reply.code);
        return true;
    }
    bool has_rows = reply.code == NNTP_OVERVIEW_FOLLOWS;
    if (!is_usable || (!has_rows && !nntp_code_is_missing(reply.code))) {
        if (is_usable)
            nntp_fail_reply(&reply, &request->refusal);
        request->is_cut = false;
        return true;
    }
    request->charset = charset_for_group(request->group);
    if (has_rows && !pipeline_each_line(pipeline, take_line, request, error))
        return false;
    int64_t last = request->is_open_ended ? pipeline->marks.high : request->range.last;
    request->answered.last = MAX(request->answered.last, last);
    repair_bad_rows(request);
    return true;
}

static void send_request(RowsRequest *request)
{
    Range range = request->range;
    if (request->style == STYLE_HEAD) {
        ranges_add(request->heads, range.first, MIN(range.last, range.first + MAX_HEADS - 1));
        send_heads(request);
        return;
    }
    const char *verb = request->style == STYLE_OVER ? "OVER" : "XOVER";
    if (request->is_open_ended)
        pipeline_send(request->pipeline, "%s %" PRId64 "-", verb, range.first);
    else
        pipeline_send(request->pipeline, "%s %" PRId64 "-%" PRId64, verb, range.first, range.last);
    expect(request, read_overview);
}

void rows_request(Pipeline *pipeline, RowsRequest *request)
{
    request->pipeline = pipeline;
    request->answered = (Range){request->range.first, request->range.first - 1};
    request->is_cut = true;
    request->heads = ranges_new();
    request->shown = ranges_new();
    request->style = remote_style(pipeline->task->remote);
    if (nntp_supports(pipeline->nntp, NNTP_FEATURE_OVER) == NNTP_NO)
        request->style = MAX(request->style, STYLE_XOVER);

    select_group(request, request->selected != NULL);
    if (range_size(request->range))
        send_request(request);
    else
        expect(request, read_nothing);
}
