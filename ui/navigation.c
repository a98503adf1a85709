/* Getting about in the thread list. */
#include "groups_view.h"
#include "handlers.h"
#include "network.h"
#include "threads_view.h"
#include "workers.h"

/* Counts can lag behind marks, so the first "unread" thread need not be one. */
enum { UNREAD_CANDIDATES = 50, ENOUGH_ARTICLES = 1000 };

typedef struct {
    ThreadsView *view;
    Selection selection;
    GArray *articles;
} UnreadSearch;

static bool add_unread(Store *store, UnreadSearch *search, ArticleId entry, GError **error)
{
    if (search->selection.options.unthreaded) {
        g_array_append_val(search->articles, entry);
        return true;
    }
    Scope scope = selection_scope(&search->selection);
    g_autoptr(GArray) nodes = store_load_thread(store, entry, &scope, error);
    for (guint i = 0; nodes && i < nodes->len; i++) {
        const ThreadNode *node = &g_array_index(nodes, ThreadNode, i);
        if (node->in_scope && is_to_be_read(node->status))
            g_array_append_val(search->articles, node->id);
    }
    return nodes != NULL;
}

static bool list_unread(Store *store, void *data, GError **error)
{
    UnreadSearch *search = data;
    g_autoptr(GArray) entries = selection_list(&search->selection, store, error);
    for (guint i = 0; entries && i < entries->len && search->articles->len < ENOUGH_ARTICLES; i++)
        if (!add_unread(store, search, g_array_index(entries, ListEntry, i).id, error))
            return false;
    return entries != NULL;
}

static void open_or_explain(void *data, ArticleId article)
{
    ThreadsView *view = data;
    if (!threads_view_open_article(view, article))
        reader_advise(view->view.reader, _("That article is hidden; {toggle-hidden} shows it."));
}

bool threads_view_open_article(ThreadsView *view, ArticleId article)
{
    if (thread_list_put_off_for(view->list, article, (Sequel){open_or_explain, view, article}))
        return true;
    thread_list_reveal(view->list, article);
    if (view->list->current != article)
        return false;
    /* Or the first row would stand for the thread's first unread article. */
    thread_list_fold(view->list, false);
    reading_open(view);
    return true;
}

static void open_first_unread(Reader *reader, void *data)
{
    const UnreadSearch *search = data;
    ThreadsView *view = search->view;
    if (reader->prompt || reader->menu)
        return;
    for (guint i = 0; i < search->articles->len; i++) {
        ArticleId article = g_array_index(search->articles, ArticleId, i);
        /* Only the screen's handle knows of the latest marks. */
        if (article != view->reading.id &&
            is_to_be_read(store_article_status(reader->store, article)) &&
            threads_view_open_article(view, article))
            return;
    }
    if (search->selection.query || !groups_view_open_next(reader))
        reader_say(reader, "%s", _("No more unread articles."));
}

static void unread_search_free(void *data)
{
    UnreadSearch *search = data;
    selection_clear(&search->selection);
    g_array_unref(search->articles);
    g_free(search);
}

/* For when none is near below the cursor: the first of the whole list, or else the next group. */
static void ask_for_unread(ThreadsView *view)
{
    static const ErrandKind kind = {LANE_READING, list_unread, open_first_unread,
                                    unread_search_free};
    UnreadSearch *search = g_new0(UnreadSearch, 1);
    search->view = view;
    search->articles = g_array_new(FALSE, FALSE, sizeof(ArticleId));
    selection_copy(&search->selection, &view->list->selection);
    search->selection.with_read = false;
    search->selection.options.limit = UNREAD_CANDIDATES;
    errand_start(view->view.reader, &kind, search, &view->errand);
    errand_hold_keys(view->errand);
}

static void go_to_unread(void *data, int64_t direction)
{
    ThreadsView *view = data;
    ThreadList *list = view->list;
    Place place = list->cursor;
    /* Until it is opened, the article under the cursor is itself the next. */
    place.row -= direction > 0 && !view->reading.id;
    if (list->current && thread_list_seek_unread(list, &place, (int)direction, REACH_KEY)) {
        thread_list_select(list, place);
        reading_open(view);
    } else if (thread_list_put_off(list, (Sequel){go_to_unread, view, direction})) {
        return;
    } else if (direction > 0) {
        ask_for_unread(view);
    } else {
        reader_say(list->reader, "%s", _("No unread article is near above."));
    }
}

void threads_view_next_unread(View *view)
{
    go_to_unread(view, 1);
}

static void start_reading(ThreadsView *view)
{
    ThreadList *list = view->list;
    Place place = list->cursor;
    if (thread_list_is_placeholder(list, place)) {
        place.row = tree_first_listed(thread_list_tree(list, place.entry), place.row);
        thread_list_select(list, place);
    }
    reading_open(view);
}

void threads_view_read_on(View *view)
{
    ThreadsView *self = (ThreadsView *)view;
    Reading *reading = &self->reading;
    if (!reading->id && self->list->current)
        start_reading(self);
    else if (reading->article && !pager_is_at_end(&reading->pager))
        view_step_pages(view, 1);
    else if ((!reading->job && !reading->rendering) || reading->article ||
             network_problem(view->reader, NULL))
        threads_view_next_unread(view);
}

void act_previous_unread(Reader *reader)
{
    go_to_unread(threads_view(reader), -1);
}

/* Opening a missing article asks every server for it, which is not for a passing key to do. */
static bool seek_article(ThreadsView *view, Place *place, int direction)
{
    while (thread_list_walk(view->list, place, direction, REACH_KEY) > 0) {
        if (!view->reading.id || !thread_list_is_placeholder(view->list, *place))
            return true;
    }
    return false;
}

static void move_to(ThreadsView *view, const Place *found, Sequel sequel)
{
    if (found) {
        thread_list_select(view->list, *found);
        threads_view_follow_cursor(view);
    } else if (!thread_list_put_off(view->list, sequel)) {
        reader_say(view->view.reader, "%s",
                   sequel.argument > 0 ? _("This is the last.") : _("This is the first."));
    }
}

static void move_by_article(void *data, int64_t direction)
{
    ThreadsView *view = data;
    Place place = view->list->cursor;
    bool found = seek_article(view, &place, (int)direction);
    move_to(view, found ? &place : NULL, (Sequel){move_by_article, view, direction});
}

static void move_by_thread(void *data, int64_t direction)
{
    ThreadsView *view = data;
    Place place = view->list->cursor;
    bool found = thread_list_seek_thread(view->list, &place, (int)direction, REACH_KEY);
    move_to(view, found ? &place : NULL, (Sequel){move_by_thread, view, direction});
}

void act_next_article(Reader *reader)
{
    move_by_article(threads_view(reader), 1);
}

void act_previous_article(Reader *reader)
{
    move_by_article(threads_view(reader), -1);
}

void act_next_thread(Reader *reader)
{
    move_by_thread(threads_view(reader), 1);
}

void act_previous_thread(Reader *reader)
{
    move_by_thread(threads_view(reader), -1);
}

void act_parent(Reader *reader)
{
    ThreadsView *view = threads_view(reader);
    ArticleId parent = store_parent_of(reader->store, view->list->current);
    if (!parent) {
        reader_say(reader, "%s", _("This article answers no other."));
        return;
    }
    thread_list_reveal(view->list, parent);
    if (view->list->current != parent)
        reader_advise(reader, _("Its parent is hidden; {toggle-hidden} shows it."));
    threads_view_follow_cursor(view);
}

void act_last_seen(Reader *reader)
{
    ThreadsView *view = threads_view(reader);
    if (!view->last_seen)
        reader_say(reader, "%s", _("No article was opened before."));
    else
        open_or_explain(view, view->last_seen);
}
