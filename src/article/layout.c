#include "tidings/layout.h"

#include "article/links.h"
#include "article/wrap.h"
#include "tidings/i18n.h"

enum {
    WIDTH_MAX = G_MAXUINT16,
    /* Styles are looked for this many characters around a row, so a huge line costs no more per
       row. */
    STYLE_REACH = 1024,
    EMPHASIS_MAX = 80,
    HIGHLIGHTED = 0x80, /* A flag beside a SpanStyle. */
};

struct Layout {
    Wrapper wrapper;
    GArray *rows;
    gunichar *words; /* To highlight, in lower case; or NULL. */
    LayoutLine line;
    GString *text;
    GArray *spans;
};

/* The style of each byte of a row and its surroundings. */
typedef struct {
    Slice text;
    guint8 *styles;
} Canvas;

Layout *layout_new(const char *page, gssize length, int width, LayoutFlags flags)
{
    Layout *layout = g_new0(Layout, 1);
    Slice text = length < 0 ? slice_of(page) : slice_new(page, length);
    wrapper_init(&layout->wrapper, text, CLAMP(width, 1, WIDTH_MAX), flags);
    layout->rows = g_array_new(FALSE, FALSE, sizeof(Row));
    layout->text = g_string_new(NULL);
    layout->spans = g_array_new(FALSE, FALSE, sizeof(Span));
    return layout;
}

void layout_free(Layout *layout)
{
    if (!layout)
        return;
    g_array_unref(layout->rows);
    g_array_unref(layout->spans);
    g_string_free(layout->text, TRUE);
    g_free(layout->words);
    g_free(layout);
}

/* Valid until more rows are laid out. NULL past the end. */
static const Row *row_at(Layout *layout, guint index)
{
    for (Row row; layout->rows->len <= index && wrapper_next(&layout->wrapper, &row);)
        g_array_append_val(layout->rows, row);
    return index < layout->rows->len ? &g_array_index(layout->rows, Row, index) : NULL;
}

static Slice row_text(const Layout *layout, const Row *row)
{
    return slice_new(layout->wrapper.page.start + row->start, row->end - row->start);
}

static gunichar lower_at(const char *at)
{
    return *at & 0x80 ? g_unichar_tolower(g_utf8_get_char(at)) : (gunichar)g_ascii_tolower(*at);
}

/* The end of a match of the highlighted words that starts here, or NULL. */
static const char *match_at(const Layout *layout, const char *start)
{
    if ((*start & 0xC0) == 0x80)
        return NULL;
    for (const gunichar *c = layout->words; *c; c += *c != 0) {
        const char *at = start;
        for (; *c && *c != '\n' && *c == lower_at(at); c++)
            at = g_utf8_next_char(at);
        if (at > start && (!*c || *c == '\n'))
            return at;
        while (*c && *c != '\n')
            c++;
    }
    return NULL;
}

static void paint(Canvas *canvas, Slice part, SpanStyle style)
{
    memset(canvas->styles + (part.start - canvas->text.start), (int)style, slice_length(part));
}

/* The end of a "*word*" or "*few words*" that starts here, or NULL. Paths, pointers and
 * identifiers fail at the edges, which have to be those of words. */
static const char *emphasis_end(Slice text, const char *open)
{
    if ((open > text.start && !strchr(" \t(\"", open[-1])) || open + 1 == text.end ||
        !g_unichar_isalnum(g_utf8_get_char(open + 1)))
        return NULL;
    const char *close =
        slice_find(slice_new(open + 1, MIN(text.end - open - 1, EMPHASIS_MAX)), *open);
    if (!close || g_ascii_isspace(close[-1]))
        return NULL;
    return close + 1 == text.end || strchr(" \t.,;:!?)\"", close[1]) ? close + 1 : NULL;
}

static void paint_emphasis(Canvas *canvas)
{
    static const char MARKS[] = "*_/";
    static const SpanStyle STYLES[] = {SPAN_BOLD, SPAN_UNDERLINE, SPAN_ITALIC};
    for (const char *at = canvas->text.start; at < canvas->text.end; at++) {
        const char *mark = strchr(MARKS, *at);
        const char *end = mark ? emphasis_end(canvas->text, at) : NULL;
        if (end) {
            paint(canvas, (Slice){at, end}, STYLES[mark - MARKS]);
            at = end - 1;
        }
    }
}

static void paint_header_name(Canvas *canvas)
{
    Slice name = slice_take(&(Slice){canvas->text.start, canvas->text.end}, ' ');
    if (!slice_is_empty(name) && name.end[-1] == ':')
        paint(canvas, name, SPAN_HEADER_NAME);
}

static void paint_matches(const Layout *layout, Canvas *canvas)
{
    const char *marked_to = canvas->text.start;
    for (const char *at = canvas->text.start; at < canvas->text.end; at++) {
        const char *end = match_at(layout, at);
        if (end)
            marked_to = end;
        if (at < marked_to)
            canvas->styles[at - canvas->text.start] |= HIGHLIGHTED;
    }
}

static Slice surroundings(const Layout *layout, const Row *row)
{
    Slice text = row_text(layout, row);
    const char *line = layout->wrapper.page.start + row->line;
    for (int i = 0; i < STYLE_REACH && text.start > line; i++)
        text.start = g_utf8_prev_char(text.start);
    for (int i = 0; i < STYLE_REACH && *text.end && *text.end != '\n'; i++)
        text.end = g_utf8_next_char(text.end);
    return text;
}

static Canvas paint_row(const Layout *layout, const Row *row)
{
    Canvas canvas = {.text = surroundings(layout, row)};
    canvas.styles = g_malloc0(slice_length(canvas.text) + 1);
    if (row->kind == LINE_TEXT || row->kind == LINE_QUOTE)
        paint_emphasis(&canvas);
    if (row->kind == LINE_HEADER && row->start == row->line)
        paint_header_name(&canvas);
    Slice link = {canvas.text.start, canvas.text.start};
    for (const char *scheme; link_next(canvas.text, link.end, &link, &scheme);)
        paint(&canvas, link, SPAN_LINK);
    if (layout->words)
        paint_matches(layout, &canvas);
    return canvas;
}

/* Adds text to the row that is being shown, in a new span unless the style goes on. */
static void emit(Layout *layout, Slice text, guint8 paint)
{
    if (slice_is_empty(text))
        return;
    Span span = {layout->text->len, slice_length(text), paint & ~HIGHLIGHTED, paint & HIGHLIGHTED};
    GArray *spans = layout->spans;
    Span *last = spans->len ? &g_array_index(spans, Span, spans->len - 1) : NULL;
    if (last && last->style == span.style && last->highlighted == span.highlighted)
        last->length += span.length;
    else
        g_array_append_val(spans, span);
    slice_append(layout->text, text);
}

static Slice spaces(int count)
{
    return slice_new("        ", count);
}

static void emit_row(Layout *layout, const Row *row)
{
    int width = layout->wrapper.width;
    if (row->start > row->line) {
        emit(layout, slice_new(layout->wrapper.page.start + row->line, row->prefix), SPAN_PLAIN);
        emit(layout, spaces(row_indent(row, width)), SPAN_PLAIN);
    }
    Canvas canvas = paint_row(layout, row);
    Slice text = row_text(layout, row);
    for (const char *at = text.start; at < text.end; at = g_utf8_next_char(at)) {
        Slice shown = {at, g_utf8_next_char(at)};
        if (*at == '\t')
            shown = spaces(tab_width(cells_width(layout->text->str, (gssize)layout->text->len)));
        else if (*at == '\f')
            shown = spaces(1);
        emit(layout, shown, canvas.styles[at - canvas.text.start]);
    }
    g_free(canvas.styles);
}

static void emit_fold(Layout *layout, const Row *row)
{
    guint lines = 0;
    for (Slice hidden = row_text(layout, row); !slice_is_empty(hidden); lines++)
        slice_take_line(&hidden);
    g_autofree char *note =
        g_strdup_printf(ngettext("[%u more quoted line]", "[%u more quoted lines]", lines), lines);
    emit(layout, slice_new(layout->wrapper.page.start + row->line, row->prefix), SPAN_PLAIN);
    emit(layout, slice_of(note), SPAN_PLAIN);
}

/* Only a fold's note, or one character in a very narrow layout, can be too wide. */
static void clip(Layout *layout)
{
    GString *text = layout->text;
    if (cells_width(text->str, (gssize)text->len) <= layout->wrapper.width)
        return;
    g_autofree char *clipped = cells_truncate(text->str, layout->wrapper.width);
    g_string_truncate(text, 0);
    g_array_set_size(layout->spans, 0);
    emit(layout, slice_of(clipped), SPAN_PLAIN);
}

const LayoutLine *layout_line(Layout *layout, guint row)
{
    const Row *found = row_at(layout, row);
    if (!found)
        return NULL;
    g_string_truncate(layout->text, 0);
    g_array_set_size(layout->spans, 0);
    (found->kind == LINE_FOLD ? emit_fold : emit_row)(layout, found);
    clip(layout);
    layout->line = (LayoutLine){.text = layout->text->str,
                                .kind = found->kind,
                                .depth = found->depth,
                                .offset = found->start,
                                .continued = found->start > found->line,
                                .spans = (const Span *)(void *)layout->spans->data,
                                .span_count = layout->spans->len};
    return &layout->line;
}

guint layout_count(Layout *layout)
{
    row_at(layout, G_MAXUINT);
    return layout->rows->len;
}

bool layout_reach(Layout *layout, gsize offset, guint count)
{
    for (guint end = layout->rows->len + count; layout->rows->len < end;) {
        const Row *last = row_at(layout, MAX(layout->rows->len, 1) - 1);
        if (!last || last->start > offset || !row_at(layout, layout->rows->len))
            return true;
    }
    return false;
}

guint layout_row_at(Layout *layout, gsize offset)
{
    layout_reach(layout, offset, G_MAXINT);
    guint low = 0;
    for (guint high = layout->rows->len; low + 1 < high;) {
        guint middle = low + (high - low) / 2;
        *(row_at(layout, middle)->start <= offset ? &low : &high) = middle;
    }
    return low;
}

bool layout_skip_quote(Layout *layout, guint *row, bool *past_quote, guint count)
{
    for (const Row *next; count > 0 && (next = row_at(layout, *row)); count--, ++*row) {
        if (*past_quote && !next->depth && next->end > next->start)
            return true;
        *past_quote |= next->depth > 0;
    }
    return false;
}

void layout_highlight(Layout *layout, const char *words)
{
    g_free(layout->words);
    layout->words = words && *words ? g_utf8_to_ucs4(words, -1, NULL, NULL, NULL) : NULL;
    for (gunichar *c = layout->words; c && *c; c++)
        *c = g_unichar_tolower(*c);
}

static bool row_matches(const Layout *layout, const Row *row)
{
    Slice text = row_text(layout, row);
    for (const char *at = text.start; row->kind != LINE_FOLD && at < text.end; at++)
        if (match_at(layout, at))
            return true;
    return false;
}

bool layout_search(Layout *layout, guint *row, guint count)
{
    for (const Row *next; count > 0 && (next = row_at(layout, *row)); count--, ++*row)
        if (layout->words && row_matches(layout, next))
            return true;
    return false;
}
