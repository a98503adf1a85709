/* When a fetch gets a second connection, and how that one uses the link. */
#pragma once

#include "sync/engine.h"

/* For a connected task with about so many articles to fetch. */
bool sharing_pays(const Task *task, int64_t articles);

/* Only small ones are shared, as those that are slow in coming are asked for a second time. */
bool sharing_suits(const Wanted *wanted);

/* A server deflates more slowly than a fast link carries. So the second connection takes up the
 * link's slack uncompressed, for as long as it gets enough. Zeroed, there is none to take up. */
typedef struct {
    int64_t since;
    int64_t bytes; /* That have come. */
} Slack;

Slack slack_begin(const Task *task);

/* True once, when the connection should be compressed after all. */
bool slack_runs_out(Slack *slack);

/* The most requests to have in flight, after so many answers. */
guint slack_window(const Slack *slack, guint answered);
