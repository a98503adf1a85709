/* Fitting defused UTF-8 into the cells of a terminal. Widths are those of the current locale
 * (LC_CTYPE), after a character that it cannot show has become iconv's transliteration, or else a
 * replacement one cell wide. */
#pragma once

#include <glib.h>
#include <stdbool.h>

/* The text in the locale's encoding, for addstr() or fputs(). Tabs and LFs are kept. Here and below
 * a negative length means NUL-terminated. */
char *cells_to_locale(const char *text, gssize length);

/* The cells that one line of text takes. */
int cells_width(const char *text, gssize length);

/* The length in bytes of the longest run of whole graphemes that fits; *used, if not NULL, is its
 * width. It reads no further than it must. */
gsize cells_fit(const char *text, gssize length, int width, int *used);

/* The text if it fits, or else its start and an ellipsis. Still UTF-8. */
char *cells_truncate(const char *text, int width);

/* The same, filled with spaces to exactly that width. */
char *cells_pad(const char *text, int width);

typedef enum {
    LINE_TEXT,
    LINE_HEADER,
    LINE_QUOTE,
    LINE_FOLD, /* Stands for the hidden rest of a quotation. */
    LINE_SIGNATURE,
    LINE_PATCH_HEAD, /* "diff", "---" and "+++". */
    LINE_PATCH_HUNK,
    LINE_PATCH_ADD,
    LINE_PATCH_REMOVE,
    LINE_NOTE, /* An attachment. */
} LineKind;

typedef enum {
    SPAN_PLAIN,
    SPAN_HEADER_NAME,
    SPAN_BOLD,
    SPAN_UNDERLINE,
    SPAN_ITALIC,
    SPAN_LINK,
} SpanStyle;

typedef struct {
    gsize start, length; /* Bytes of the line's text. */
    SpanStyle style;
    bool highlighted; /* Part of a match of layout_highlight(). */
} Span;

/* One row of the screen. */
typedef struct {
    const char *text; /* UTF-8 without tabs or controls, never wider than the layout. */
    LineKind kind;
    int depth;         /* Of quoting; 0 outside quotes. */
    gsize offset;      /* Where the row starts in the page. */
    bool continued;    /* It goes on from the row above, behind a repeated prefix. */
    const Span *spans; /* In order; together they cover the whole text. */
    guint span_count;
} LayoutLine;

typedef enum {
    LAYOUT_DEFAULT = 0,
    LAYOUT_HEADERS = 1 << 0,     /* The lines before the first empty one are headers. */
    LAYOUT_FOLD_QUOTES = 1 << 1, /* A long quotation shows only its first lines. */
} LayoutFlags;

typedef struct Layout Layout;

/* Wraps a page, such as article_page() gives, which ends in NUL and must outlive the layout. Its
 * length may be -1. Rows are laid out only as far as they are asked for. To change the width or the
 * flags, make a new layout and find the old top row's offset in it. */
Layout *layout_new(const char *page, gssize length, int width, LayoutFlags flags);
void layout_free(Layout *layout);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Layout, layout_free)

/* A row, counted from 0, or NULL past the end. Valid until the next call on this layout. */
const LayoutLine *layout_line(Layout *layout, guint row);

/* The number of rows. This lays out the whole page, so for a percentage prefer offsets. */
guint layout_count(Layout *layout);

/* Lays out up to so many more rows on the way to an offset; returns whether it has got there. */
bool layout_reach(Layout *layout, gsize offset, guint count);

/* The row that shows an offset of the page, or the last row. */
guint layout_row_at(Layout *layout, gsize offset);

/* Like layout_search(), for the first row of text after a quotation. *past_quote starts false. */
bool layout_skip_quote(Layout *layout, guint *row, bool *past_quote, guint count);

/* Highlights these words, as typed but in any case, from now on. Each line of them is
 * sought by itself. NULL or "" ends it. */
void layout_highlight(Layout *layout, const char *words);

/* Looks at up to so many rows from *row on, for one with a highlighted match. Moves *row to that,
 * or else past them. */
bool layout_search(Layout *layout, guint *row, guint count);
