#include "sync/sharing.h"

enum {
    SHARED_ARTICLES = 2000,
    SHARED_SIZE = 64 * 1024,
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

Slack slack_begin(const Task *task)
{
    bool may_choose = task->server->endpoint.compress == NNTP_COMPRESS_AUTO;
    return (Slack){.since = may_choose ? g_get_monotonic_time() : 0};
}

bool slack_runs_out(Slack *slack)
{
    int64_t elapsed = g_get_monotonic_time() - slack->since;
    if (!slack->since || elapsed < SLACK_TRIAL ||
        slack->bytes >= elapsed * SLACK_BYTES_PER_SECOND / G_TIME_SPAN_SECOND)
        return false;
    slack->since = 0;
    return true;
}

guint slack_window(const Slack *slack, guint answered)
{
    return slack->since ? SLACK_WINDOW + answered : G_MAXUINT;
}
