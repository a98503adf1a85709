/* A view is a table of operations over shared scrolling. The reader keeps a stack of them. */
#pragma once

#include "keys.h"
#include "paint.h"

typedef struct Reader Reader;
typedef struct View View;

/* Where an action applies. */
typedef enum {
    IN_GROUPS = 1 << 0,
    IN_BROWSER = 1 << 1,
    IN_LIST = 1 << 2,    /* The thread list, with no article open. */
    IN_ARTICLE = 1 << 3, /* The thread list, with one. */
    IN_TEXT = 1 << 4,
    IN_SETUP = 1 << 5,
    IN_POSTS = 1 << 6, /* Drafts, Outbox and Sent, and the preview of a post. */
    IN_THREADS = IN_LIST | IN_ARTICLE,
    IN_NEWS = IN_GROUPS | IN_THREADS,
    IN_ANY = 0xFFFF,
} Context;

/* A distance that reaches the end of anything. */
enum { ALL_THE_WAY = G_MAXINT / 2 };

typedef struct {
    int count, cursor, top;
    Area area; /* Where the rows were last drawn. */
} Scroll;

/* An action to name on the bottom line. */
typedef struct {
    const char *action;
    const char *label; /* Marked with N_(). */
} Hint;

/* All but `draw` and `free` may be NULL. */
typedef struct {
    void (*draw)(View *view, Area area);
    void (*free)(View *view);
    void (*describe)(View *view, Pen *pen); /* Adds to the title. */
    /* The store or the window has changed, or the view has come to the top. */
    void (*reload)(View *view);
    void (*step)(View *view, int rows);     /* By default, moves the cursor of `scroll`. */
    int (*page_height)(View *view);         /* By default, that of `scroll`. */
    void (*point)(View *view, Input mouse); /* By default, selects, opens and steps. */
    void (*open)(View *view);
    void (*read_on)(View *view); /* By default, steps a page. */
    bool (*back)(View *view);    /* True if it closed a part of itself, and stays. */
    bool (*stop)(View *view);    /* True if it was on a jump or a search, and has ended that. */
    void (*search)(View *view);
    void (*search_again)(View *view);
    void (*next_unread)(View *view);
    void (*toggle_read)(View *view);
    void (*fold)(View *view, bool folded);
    void (*catch_up)(View *view);
    void (*retry)(View *view); /* Asks the server again for what the view failed to get. */
} ViewOps;

struct View {
    const ViewOps *ops;
    Reader *reader;
    Context context;
    char *title;
    const Hint *hints;   /* The most needed first; ends with an empty one. */
    int64_t complete_to; /* For what the view shows; 0 if that is not known. */
    Scroll scroll;
};

/* Zeroed memory for a struct that starts with a View. Its `free` releases only what it adds. */
void *view_new(gsize size, const ViewOps *ops, Reader *reader, Context context, const char *title);
void view_free(View *view);

void view_step(View *view, int rows);
void view_step_pages(View *view, int pages);
void view_point(View *view, Input mouse);

/* How far a turn of the wheel steps; 0 for other input. */
int wheel_rows(Input mouse);

/* Brings the cursor into the list and into the area. */
void scroll_fit(Scroll *scroll, Area area);

/* Calls back for each row of view->scroll that is in the area. */
void view_draw_rows(View *view, Area area, void (*draw_row)(View *view, int index, Pen *pen));
