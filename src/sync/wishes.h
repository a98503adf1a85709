/* The bodies that a job wants. Each server's task fetches those that it listed; this is what they
 * share, so that none fetches what another has asked for, and none waits long for another. */
#pragma once

#include "sync/engine.h"

typedef enum {
    WISH_ASKED,   /* The user's choice. */
    WISH_BY_RULE, /* Each server works out its own list, from what its poll stores. */
    WISH_OPEN,    /* One article, to be shown as soon as it is here. */
    WISH_AHEAD,   /* For the shelf, not the store. */
} WishKind;

typedef struct {
    WishKind kind;
    GPtrArray *queries; /* Either these or the next are filled in before the job starts. */
    GArray *articles;

    GMutex lock;
    GCond changed;
    bool is_listed;
    GHashTable *unsettled; /* The set of those that are neither fetched nor unavailable. */
    GHashTable *fetched;   /* And of those that this job has stored. */
    int64_t total;         /* How many it has had. */
    GHashTable *claims;    /* Article -> the Task that is waiting for it. */
    int64_t active_at;     /* When a claim was last made or released. */
    GPtrArray *excuses;    /* Errors that count only if no other server makes up for them. */
    int orphans;
    bool is_shown, was_refused;
} Wishes;

/* `wishes` starts a block from g_malloc(), which the job takes over as its data. */
Job *wishes_new_job(Sync *sync, Wishes *wishes, WishKind kind);

/* The articles for the task to go through. Unref it. */
GArray *wishes_list(Task *task, GError **error);

/* For a task that helps another: the unsettled ones of all servers, in the order in which they were
 * stored. While the poll is still listing, those whose scores the rest cannot change. Unref it. */
GArray *wishes_list_to_share(Task *task, GError **error);

/* If the job has had more than `*known` articles by now, puts its unsettled ones in `articles`. */
bool wishes_list_anew(Wishes *wishes, GArray *articles, int64_t *known);

/* False if another task has it, unless `by_force`. */
bool wishes_claim(Task *task, ArticleId article, bool by_force);
void wishes_release(Job *job, const Task *task, ArticleId article);

/* Until no other task has a claim on any of these, or nothing has moved for a moment. */
bool wishes_await(Task *task, const GArray *articles, GError **error);

/* For an article that the task's server need not or cannot be asked for. */
void wishes_pass_over(Task *task, ArticleId article);

/* Returns whether it was unsettled. */
bool wishes_settle(Wishes *wishes, ArticleId article, bool is_fetched);
bool wishes_is_settled(Wishes *wishes, ArticleId article);
int64_t wishes_count_unsettled(Wishes *wishes);
SyncEvent wishes_progress(Wishes *wishes);

/* With the article 0, the error excuses them all. */
void wishes_excuse(Task *task, ArticleId article, const GError *error);

/* For WISH_OPEN: posts SYNC_ARTICLE, the first time only. */
void wishes_show(Job *job, ArticleId article, GBytes *bytes);
