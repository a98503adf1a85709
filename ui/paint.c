#include "paint.h"

#include <curses.h>
#include <string.h>
#include <wchar.h>

#include "tidings/layout.h"
#include "tidings/text.h"

enum { LONGEST_ROW_BYTES = 8192, NOTICE_WIDTH = 64 };

bool area_contains(Area area, int y, int x)
{
    return y >= area.y && y < area.y + area.height && x >= area.x && x < area.x + area.width;
}

static bool holds_wide_character(int y, int x)
{
    cchar_t cell;
    wchar_t text[CCHARW_MAX + 1];
    attr_t attributes;
    short pair;
    return mvin_wch(y, x, &cell) == OK && getcchar(&cell, text, &attributes, &pair, NULL) == OK &&
           wcwidth(text[0]) == 2;
}

/* Curses keeps the other half of a wide character that is painted over, which shifts the row. */
static void erase_character_across(int y, int edge)
{
    int halves = 0;
    while (halves < edge && holds_wide_character(y, edge - 1 - halves))
        halves++;
    if (halves % 2)
        mvaddstr(y, edge - 1, "  ");
}

Pen pen_for_row(Area area, int row, bool selected)
{
    Pen pen = {area.y + row, area.x, area.x, selected};
    if (row < 0 || row >= area.height || area.width <= 0)
        return pen;
    pen.end += area.width;
    theme_use(STYLE_TEXT);
    erase_character_across(pen.y, pen.x);
    erase_character_across(pen.y, pen.end);
    theme_use(selected ? STYLE_CURSOR : STYLE_TEXT);
    mvhline(pen.y, pen.x, ' ', area.width);
    return pen;
}

int pen_room(const Pen *pen)
{
    return MAX(pen->end - pen->x, 0);
}

static char *fit(const Pen *pen, const char *text)
{
    g_autofree char *safe = text_defuse_line(text, (gssize)strnlen(text, LONGEST_ROW_BYTES));
    return pen_room(pen) > 0 ? cells_truncate(safe, pen_room(pen)) : g_strdup("");
}

static void put(const Pen *pen, int x, Style style, const char *fitted)
{
    g_autofree char *encoded = cells_to_locale(fitted, -1);
    theme_use(pen->selected ? STYLE_CURSOR : style);
    mvaddstr(pen->y, x, encoded);
}

void pen_text(Pen *pen, Style style, const char *text)
{
    g_autofree char *fitted = fit(pen, text);
    put(pen, pen->x, style, fitted);
    pen->x += cells_width(fitted, -1);
}

void pen_printf(Pen *pen, Style style, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *text = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    pen_text(pen, style, text);
}

void pen_text_matching(Pen *pen, Style style, const char *text, const char *words)
{
    Pen start = *pen;
    pen_text(pen, style, text);
    if (!words)
        return;
    g_autofree char *fitted = fit(&start, text);
    g_autoptr(Layout) layout = layout_new(fitted, -1, pen_room(&start), LAYOUT_DEFAULT);
    layout_highlight(layout, words);
    const LayoutLine *line = layout_line(layout, 0);
    for (guint i = 0; line && i < line->span_count; i++) {
        Span span = line->spans[i];
        g_autofree char *part = g_strndup(line->text + span.start, span.length);
        if (span.highlighted)
            put(pen, start.x + cells_width(line->text, (gssize)span.start), STYLE_MATCH, part);
    }
}

void pen_text_right(Pen *pen, Style style, const char *text)
{
    g_autofree char *fitted = fit(pen, text);
    pen->end -= cells_width(fitted, -1);
    put(pen, pen->end, style, fitted);
}

void pen_repeat(Pen *pen, Style style, Glyph which, int count)
{
    g_autoptr(GString) text = g_string_new("");
    for (int i = MIN(count, pen_room(pen)); i > 0; i--)
        g_string_append(text, glyph(which));
    pen_text(pen, style, text->str);
}

void pen_skip(Pen *pen, int cells)
{
    pen->x += CLAMP(cells, 0, pen_room(pen));
}

Pen pen_take(Pen *pen, int cells)
{
    Pen part = *pen;
    pen_skip(pen, cells);
    part.end = pen->x;
    return part;
}

GPtrArray *wrap_text(const char *text, int width)
{
    GPtrArray *rows = g_ptr_array_new_with_free_func(g_free);
    g_autofree char *safe = text_defuse_block(text, -1);
    g_autoptr(Layout) layout = layout_new(safe, -1, MAX(width, 2), LAYOUT_DEFAULT);
    for (const LayoutLine *line; (line = layout_line(layout, rows->len));)
        g_ptr_array_add(rows, g_strdup(line->text));
    return rows;
}

static void paint_centred(Area area, int row, Style style, const char *text)
{
    Pen pen = pen_for_row(area, row, false);
    pen_skip(&pen, (area.width - cells_width(text, -1)) / 2);
    pen_text(&pen, style, text);
}

void paint_notice(Area area, const char *heading, const char *explanation)
{
    g_autoptr(GPtrArray) rows = wrap_text(explanation, MIN(area.width - 2, NOTICE_WIDTH));
    int top = MAX((area.height - (int)rows->len - 2) * 2 / 5, 0);
    paint_centred(area, top, STYLE_TITLE, heading);
    for (guint i = 0; i < rows->len; i++)
        paint_centred(area, top + 2 + (int)i, STYLE_TEXT, rows->pdata[i]);
}
