#include "pager.h"

#include <string.h>

#include "prompt.h"

enum {
    QUOTE_STYLES = 3,
    MATCH_CONTEXT = 2,
    JUMP_STRIDE = 2000,
    JUMP_TIME = 3 * G_TIME_SPAN_MILLISECOND
};

/* Ends a jump or a search that is being done in slices. */
static void stop_seeking(Pager *pager)
{
    pager->rows_to_go = pager->rows_after = 0;
    pager->search = NOT_SEARCHING;
}

void pager_show(Pager *pager, char *page, LayoutFlags flags)
{
    /* A search that was asked for while the first page was on its way still stands. */
    if (pager->page)
        stop_seeking(pager);
    g_clear_pointer(&pager->layout, layout_free);
    g_free(pager->page);
    pager->page = page;
    pager->length = strlen(page);
    pager->flags = flags;
    pager->top_offset = pager->top = pager->next_match = 0;
}

static void drop_layout(Pager *pager)
{
    const LayoutLine *line = pager->layout ? layout_line(pager->layout, pager->top) : NULL;
    if (line)
        pager->top_offset = line->offset;
    g_clear_pointer(&pager->layout, layout_free);
}

void pager_set_flags(Pager *pager, LayoutFlags flags)
{
    drop_layout(pager);
    pager->flags = flags;
}

void pager_clear(Pager *pager)
{
    g_clear_pointer(&pager->layout, layout_free);
    g_clear_pointer(&pager->page, g_free);
    g_clear_pointer(&pager->words, g_free);
    stop_seeking(pager);
}

static Layout *current_layout(Pager *pager)
{
    int width = MAX(pager->wrap ? MIN(pager->wrap, pager->area.width) : pager->area.width, 2);
    if (width != pager->layout_width)
        drop_layout(pager);
    if (!pager->layout) {
        pager->layout = layout_new(pager->page, width, pager->flags);
        pager->layout_width = width;
        layout_highlight(pager->layout, pager->words);
        pager->top = pager->top_offset ? layout_row_at(pager->layout, pager->top_offset) : 0;
    }
    return pager->layout;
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
    if (!rows || ABS(rows) == ALL_THE_WAY || pager->search)
        stop_seeking(pager);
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

static void search_on(Reader *reader, Pager *pager)
{
    int64_t deadline = g_get_monotonic_time() + JUMP_TIME;
    Layout *layout = current_layout(pager);
    while (pager->search) {
        if (layout_search(layout, &pager->next_match, JUMP_STRIDE))
            show_match(reader, pager);
        else if (!layout_line(layout, pager->next_match))
            pass_end(reader, pager);
        else if (g_get_monotonic_time() > deadline)
            break;
    }
}

void pager_draw(Reader *reader, Pager *pager, Area area)
{
    pager->area = area;
    if (pager->rows_to_go)
        jump(pager, pager->rows_to_go);
    reader->wants_frame |= pager->rows_to_go || pager->search;
    search_on(reader, pager);
    Layout *layout = current_layout(pager);
    const LayoutLine *line = NULL;
    for (int row = 0; row < area.height && (line = layout_line(layout, pager->top + row)); row++) {
        Pen pen = pen_for_row(area, row, false);
        for (const Span *span = line->spans; span < line->spans + line->span_count; span++) {
            g_autofree char *text = g_strndup(line->text + span->start, span->length);
            pen_text(&pen, style_of(line, span), text);
        }
    }
}

void pager_skip_quote(Pager *pager)
{
    Layout *layout = current_layout(pager);
    guint row = layout_skip_quote(layout, pager->top);
    if (layout_line(layout, row))
        pager->top = row;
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
    stop_seeking(pager);
    pager->search = SEARCHING_ON;
    reader_say(reader, "%s", _("Searching"));
    if (pager->page)
        search_on(reader, pager);
}
