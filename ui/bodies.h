/* For actions that need whole articles: fetches those that are lacking, and then goes on. */
#pragma once

#include "reader.h"

typedef struct {
    /* `articles` is an array of ArticleId, of which some may have turned out to be unavailable. */
    void (*then)(Reader *reader, GArray *articles, void *data);
    void *data;
    GDestroyNotify free; /* For `data`; may be NULL. */
} WithBodies;

/* Calls back at once if all are here. Otherwise *slot holds the request meanwhile, and there is no
 * call if the fetch fails or is cancelled. */
void bodies_ensure(Reader *reader, Bodies **slot, GArray *articles, WithBodies work);
void bodies_cancel(Reader *reader, Bodies **slot);
