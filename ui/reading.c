/* The article pane: getting the article, showing it, and the ways to look at it. */
#include <string.h>

#include "format.h"
#include "frame.h"
#include "handlers.h"
#include "marks.h"
#include "network.h"
#include "prompt.h"
#include "threads_view.h"
#include "workers.h"

static void show(ThreadsView *view, GBytes *bytes)
{
    view->reading.bytes = g_bytes_ref(bytes);
    reading_render(view, 0);
}

static void hear_of_article(Reader *reader, const SyncEvent *event, void *data)
{
    ThreadsView *view = data;
    Reading *reading = &view->reading;
    if (event->kind == SYNC_DONE)
        reading->job = 0;
    if (reading->bytes)
        network_show_error(reader, event);
    else if (event->kind == SYNC_ARTICLE && event->bytes)
        show(view, event->bytes);
    else if (event->error && !reading->problem)
        reading->problem = g_strdup(event->error->message);
}

static void ask_server(ThreadsView *view)
{
    Reader *reader = view->view.reader;
    Reading *reading = &view->reading;
    g_autoptr(ArticleInfo) info = store_article_info(reader->store, reading->id, NULL);
    g_autoptr(GBytes) bytes = NULL;
    JobId job = info && info->status.state == STATE_MISSING
                    ? sync_look_up(reader->sync, &(LookUp){.message_id = info->message_id})
                    : sync_open(reader->sync, reading->id, &bytes);
    reading->job = network_follow(reader, job, hear_of_article, view);
    if (bytes)
        show(view, bytes);
}

static void read_ahead(ThreadsView *view)
{
    Reader *reader = view->view.reader;
    g_autoptr(GArray) next = g_array_new(FALSE, FALSE, sizeof(ArticleId));
    Place place = view->list->cursor;
    while (next->len < config_number(reader->config, SETTING_READ_AHEAD) &&
           thread_list_seek_unread(view->list, &place, 1, REACH_READY))
        g_array_append_val(next,
                           tree_row(thread_list_tree(view->list, place.entry), place.row)->id);
    if (next->len > 0)
        sync_read_ahead(reader->sync, (ArticleId *)next->data, next->len);
}

void reading_close(ThreadsView *view)
{
    Reading *reading = &view->reading;
    if (!reading->id)
        return;
    /* What was shown is still to be stored; what was not is no longer wanted. */
    if (reading->bytes)
        network_ignore(view->view.reader, &reading->job);
    else
        network_abandon(view->view.reader, &reading->job);
    errand_cancel(&reading->rendering);
    errand_cancel(&reading->finding_links);
    view->last_seen = reading->id;
    g_clear_pointer(&reading->bytes, g_bytes_unref);
    g_clear_pointer(&reading->article, article_free);
    g_free(reading->problem);
    pager_clear(&reading->pager);
    *reading = (Reading){.flags = reading->flags & ~PAGE_ROT13};
    view->view.context = IN_LIST;
}

/* A folded thread is taken up at its first unread article. */
static Place place_to_read(ThreadList *list)
{
    Place place = list->cursor, unread = {place.entry, -1};
    if (!thread_list_is_folded(list, place.entry))
        return place;
    const Tree *tree = thread_list_tree(list, place.entry);
    Place first = {place.entry, tree_first_listed(tree, 0)};
    if (tree->totals.unread > 0 && thread_list_seek_unread(list, &unread, 1, REACH_READY) &&
        unread.entry == place.entry)
        return unread;
    return first;
}

void reading_open(ThreadsView *view)
{
    ThreadList *list = view->list;
    if (!list->current || (view->reading.id == list->current && !view->reading.problem))
        return;
    reading_close(view);
    thread_list_select(list, place_to_read(list));
    thread_list_fold(list, false);
    view->reading.id = list->current;
    pager_clear(&view->reading.pager);
    view->reading.pager.words = g_strdup(view->words);
    view->view.context = IN_ARTICLE;
    reading_reload(view);
    if (!view->reading.bytes && !view->reading.problem && !view->reading.rendering)
        ask_server(view);
    read_ahead(view);
}

void reading_reload(ThreadsView *view)
{
    Reading *reading = &view->reading;
    if (reading->id && !reading->rendering && (!reading->bytes || reading->is_stale))
        reading_render(view, 0);
}

static void draw_bar(ThreadsView *view, Pen pen)
{
    const Reading *reading = &view->reading;
    const char *line = glyph(GLYPH_HORIZONTAL);
    g_autoptr(GString) place = g_string_new("");
    if (view->charset)
        g_string_append_printf(place, " %s %s", view->charset, line);
    if (reading->flags & PAGE_ROT13)
        g_string_append_printf(place, " ROT13 %s", line);
    g_string_append_printf(place, " %d/%u %s", view->list->cursor.row + 1,
                           thread_list_tree(view->list, view->list->cursor.entry)->rows->len, line);
    if (reading->article)
        g_string_append_printf(place, " %d%% %s", pager_percent(&view->reading.pager), line);
    pen_text_right(&pen, STYLE_BORDER, place->str);

    pen_text(&pen, STYLE_BORDER, line);
    g_autoptr(ArticleInfo) info = store_article_info(view->view.reader->store, reading->id, NULL);
    if (info && info->status.state != STATE_MISSING) {
        g_autofree char *from = format_header(view->charset, info->raw_author, info->author);
        g_autofree char *subject = format_header(view->charset, info->raw_subject, info->subject);
        g_autofree char *author = author_name(from);
        Pen name = {pen.y, pen.x, pen.x + pen_room(&pen) / 2, false};
        pen_printf(&name, STYLE_AUTHOR, " %s:", author);
        pen.x = name.x;
        pen_printf(&pen, STYLE_TITLE, " %s", subject);
    } else if (info) {
        pen_printf(&pen, STYLE_TITLE, " %s", info->message_id);
    }
    pen_skip(&pen, 1);
    pen_repeat(&pen, STYLE_BORDER, GLYPH_HORIZONTAL, pen_room(&pen));
}

void reading_draw(ThreadsView *view, Area area)
{
    Reader *reader = view->view.reader;
    Reading *reading = &view->reading;
    /* A margin, unless an 80-column text would have to wrap for it. */
    int margin = area.width > 80;
    Area text = {area.y + 1, area.x + margin, area.height - 1, area.width - margin};
    if (reading->article)
        pager_draw(reader, &reading->pager, text);
    else if (reading->rendering)
        paint_notice(text, _("Opening the article"), "");
    else if (reading->problem)
        paint_notice(text, _("This article cannot be shown"), reading->problem);
    else if (network_problem(reader, NULL))
        frame_notice(reader, text, _("Not fetched, and the server cannot be reached"),
                     _("It will show when the server is back. {mark} marks it for later."));
    else
        paint_notice(text, _("Fetching the article"), "");
    draw_bar(view, pen_for_row(area, 0, false));
}

static void toggle_page_flag(Reader *reader, PageFlags flag)
{
    ThreadsView *view = threads_view(reader);
    view->reading.flags ^= flag;
    if (view->reading.article || view->reading.rendering)
        reading_render(view, flag == PAGE_ROT13 ? view->reading.pager.top : 0);
}

void act_headers(Reader *reader)
{
    toggle_page_flag(reader, PAGE_ALL_HEADERS);
}

void act_source(Reader *reader)
{
    toggle_page_flag(reader, PAGE_SOURCE);
}

void act_rot13(Reader *reader)
{
    toggle_page_flag(reader, PAGE_ROT13);
}

void act_fold_quotes(Reader *reader)
{
    ThreadsView *view = threads_view(reader);
    reader->choices.fold_quotes = !(view->reading.pager.flags & LAYOUT_FOLD_QUOTES);
    pager_set_flags(&view->reading.pager, view->reading.pager.flags ^ LAYOUT_FOLD_QUOTES);
}

void act_skip_quote(Reader *reader)
{
    if (threads_view(reader)->reading.article)
        pager_skip_quote(reader, &threads_view(reader)->reading.pager);
}

void act_zoom(Reader *reader)
{
    reader->choices.zoomed = !reader->choices.zoomed;
}

static void complete_charset(G_GNUC_UNUSED Reader *reader, G_GNUC_UNUSED const char *before,
                             GPtrArray *words)
{
    static const char *const common[] = {
        "big5",       "euc-jp",     "euc-kr",       "gbk",          "iso-2022-jp",
        "iso-8859-2", "iso-8859-7", "iso-8859-15",  "koi8-r",       "koi8-u",
        "shift_jis",  "utf-8",      "windows-1250", "windows-1251", "windows-1252"};
    for (gsize i = 0; i < G_N_ELEMENTS(common); i++)
        g_ptr_array_add(words, g_strdup(common[i]));
}

static void force_charset(Reader *reader, const char *charset, void *data)
{
    ThreadsView *view = data;
    g_autoptr(GError) error = NULL;
    /* Trying it on nothing tells whether iconv knows it. */
    g_autoptr(GBytes) nothing = g_bytes_new_static("\n", 1);
    g_autoptr(Article) trial = article_parse(nothing, *charset ? charset : NULL, &error);
    if (trial) {
        g_free(view->charset);
        view->charset = *charset ? g_strdup(charset) : NULL;
    }
    if (trial && (view->reading.article || view->reading.rendering))
        reading_render(view, 0);
    reader_check(reader, error);
}

void act_charset(Reader *reader)
{
    prompt_ask(reader, &(Question){.label = _("Charset (none for the usual):"),
                                   .history = "charset",
                                   .complete = complete_charset,
                                   .accepted = force_charset,
                                   .data = threads_view(reader)});
}
