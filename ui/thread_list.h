/* The threads of a view and the cursor among them. Only the threads that are asked for are loaded,
 * so there are no row numbers: a place is a thread and a row of it. */
#pragma once

#include "entries.h"
#include "reader.h"

typedef struct {
    int entry, row;
} Place;

/* A long thread is laid out behind the screen as the cursor comes near, and takes a moment. */
typedef enum {
    REACH_READY, /* Stops before one that is not ready: for drawing, and for looking ahead. */
    REACH_KEY,   /* Stops there too, and has it laid out next. Follow with thread_list_put_off(). */
    REACH_ANY,   /* Makes the screen wait for it. */
} Reach;

/* What is left to do of a key that has run into such a thread. */
typedef struct {
    void (*run)(void *data, int64_t argument);
    void *data;
    int64_t argument;
} Sequel;

typedef struct {
    Reader *reader;
    Selection selection; /* After changing it, call thread_list_restart(). */
    GArray *entries; /* Of ListEntry. Replaced, never changed, since a worker may be reading it. */
    bool complete;   /* The limit left nothing out. */
    Place cursor;
    ArticleId current; /* Under the cursor; 0 in an empty list. */
    int offset;        /* How far below the top of the pane the cursor is. */
    bool top_in_view;
    bool awaits_top; /* There is no cursor until the first thread is ready. */
    bool all_folded; /* But for those that the user has turned. */

    /* The rest is private. */
    GHashTable *trees;
    IdSet *kept, *visited; /* The articles and threads that stay, whatever their marks. */
    IdSet *fold_exceptions;
    enum { STAY, TO_TOP, TO_END } seeking; /* Where the cursor goes when a list arrives. */
    Errand *listing, *tree_loading;
    IdSet *surveyed;      /* The threads whose size is known. */
    ArticleId asked_for;  /* The thread of `tree_loading`, and still that if it failed. */
    bool is_cut_short;    /* By REACH_KEY. */
    Sequel sequel;        /* For when `tree_loading` has ended. */
    guint keys_at_sequel; /* The reader's count when it was put off. */
    ArticleId laid_out;   /* While the sequel runs: the thread that it waited for. */
    guint reloads;
    bool outdated; /* The store changed while it was being listed. */
} ThreadList;

ThreadList *thread_list_new(Reader *reader, const Selection *selection);
void thread_list_free(ThreadList *list);

/* Follows the store. The cursor stays on its article. */
void thread_list_reload(ThreadList *list);

/* Starts over, forgetting what was kept. The cursor goes to the top, or else stays. */
void thread_list_restart(ThreadList *list, bool keeps_place);

/* The same for a new order of the same threads, which need not be laid out again. */
void thread_list_reorder(ThreadList *list);

bool thread_list_is_loading(const ThreadList *list);

/* Valid until the list is next reloaded or the cursor moves. It may have no rows. */
Tree *thread_list_tree(ThreadList *list, int entry);

/* Whether thread_list_tree() would be quick. If not, that is being seen to. */
bool thread_list_is_ready(ThreadList *list, int entry);

/* False if REACH_KEY has stopped at no thread. Otherwise the sequel runs when that is ready, unless
 * the user has gone on to something else; keys wait meanwhile. */
bool thread_list_put_off(ThreadList *list, Sequel sequel);

/* The same, if thread_list_reveal() would make the screen wait. */
bool thread_list_put_off_for(ThreadList *list, ArticleId article, Sequel sequel);

bool thread_list_has_put_off(const ThreadList *list);

/* Before each frame: starts on the nearest large thread that a key could lead to. */
void thread_list_look_ahead(ThreadList *list);

bool thread_list_is_folded(ThreadList *list, int entry);
/* Whether the row stands for one article that is not listed. */
bool thread_list_is_placeholder(ThreadList *list, Place place);
void thread_list_fold(ThreadList *list, bool folded);
void thread_list_fold_all(ThreadList *list);

/* Moves a place by up to so many shown rows, and returns how many it went. */
int thread_list_walk(ThreadList *list, Place *place, int rows, Reach reach);

/* Moves a place into the next (1) or previous (-1) thread, past the rows that are only context.
 * False if there is none. */
bool thread_list_seek_thread(ThreadList *list, Place *place, int direction, Reach reach);

/* Moves a place to the next or previous unread article that may be had, if one is near. */
bool thread_list_seek_unread(ThreadList *list, Place *place, int direction, Reach reach);

/* These move the cursor. */
void thread_list_select(ThreadList *list, Place place);
void thread_list_step(ThreadList *list, int rows);

/* Selects the article, adding its row and its thread if need be. */
void thread_list_reveal(ThreadList *list, ArticleId article);

/* The article's row stays until the list starts over. */
void thread_list_keep(ThreadList *list, ArticleId article);

/* The place to draw first in a pane of this height. */
Place thread_list_top(ThreadList *list, int height);
