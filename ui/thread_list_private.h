/* Between the parts of the thread list. */
#pragma once

#include "thread_list.h"

/* One key loads no more threads than this in looking for a row. */
enum { LONGEST_LOOK = 100 };

static inline bool thread_list_has_entry(const ThreadList *list, int entry)
{
    return entry >= 0 && entry < (int)list->entries->len;
}

static inline ArticleId thread_list_entry_id(const ThreadList *list, int entry)
{
    return g_array_index(list->entries, ListEntry, entry).id;
}

/* Raises the limit, unless the list is complete. */
void thread_list_extend(ThreadList *list, bool all_the_way);

/* Raises it now, as far as a frame has time for. */
void thread_list_look_further(ThreadList *list);

/* After a change in the store. Large trees stay, and are loaded again behind the screen. */
void thread_list_drop_trees(ThreadList *list);

/* Frees the worker for something else. The tree that it was on will be asked for again. */
void thread_list_stop_loading(ThreadList *list);

/* Drops them all for a new selection; only that of `spared` may stay until it is replaced. */
void thread_list_forget_trees(ThreadList *list, ArticleId spared);

/* For a new order: the large trees that are current stay, with their rows chosen again. */
void thread_list_renew_trees(ThreadList *list);

/* Keeps the number of loaded trees in bounds. */
void thread_list_trim(ThreadList *list);

/* Whether thread_list_tree() may be called for it now. With `is_to_be_fresh`, a kept tree that may
 * lack something to read is loaded again first. */
bool thread_list_reaches(ThreadList *list, ArticleId thread, Reach reach, bool is_to_be_fresh);

/* Chooses the tree's rows again, after thread_list_keep(). */
void thread_list_replant(ThreadList *list, int entry);

/* After any change of entries or trees. `final` says that the list asked for has arrived. */
void thread_list_place_cursor(ThreadList *list, bool final);
