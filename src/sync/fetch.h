/* The tasks that fetch. Their job's data is its Wishes. */
#pragma once

#include "sync/engine.h"

extern const TaskKind FETCH_IN_BULK, FETCH_TO_OPEN, FETCH_AHEAD;

/* From a connected task, that about so many articles will soon be fetched from its server. */
void fetch_expect(const Task *task, int64_t articles);
