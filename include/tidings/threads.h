/* Lists of threads, and the tree of each. A thread is named by any one of its members, so a name
 * stays good when threads merge. */
#pragma once

#include "tidings/articles.h"

typedef enum {
    ORDER_ACTIVITY, /* Latest article first. */
    ORDER_DATE,     /* Latest start first. */
    ORDER_SCORE,    /* Highest first. */
    ORDER_SUBJECT,
    ORDER_AUTHOR,
} ThreadOrder;

/* The articles that a list was made of: a bit for each ID. Start with g_byte_array_new(). */
typedef GByteArray MatchSet;

/* Which articles a view is about. */
typedef struct {
    const char *group;  /* Or NULL for all. */
    const Query *query; /* Or NULL for all. */
    bool with_read;
    bool with_hidden;
    /* If given, store_load_thread() takes these for the query's matches, and so is quick however
     * slow the query is. */
    const MatchSet *matches;
} Scope;

typedef struct {
    ThreadOrder order;
    bool unthreaded; /* List single articles instead. */
    guint limit;     /* The first so many; 0 for all. */
    /* Look only among the articles listed last, which is quick for any query: a first screen to
     * show while the full list is made. */
    bool recent_only;
    MatchSet *matches; /* If given, and the scope has a query, it gets the matches in the list. */
} ListOptions;

typedef struct {
    ArticleId id; /* Equal for one thread in two lists, unless it has merged since. */
    bool guessed; /* Probably continues the entry above, going by subject and date alone. */
} ListEntry;

/* An array of ListEntry: the threads that have an article in scope. For a group without a query,
 * threaded and by activity, the time goes by the limit alone. Any other list may take long in a
 * large store, and belongs on a thread of its own. */
GArray *store_list_threads(Store *store, const Scope *scope, const ListOptions *options,
                           GError **error);

/* The ID that lists now use for the article's thread. */
ArticleId store_thread_of(Store *store, ArticleId article);

/* How many articles, missing ones too, have that ID of a thread; it counts no further than `limit`.
 */
int64_t store_thread_size(Store *store, ArticleId thread, int64_t limit);

/* Summed over a thread's groups. Quick for any size, so they can tell whether a tree is out of
 * date. */
typedef struct {
    int64_t listed, unread;
} ThreadCounts;

ThreadCounts store_thread_counts(Store *store, ArticleId thread);

/* What the article answers, listed or not; 0 if nothing. */
ArticleId store_parent_of(Store *store, ArticleId article);

enum { NO_PARENT = -1 };

typedef struct {
    ArticleId id;
    int parent; /* An index into the same array, or NO_PARENT. */
    int depth;
    bool in_scope; /* Never for a missing article. */
    ArticleStatus status;
} ThreadNode;

/* An array of ThreadNode: the whole thread across groups and servers, parents before children and
 * siblings by date, whatever the order of arrival. Loops are cut. Missing articles appear where
 * they have a listed descendant. Conflicting References can leave several roots. */
GArray *store_load_thread(Store *store, ArticleId member, const Scope *scope, GError **error);
