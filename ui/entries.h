/* Making a list of threads afresh while those that the user has visited stay where they were. */
#pragma once

#include "tree.h"

/* Owns all that it holds, so that any thread may work on it. */
typedef struct {
    char *group;
    Query *query;
    bool with_read, with_hidden;
    bool is_one_thread;  /* By its query, which is then quick enough to need no `matches`. */
    ListOptions options; /* Its `matches` are not used. */
    MatchSet *matches;   /* Of the query, at the last listing. Replaced, never changed. */
} Selection;

void selection_copy(Selection *to, const Selection *from);
void selection_clear(Selection *selection);
Scope selection_scope(const Selection *selection);

/* Whether the time that a list takes goes by its limit alone. */
bool selection_is_quick(const Selection *selection);

/* Whether at least its first rows take a time that does not grow with the store. */
bool selection_starts_quickly(const Selection *selection);

/* The ID under which a list has the article: its thread's, or its own. */
ArticleId selection_entry_id(const Selection *selection, Store *store, ArticleId article);

/* An array of ListEntry, as the store gives it. The selection gets the new matches. */
GArray *selection_list(Selection *selection, Store *store, GError **error);

/* The same, but each entry of `earlier` that is `visited` is in it, selected or not, above
 * the same neighbour as before. *complete says whether the limit left nothing out. */
GArray *entries_list(Store *store, Selection *selection, const GArray *earlier, IdSet *visited,
                     bool *complete, GError **error);

/* -1 if it is not there. */
int entries_find(const GArray *entries, ArticleId id);
