/* Choosing what the thread list shows, and in which order. */
#include "handlers.h"
#include "menu.h"
#include "network.h"
#include "threads_view.h"

void act_toggle_fold(Reader *reader)
{
    ThreadsView *view = threads_view(reader);
    if (view->list->current)
        view->view.ops->fold(&view->view,
                             !thread_list_is_folded(view->list, view->list->cursor.entry));
}

void act_fold_all(Reader *reader)
{
    ThreadsView *view = threads_view(reader);
    reading_close(view);
    thread_list_fold_all(view->list);
    if (!view->is_search)
        reader->choices.fold_threads = view->list->all_folded;
}

static void choose_order(Reader *reader, int index, void *data)
{
    ThreadsView *view = data;
    ListOptions *options = &view->list->selection.options;
    if (index > ORDER_AUTHOR)
        options->unthreaded = !options->unthreaded;
    else
        options->order = (ThreadOrder)index;
    if (!view->is_search)
        reader->choices.list =
            (ListOptions){.order = options->order, .unthreaded = options->unthreaded};
    if (index > ORDER_AUTHOR || view->reading.id)
        threads_view_restart(view, false);
    else
        thread_list_reorder(view->list);
}

void act_sort(Reader *reader)
{
    ThreadsView *view = threads_view(reader);
    Menu *menu = menu_new(_("Sort"), NULL, choose_order, view, NULL);
    menu_add(menu, 'l', "%s", _("By latest activity"));
    menu_add(menu, 'd', "%s", _("By date"));
    menu_add(menu, 'c', "%s", _("By score"));
    menu_add(menu, 's', "%s", _("By subject"));
    menu_add(menu, 'a', "%s", _("By author"));
    menu_add(menu, 't', "%s",
             view->list->selection.options.unthreaded ? _("With threads") : _("Without threads"));
    menu_point_at(menu, (int)view->list->selection.options.order);
    menu_show(reader, menu);
}

void act_toggle_hidden(Reader *reader)
{
    ThreadsView *view = threads_view(reader);
    bool shown = view->list->selection.with_hidden = !view->list->selection.with_hidden;
    threads_view_restart(view, true);
    reader_say(reader, "%s",
               shown ? _("Showing killed articles, marked K.") : _("Hiding killed articles."));
}

static void report_listed(Reader *reader, const SyncEvent *event, G_GNUC_UNUSED void *data)
{
    long count = (long)event->totals.listed;
    network_show_error(reader, event);
    if (event->kind != SYNC_DONE || event->error)
        return;
    if (count > 0)
        reader_say(reader, ngettext("Listed %s more article.", "Listed %s more articles.", count),
                   digits(count).text);
    else
        reader_say(reader, "%s", _("The server has no more."));
}

static const int64_t older_counts[] = {500, 5000, 0};

static void load_older(Reader *reader, int index, void *group)
{
    network_follow(reader, sync_load_older(reader->sync, group, older_counts[index]), report_listed,
                   NULL);
}

void act_older(Reader *reader)
{
    const char *group = threads_view(reader)->list->selection.group;
    if (!group) {
        reader_say(reader, "%s",
                   _("Older articles are listed group by group; open a group first."));
        return;
    }
    Menu *menu = menu_new(_("List older articles"), NULL, load_older, g_strdup(group), g_free);
    for (const int64_t *count = older_counts; *count; count++)
        menu_add(menu, 0, ngettext("%s more article", "%s more articles", *count),
                 digits(*count).text);
    menu_add(menu, 'a', "%s", _("All that the server has"));
    menu_show(reader, menu);
}

void act_complete_thread(Reader *reader)
{
    ArticleId member = threads_view(reader)->list->current;
    if (member)
        network_follow(reader, sync_complete_thread(reader->sync, member), report_listed, NULL);
}
