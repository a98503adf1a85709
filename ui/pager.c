#include "pager.h"

#include <string.h>

#include "prompt.h"

enum {
    QUOTE_STYLES = 3,
    MATCH_CONTEXT = 2,
    JUMP_STRIDE = 2000,
    JUMP_TIME = 3 * G_TIME_SPAN_MILLISECOND
};

bool pager_stop(Pager *pager)
{
    bool was_busy = pager->rows_to_go || pager->search;
    pager->rows_to_go = pager->rows_after = 0;
    pager->search = NOT_SEARCHING;
    return was_busy;
}

static void drop_page(Pager *pager)
{
    g_clear_pointer(&pager->layout, layout_free);
    g_clear_pointer(&pager->successor, layout_free);
    g_clear_pointer(&pager->owner, g_bytes_unref);
    pager->page = NULL;
}

void pager_show(Pager *pager, char *page, LayoutFlags flags)
{
    /* A search that was asked for while the first page was on its way still stands. */
    if (pager->page)
        pager_stop(pager);
    drop_page(pager);
    pager->page = page;
    pager->length = strlen(page);
    pager->owner = g_bytes_new_take(page, pager->length + 1);
    pager->flags = flags;
    pager->layout_width = 0;
    pager->top = pager->next_match = 0;
}

void pager_set_flags(Pager *pager, LayoutFlags flags)
{
    pager->flags = flags;
    pager->layout_width = 0;
}

void pager_clear(Pager *pager)
{
    drop_page(pager);
    g_clear_pointer(&pager->words, g_free);
    pager_stop(pager);
}

static void adopt_successor(Pager *pager)
{
    layout_free(pager->layout);
    pager->layout = g_steal_pointer(&pager->successor);
    layout_highlight(pager->layout, pager->words);
}

/* A page's first layout is in use at once; any later one is the successor. */
static void follow_width(Pager *pager)
{
    int width = MAX(pager->wrap ? MIN(pager->wrap, pager->area.width) : pager->area.width, 2);
    if (width == pager->layout_width)
        return;
    layout_free(pager->successor);
    pager->layout_width = width;
    pager->successor = layout_new(pager->page, (gssize)pager->length, width, pager->flags);
    if (!pager->layout)
        adopt_successor(pager);
}

static Layout *current_layout(Pager *pager)
{
    follow_width(pager);
    return pager->layout;
}

static gsize offset_of_row(const Pager *pager, guint row)
{
    const LayoutLine *line = layout_line(pager->layout, row);
    return line ? line->offset : pager->length;
}

/* Far into a huge page this takes many frames, in which the old rows stay in use. */
static void renew_layout(Pager *pager)
{
    follow_width(pager);
    if (!pager->successor)
        return;
    gsize top = offset_of_row(pager, pager->top), match = offset_of_row(pager, pager->next_match);
    int64_t deadline = g_get_monotonic_time() + JUMP_TIME;
    while (!layout_reach(pager->successor, MAX(top, match), JUMP_STRIDE))
        if (g_get_monotonic_time() > deadline)
            return;
    adopt_successor(pager);
    pager->top = layout_row_at(pager->layout, top);
    pager->next_match = layout_row_at(pager->layout, match) + (match == pager->length);
}

static Style style_of(const LayoutLine *line, const Span *span)
{
    static const Style of_line[] = {[LINE_TEXT] = STYLE_TEXT,
                                    [LINE_HEADER] = STYLE_HEADER,
                                    [LINE_FOLD] = STYLE_FAINT,
                                    [LINE_SIGNATURE] = STYLE_SIGNATURE,
                                    [LINE_PATCH_HEAD] = STYLE_PATCH_HEAD,
                                    [LINE_PATCH_HUNK] = STYLE_PATCH_HUNK,
                                    [LINE_PATCH_ADD] = STYLE_PATCH_ADD,
                                    [LINE_PATCH_REMOVE] = STYLE_PATCH_REMOVE,
                                    [LINE_NOTE] = STYLE_ATTACHMENT};
    static const Style of_span[] = {[SPAN_HEADER_NAME] = STYLE_HEADER_NAME,
                                    [SPAN_BOLD] = STYLE_BOLD,
                                    [SPAN_UNDERLINE] = STYLE_UNDERLINE,
                                    [SPAN_ITALIC] = STYLE_ITALIC,
                                    [SPAN_LINK] = STYLE_LINK};
    if (span->highlighted)
        return STYLE_MATCH;
    if (span->style != SPAN_PLAIN)
        return of_span[span->style];
    return line->kind == LINE_QUOTE
               ? (Style)(STYLE_QUOTE_1 + MAX(line->depth - 1, 0) % QUOTE_STYLES)
               : of_line[line->kind];
}

/* Returns whether it got that far. */
static bool move(Pager *pager, int rows)
{
    Layout *layout = current_layout(pager);
    int top = MAX((int)pager->top + rows, 0), height = MAX(pager->area.height, 1);
    bool is_short = rows > 0 && !layout_line(layout, top + height - 1);
    if (is_short)
        top = MAX((int)layout_count(layout) - height, (int)pager->top);
    pager->top = pager->next_match = top;
    return !is_short;
}

static void jump(Pager *pager, int rows)
{
    int64_t deadline = g_get_monotonic_time() + JUMP_TIME;
    do {
        int stride = MIN(rows, JUMP_STRIDE);
        rows = move(pager, stride) ? rows - stride : 0;
        if (!rows) {
            rows = pager->rows_after;
            pager->rows_after = 0;
        }
    } while (rows < 0 || (rows && g_get_monotonic_time() < deadline));
    pager->rows_to_go = rows;
}

void pager_step(Pager *pager, int rows)
{
    if (ABS(rows) == ALL_THE_WAY || pager->search)
        pager_stop(pager);
    if (pager->rows_to_go)
        pager->rows_after += rows;
    else
        jump(pager, rows);
}

static void show_match(Reader *reader, Pager *pager)
{
    guint row = pager->next_match++;
    if (row < pager->top || row >= pager->top + pager->area.height)
        pager->top = row - MIN(row, (guint)MIN(MATCH_CONTEXT, pager->area.height / 2));
    g_clear_pointer(&reader->message, g_free);
    if (pager->search == SEARCHING_FROM_TOP)
        reader_say(reader, "%s", _("The search went on from the top."));
    pager->search = NOT_SEARCHING;
}

static void pass_end(Reader *reader, Pager *pager)
{
    pager->next_match = 0;
    pager->search = pager->search == SEARCHING_ON ? SEARCHING_FROM_TOP : NOT_SEARCHING;
    g_autofree char *words = pager->search ? NULL : text_defuse_line(pager->words, -1);
    if (words)
        reader_warn(reader, _("\"%s\" is not in this text."), words);
}

static void search_a_stride(Reader *reader, Pager *pager)
{
    if (layout_search(pager->layout, &pager->next_match, JUMP_STRIDE))
        show_match(reader, pager);
    else if (!layout_line(pager->layout, pager->next_match))
        pass_end(reader, pager);
}

static void skip_a_stride(Pager *pager)
{
    if (layout_skip_quote(pager->layout, &pager->next_match, &pager->past_quote, JUMP_STRIDE))
        pager->top = pager->next_match;
    else if (layout_line(pager->layout, pager->next_match))
        return;
    pager->next_match = pager->top;
    pager->search = NOT_SEARCHING;
}

static void search_on(Reader *reader, Pager *pager)
{
    int64_t deadline = g_get_monotonic_time() + JUMP_TIME;
    follow_width(pager);
    do {
        if (pager->search == SKIPPING_QUOTE)
            skip_a_stride(pager);
        else if (pager->search)
            search_a_stride(reader, pager);
    } while (pager->search && g_get_monotonic_time() < deadline);
}

void pager_draw(Reader *reader, Pager *pager, Area area)
{
    pager->area = area;
    renew_layout(pager);
    if (pager->rows_to_go)
        jump(pager, pager->rows_to_go);
    reader->wants_frame |= pager->rows_to_go || pager->search || pager->successor;
    search_on(reader, pager);
    Layout *layout = pager->layout;
    const LayoutLine *line = NULL;
    for (int row = 0; row < area.height && (line = layout_line(layout, pager->top + row)); row++) {
        Pen pen = pen_for_row(area, row, false);
        for (const Span *span = line->spans; span < line->spans + line->span_count; span++) {
            g_autofree char *text = g_strndup(line->text + span->start, span->length);
            pen_text(&pen, style_of(line, span), text);
        }
    }
}

void pager_skip_quote(Reader *reader, Pager *pager)
{
    pager_stop(pager);
    pager->search = SKIPPING_QUOTE;
    pager->past_quote = false;
    pager->next_match = pager->top;
    search_on(reader, pager);
}

static const LayoutLine *first_line_below(Pager *pager)
{
    Layout *layout = current_layout(pager);
    return layout_line(layout, pager->top + MAX(pager->area.height, 1));
}

bool pager_is_at_end(Pager *pager)
{
    return !first_line_below(pager);
}

int pager_percent(Pager *pager)
{
    const LayoutLine *line = first_line_below(pager);
    return line ? (int)((guint64)line->offset * 100 / MAX(pager->length, 1)) : 100;
}

static void highlight(G_GNUC_UNUSED Reader *reader, const char *words, void *data)
{
    Pager *pager = data;
    pager->search = NOT_SEARCHING;
    g_free(pager->words);
    pager->words = *words ? g_strdup(words) : NULL;
    if (pager->layout)
        layout_highlight(pager->layout, pager->words);
}

static void find_first(Reader *reader, const char *words, void *data)
{
    Pager *pager = data;
    highlight(reader, words, pager);
    pager->next_match = pager->top;
    if (pager->words)
        pager_search_again(reader, pager);
}

static void end_highlight(Reader *reader, void *pager)
{
    highlight(reader, "", pager);
}

void pager_search(Reader *reader, Pager *pager)
{
    prompt_ask(reader, &(Question){.label = _("Find in the text:"),
                                   .history = "find",
                                   .changed = highlight,
                                   .accepted = find_first,
                                   .cancelled = end_highlight,
                                   .data = pager});
}

void pager_search_again(Reader *reader, Pager *pager)
{
    if (!pager->words) {
        pager_search(reader, pager);
        return;
    }
    pager_stop(pager);
    pager->search = SEARCHING_ON;
    reader_say(reader, "%s", _("Searching"));
    if (pager->page)
        search_on(reader, pager);
}
