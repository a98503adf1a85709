/* The threads of a group or a search, and the article that is open among them. */
#pragma once

#include "pager.h"
#include "thread_list.h"
#include "tidings/article.h"
#include "tidings/subscriptions.h"

/* A larger one is worked on behind the screen. */
enum { QUICK_ARTICLE_BYTES = 512 * 1024 };

/* The open article. It is always the one under the cursor. */
typedef struct {
    ArticleId id; /* 0 while none is open. */
    GBytes *bytes;
    Article *article; /* NULL until it has arrived. */
    char *problem;    /* Why it will not. */
    JobId job;
    Errand *rendering, *finding_links;
    bool is_stale; /* The page is not yet that of the bytes, the flags and the charset. */
    Pager pager;
    PageFlags flags;
} Reading;

typedef struct {
    View view;
    ThreadList *list;
    Reading reading;
    ArticleId last_seen;
    GHashTable *tags; /* Each with its turn. */
    int tags_given;
    char *charset; /* Forced, or NULL. */

    GroupCounts counts; /* These three are of the group, if there is one. */
    int64_t missed, older;
    bool subscribed;
    SearchGaps gaps;
    char *words;    /* That the query seeks, to be highlighted; or NULL. */
    bool is_search; /* Anything but a whole group. */
    JobId job;      /* That lists the group, or looks up an article. */
    ArticleId looked_up;
    char *problem; /* Why the list is empty or out of date. */

    Errand *errand; /* For whichever action is under way. */
    Bodies *bodies;
} ThreadsView;

/* Either of `group` and `query` may be NULL. */
ThreadsView *threads_view_open(Reader *reader, const char *title, const char *group,
                               const Query *query);

/* The top view, for an action that applies only IN_THREADS. */
ThreadsView *threads_view(const Reader *reader);

/* The group that is open, even under another view, if no subscription covers it; or NULL. */
const char *threads_view_unsubscribed_group(const Reader *reader);

/* Call it after moving the cursor: an open article follows it. */
void threads_view_follow_cursor(ThreadsView *view);

/* Follow it with threads_view_restart(). */
void threads_view_set_query(ThreadsView *view, const Query *query);

/* After changing the selection. With `keep_place`, the cursor stays on its article. */
void threads_view_restart(ThreadsView *view, bool keep_place);

/* The article under the cursor. NULL, with a message, if there is none or it is not listed. */
ArticleInfo *threads_view_article(const ThreadsView *view);

/* What an action is about, as an array of ArticleId: the tagged articles, which it untags, or else
 * the one under the cursor or its folded thread. NULL, with a message, if that is nothing. */
GArray *threads_view_take_targets(ThreadsView *view);

/* reading.c: opens the article under the cursor, or closes it. */
void reading_open(ThreadsView *view);
void reading_close(ThreadsView *view);

/* Shows the article if another process has fetched it meanwhile. */
void reading_reload(ThreadsView *view);

void reading_draw(ThreadsView *view, Area area);

/* rendering.c: shows the open article anew from this row, if its bytes are here or in the store. */
void reading_render(ThreadsView *view, guint top);

/* navigation.c */
void threads_view_next_unread(View *view);
void threads_view_read_on(View *view);

/* Selects and opens it, now or when its thread is laid out. False if it can have no row. */
bool threads_view_open_article(ThreadsView *view, ArticleId article);
