/* Running a listing's backlog. Where the server deflates it more slowly than the link would carry
 * it, a second connection brings a part uncompressed. One thread reads both, in turns. */
#pragma once

#include "sync/visit.h"

/* As pipeline_run(), for visits that have been advanced. */
bool backlog_run(Pipeline *first, const GPtrArray *visits, GError **error);
