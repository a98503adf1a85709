#include "sync/sharing.h"

enum {
    SHARED_ARTICLES = 2000,
    SHARED_SIZE = 64 * 1024,
    SHARED_NUMBERS = 30000,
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

static bool may_stay_plain(const Task *task)
{
    return task->server->endpoint.compress == NNTP_COMPRESS_AUTO;
}

Slack slack_begin(const Task *task, const Nntp *nntp)
{
    return (Slack){may_stay_plain(task) ? nntp : NULL, nntp_traffic(nntp)};
}

bool slack_is_possible(const Task *task)
{
    return may_stay_plain(task) && nntp_traffic(task->nntp).is_compressed;
}

/* Only time spent waiting counts, or a busy processor would pass for a slow link. */
bool slack_runs_out(Slack *slack)
{
    if (!slack->nntp)
        return false;
    NntpTraffic now = nntp_traffic(slack->nntp);
    int64_t waited = now.waited - slack->earlier.waited;
    if (waited < SLACK_TRIAL ||
        now.bytes - slack->earlier.bytes >= waited * SLACK_BYTES_PER_SECOND / G_TIME_SPAN_SECOND)
        return false;
    slack->nntp = NULL;
    return true;
}

guint slack_window(const Slack *slack, guint answered)
{
    return slack->nntp ? SLACK_WINDOW + answered : G_MAXUINT;
}
