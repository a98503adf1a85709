/* Changing marks so that it can be undone, and off the screen's thread where there are many. */
#pragma once

#include "reader.h"
#include "tidings/marks.h"

/* `articles` is an array of ArticleId. With `announce`, a message says what was done. */
void marks_set(Reader *reader, GArray *articles, Mark mark, bool value, bool announce);

/* Sets MARK_WANTED or MARK_STARRED, or takes it off if all have it. What is fetched is not wanted.
 */
void marks_toggle(Reader *reader, GArray *articles, Mark mark, bool announce);

/* Marks all that is in scope as read. `name` is for the message. */
void marks_catch_up(Reader *reader, const Scope *scope, const char *name);
