/* Where a reply to ARTICLE goes: to the store, or for reading ahead to the shelf. */
#pragma once

#include "sync/wishes.h"

/* Stores the body; or with NULL, that the task's server does not have it. Then it releases the
 * task's claim. The task is NULL for a body from the shelf. */
void bodies_store(Job *job, Task *task, const Wanted *wanted, GBytes *bytes);

/* Makes all that the task has stored survive a power cut. */
bool bodies_make_durable(Task *task, GError **error);

void shelf_put(Sync *sync, ArticleId article, GBytes *bytes);

/* NULL if it is not there. Unref it. */
GBytes *shelf_get(Sync *sync, ArticleId article);

void shelf_keep_only(Sync *sync, const ArticleId *articles, gsize count);
