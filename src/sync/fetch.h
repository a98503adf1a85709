/* The tasks that fetch. Their job's data is its Wishes. */
#pragma once

#include "sync/engine.h"

extern const TaskKind FETCH_IN_BULK, FETCH_TO_OPEN, FETCH_AHEAD;
