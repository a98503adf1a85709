/* Finding out what a server has that the store lacks. */
#pragma once

#include "sync/intake.h"
#include "sync/newnews.h"

/* floors.c: works out where `since` and an imported newsrc put each group's floor. */
bool floors_find(Survey *survey, GError **error);

/* strays.c: lists the IDs that only NEWNEWS named (keys to their NewNews), unless they are older
 * or of other groups. A reply that fails becomes the fault of that NewNews. */
bool strays_resolve(Survey *survey, Intake *intake, GHashTable *unknown, GError **error);

/* checkpoints.c */

/* Once all that was listed is stored, moves each pattern's checkpoint to the time that was held,
 * unless a reply has failed. `answers` has a NewNews for each pattern. */
bool checkpoints_advance(Survey *survey, const GPtrArray *answers, int64_t poll, bool is_durable,
                         GError **error);

/* Notes the attempt and its error, and moves nothing. */
void checkpoints_record_failure(Survey *survey, const GError *failure);

/* discovery.c: each takes a survey that has not been run. */

/* By numbers and by NEWNEWS; it moves the checkpoints, and records the attempt. */
bool discover_subscribed(Survey *survey, PollFlags flags, GError **error);

/* By numbers alone, for a survey of one group. A floor other than NO_FLOOR lowers the group's. */
bool discover_group(Survey *survey, int64_t floor, GError **error);
