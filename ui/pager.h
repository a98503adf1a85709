/* A page of text, wrapped, coloured, scrolled and searched. */
#pragma once

#include "reader.h"
#include "tidings/layout.h"

/* It starts zeroed. */
typedef struct {
    GBytes *owner; /* Of `page`, so that a worker may share it. */
    const char *page;
    gsize length;
    LayoutFlags flags;
    int wrap; /* The widest that a row may be; 0 for no bound. */
    Layout *layout;
    Layout *successor; /* For a new width or new flags; it takes over once it has reached `top`. */
    int layout_width;  /* Of the newer one. */
    guint top;
    int rows_to_go;   /* Of a jump that is too far to lay out for one frame. */
    int rows_after;   /* The steps that were asked for meanwhile. */
    char *words;      /* Highlighted. */
    guint next_match; /* The row from which to search on. */
    /* Like a jump, these are done in slices. */
    enum { NOT_SEARCHING, SEARCHING_ON, SEARCHING_FROM_TOP, SKIPPING_QUOTE } search;
    bool past_quote;
    Area area;
} Pager;

/* Takes the page, and shows it from the top. */
void pager_show(Pager *pager, char *page, LayoutFlags flags);

/* Keeps the place. */
void pager_set_flags(Pager *pager, LayoutFlags flags);

void pager_clear(Pager *pager);
void pager_draw(Reader *reader, Pager *pager, Area area);

/* Ends a jump or a search that is under way; false if there is none. */
bool pager_stop(Pager *pager);

/* These need a page that has been drawn. */
void pager_step(Pager *pager, int rows);
void pager_skip_quote(Reader *reader, Pager *pager);
bool pager_is_at_end(Pager *pager);
int pager_percent(Pager *pager);

/* Asks for words, highlighting them as they are typed. The pager must outlive the prompt.
 * Without a page, the search waits for one. */
void pager_search(Reader *reader, Pager *pager);
void pager_search_again(Reader *reader, Pager *pager);

/* A view of nothing but a text, which is defused. */
void text_view_open(Reader *reader, const char *title, const char *text);
