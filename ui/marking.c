/* The marks and tags of the thread list. */
#include "handlers.h"
#include "marks.h"
#include "threads_view.h"

/* Of the cursor's thread: its rows, or with `whole` also what the list leaves out. */
static GArray *thread_members(ThreadsView *view, bool whole)
{
    GArray *members = g_array_new(FALSE, FALSE, sizeof(ArticleId));
    if (!view->list->current)
        return members;
    const Tree *tree = thread_list_tree(view->list, view->list->cursor.entry);
    for (int i = 0; !whole && i < (int)tree->rows->len; i++) {
        if (!tree_row(tree, i)->context)
            g_array_append_val(members, tree_row(tree, i)->id);
    }
    for (guint i = 0; whole && i < tree->nodes->len; i++) {
        const ThreadNode *node = &g_array_index(tree->nodes, ThreadNode, i);
        if (node->status.state != STATE_MISSING)
            g_array_append_val(members, node->id);
    }
    return members;
}

static GArray *under_cursor(ThreadsView *view)
{
    if (view->list->current && thread_list_is_folded(view->list, view->list->cursor.entry))
        return thread_members(view, false);
    g_autoptr(ArticleInfo) info = threads_view_article(view);
    return info ? g_array_append_val(g_array_new(FALSE, FALSE, sizeof(ArticleId)), info->id) : NULL;
}

static int compare_tag_order(const void *left, const void *right, void *tags)
{
    return GPOINTER_TO_INT(g_hash_table_lookup(tags, ID_KEY(*(const ArticleId *)left))) -
           GPOINTER_TO_INT(g_hash_table_lookup(tags, ID_KEY(*(const ArticleId *)right)));
}

GArray *threads_view_take_targets(ThreadsView *view)
{
    if (g_hash_table_size(view->tags) == 0)
        return under_cursor(view);
    GArray *targets = g_array_new(FALSE, FALSE, sizeof(ArticleId));
    GHashTableIter tags;
    g_hash_table_iter_init(&tags, view->tags);
    for (void *key; g_hash_table_iter_next(&tags, &key, NULL);)
        g_array_append_vals(targets, &(ArticleId){KEY_ID(key)}, 1);
    g_array_sort_with_data(targets, compare_tag_order, view->tags);
    g_hash_table_remove_all(view->tags);
    return targets;
}

static void keep_rows(ThreadsView *view, const GArray *articles)
{
    for (guint i = 0; i < articles->len; i++)
        thread_list_keep(view->list, g_array_index(articles, ArticleId, i));
}

static bool hides_list(const ThreadsView *view)
{
    return view->reading.id && view->view.reader->choices.zoomed;
}

static void toggle_marks(ThreadsView *view, GArray *articles, Mark mark)
{
    if (!articles || articles->len == 0)
        return;
    keep_rows(view, articles);
    marks_choose(view->view.reader, articles, mark, hides_list(view));
}

/* With no article open, the cursor moves on, so that the key can be pressed again. */
static void move_on(ThreadsView *view)
{
    if (!view->reading.id)
        thread_list_step(view->list, 1);
}

void act_mark(Reader *reader)
{
    g_autoptr(GArray) targets = threads_view_take_targets(threads_view(reader));
    toggle_marks(threads_view(reader), targets, MARK_WANTED);
}

void act_mark_thread(Reader *reader)
{
    g_autoptr(GArray) members = thread_members(threads_view(reader), false);
    toggle_marks(threads_view(reader), members, MARK_WANTED);
}

static void set_read(ThreadsView *view, bool read)
{
    bool tagged = g_hash_table_size(view->tags) > 0;
    g_autoptr(GArray) targets = threads_view_take_targets(view);
    if (!targets)
        return;
    keep_rows(view, targets);
    marks_set(view->view.reader, targets, MARK_READ, read, targets->len > 1 || hides_list(view));
    if (!tagged)
        move_on(view);
}

void act_mark_read(Reader *reader)
{
    set_read(threads_view(reader), true);
}

void act_mark_unread(Reader *reader)
{
    set_read(threads_view(reader), false);
}

static void leave_thread(void *data, G_GNUC_UNUSED int64_t unused)
{
    ThreadsView *view = data;
    Place place = view->list->cursor;
    if (thread_list_seek_thread(view->list, &place, 1, REACH_KEY)) {
        reading_close(view);
        thread_list_select(view->list, place);
    }
    thread_list_put_off(view->list, (Sequel){leave_thread, view, 0});
}

void act_mark_thread_read(Reader *reader)
{
    ThreadsView *view = threads_view(reader);
    g_autoptr(GArray) rows = thread_members(view, false);
    g_autoptr(GArray) members = thread_members(view, true);
    keep_rows(view, rows);
    if (members->len > 0)
        marks_choose(reader, members, MARK_READ, hides_list(view));
    leave_thread(view, 0);
}

void act_star(Reader *reader)
{
    g_autoptr(GArray) targets = threads_view_take_targets(threads_view(reader));
    toggle_marks(threads_view(reader), targets, MARK_STARRED);
}

void act_tag(Reader *reader)
{
    ThreadsView *view = threads_view(reader);
    g_autoptr(GArray) articles = under_cursor(view);
    if (!articles || articles->len == 0)
        return;
    bool tagged = g_hash_table_contains(view->tags, ID_KEY(g_array_index(articles, ArticleId, 0)));
    for (guint i = 0; i < articles->len; i++) {
        void *key = ID_KEY(g_array_index(articles, ArticleId, i));
        if (tagged)
            g_hash_table_remove(view->tags, key);
        else
            g_hash_table_insert(view->tags, key, GINT_TO_POINTER(++view->tags_given));
    }
    move_on(view);
}

void act_untag_all(Reader *reader)
{
    g_hash_table_remove_all(threads_view(reader)->tags);
}
