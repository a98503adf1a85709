#include "sync/sharing.h"

enum {
    SHARED_ARTICLES = 2000,
    SHARED_SIZE = 64 * 1024,
    SHARED_NUMBERS = 30000,
    LIKELY_BYTES_PER_SECOND = 1600000,
    SHORTEST_SAMPLE = 140 * G_TIME_SPAN_MILLISECOND,
    SLACK_BYTES_PER_SECOND = 4000000,
    SLACK_TRIAL = 300 * G_TIME_SPAN_MILLISECOND,
    SLACK_WINDOW = 96, /* At first, so that the trial costs a slow link little. */
};

bool sharing_pays(const Task *task, int64_t articles)
{
    return articles >= SHARED_ARTICLES && nntp_is_far(task->nntp);
}

bool sharing_suits(const Wanted *wanted)
{
    return wanted->bytes <= SHARED_SIZE;
}

bool sharing_suits_backlog(int64_t numbers)
{
    return numbers >= SHARED_NUMBERS;
}

Slack slack_begin(const Task *task, const Nntp *nntp)
{
    bool may_choose = task->server->endpoint.compress == NNTP_COMPRESS_AUTO;
    return (Slack){may_choose ? nntp : NULL, g_get_monotonic_time(), nntp_traffic(nntp)};
}

static int64_t time_waited(const Slack *slack)
{
    return nntp_traffic(slack->nntp).waited - slack->earlier.waited;
}

static bool exceeds(const Slack *slack, int64_t bytes_per_second, GTimeSpan time)
{
    return nntp_traffic(slack->nntp).bytes - slack->earlier.bytes >
           time * bytes_per_second / G_TIME_SPAN_SECOND;
}

bool slack_is_likely(const Slack *slack)
{
    GTimeSpan time = MAX(g_get_monotonic_time() - slack->since, SHORTEST_SAMPLE);
    return slack->nntp && slack->earlier.is_compressed &&
           exceeds(slack, LIKELY_BYTES_PER_SECOND, time);
}

/* Only time spent waiting counts, or a busy processor would pass for a slow link. */
bool slack_is_ample(const Slack *slack)
{
    return slack->nntp && exceeds(slack, SLACK_BYTES_PER_SECOND, time_waited(slack));
}

bool slack_runs_out(Slack *slack)
{
    if (!slack->nntp || time_waited(slack) < SLACK_TRIAL || slack_is_ample(slack))
        return false;
    slack->nntp = NULL;
    return true;
}

guint slack_window(const Slack *slack, guint answered)
{
    return slack->nntp ? SLACK_WINDOW + answered : G_MAXUINT;
}
