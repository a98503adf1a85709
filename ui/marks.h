/* Changing marks so that it can be undone, and off the screen's thread where there are many. */
#pragma once

#include "reader.h"
#include "tidings/marks.h"

/* `articles` is an array of ArticleId. With `announce`, a message says what was done. */
void marks_set(Reader *reader, GArray *articles, Mark mark, bool value, bool announce);

/* Marks those that the mark can apply to: the unread as read, those without a body as wanted, or
 * all as starred. If all of them are wanted or starred already, it takes that off. */
void marks_choose(Reader *reader, GArray *articles, Mark mark, bool announce);

/* Marks all that is in scope as read. `name` is for the message. */
void marks_catch_up(Reader *reader, const Scope *scope, const char *name);
