/* The steps that the user can take back. */
#pragma once

#include "reader.h"

/* It also sees to it that the view follows. */
typedef bool (*Undo)(Reader *reader, void *data, GError **error);

GPtrArray *undo_stack_new(void);

/* `what` is the message that announced the step. */
void undo_push(Reader *reader, const char *what, Undo undo, void *data, GDestroyNotify free);

/* For a step whose outcome is known only later; NULL drops it. False if it is gone by then. */
bool undo_revise(Reader *reader, const void *data, const char *what);

/* Says what the last step was, and how to undo it. */
void undo_announce(Reader *reader);
