/* When a fetch or a listing gets a second connection, and how that one uses the link. */
#pragma once

#include "sync/engine.h"

/* For a connected task with about so many articles to fetch. */
bool sharing_pays(const Task *task, int64_t articles);

/* Only small ones are shared, as those that are slow in coming are asked for a second time. */
bool sharing_suits(const Wanted *wanted);

/* For a group with so many numbers left to list. */
bool sharing_suits_backlog(int64_t numbers);

/* A server deflates more slowly than a fast link carries. So the second connection takes up the
 * link's slack uncompressed, for as long as it gets enough. Zeroed, there is none to take up. */
typedef struct {
    const Nntp *nntp;
    int64_t since;
    NntpTraffic earlier;
} Slack;

Slack slack_begin(const Task *task, const Nntp *nntp);

/* Of a first connection: it is compressed, and so quick that the link may not be its limit. */
bool slack_is_likely(const Slack *slack);

/* Whether the second has got enough so far. */
bool slack_is_ample(const Slack *slack);

/* True once, when the connection should be compressed after all, or be given up. */
bool slack_runs_out(Slack *slack);

/* The most requests to have in flight, after so many answers. */
guint slack_window(const Slack *slack, guint answered);
