/* What the store has observed, boiled down for a title or a row. */
#pragma once

#include "tidings/coverage.h"

/* Summed over the servers. */
typedef struct {
    int64_t missed, older;
    bool refused;
} Observed;

Observed observe_group(Store *store, const char *group);
