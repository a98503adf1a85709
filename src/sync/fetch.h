/* The tasks that fetch. Their job's data is its Wishes. */
#pragma once

#include "sync/engine.h"

extern const TaskKind FETCH_IN_BULK, FETCH_TO_OPEN, FETCH_AHEAD;

/* From a connected task of the job, which is to fetch about so many articles: starts a second
 * connection on them, if that pays. While the task is still listing, it takes those stored by then.
 */
void fetch_share(const Task *task, int64_t articles);
void fetch_end_sharing(const Task *task);
