/* The rows of a list's threads. Short threads are loaded as they are needed; long ones behind the
 * screen, and are kept. */
#include "thread_list_private.h"
#include "workers.h"

enum {
    BIG_TREE = 400,     /* Nodes. Such a tree is kept, and is loaded ahead and again by a worker. */
    LONG_THREAD = 2000, /* Nodes. A frame does not wait for such a one. */
    MOST_CACHED_NODES = 300000,
    MOST_CACHED_TREES = 2000,
};

typedef struct {
    ThreadList *list;
    Selection selection;
    ArticleId thread;
    guint reloads; /* The list's, when this began. */
    GArray *nodes;
} TreeLoad;

/* Big trees stay, to be reloaded behind the screen; the others are cheap to load again. */
static gboolean is_cheap(G_GNUC_UNUSED void *key, void *value, void *node_count)
{
    Tree *tree = value;
    tree->stale = true;
    if (tree->nodes->len < BIG_TREE)
        return TRUE;
    *(gsize *)node_count += tree->nodes->len;
    return *(gsize *)node_count > MAX(MOST_CACHED_NODES, tree->nodes->len);
}

void thread_list_drop_trees(ThreadList *list)
{
    gsize node_count = 0;
    g_hash_table_foreach_remove(list->trees, is_cheap, &node_count);
    list->reloads++;
}

static gboolean is_other(void *key, G_GNUC_UNUSED void *tree, void *spared)
{
    return key != spared;
}

void thread_list_forget_trees(ThreadList *list, ArticleId spared)
{
    errand_cancel(&list->tree_loading);
    list->asked_for = 0;
    g_hash_table_foreach_remove(list->trees, is_other,
                                list->selection.options.unthreaded ? NULL : ID_KEY(spared));
    g_hash_table_remove_all(list->surveyed);
}

void thread_list_trim(ThreadList *list)
{
    if (g_hash_table_size(list->trees) > MOST_CACHED_TREES)
        thread_list_drop_trees(list);
}

Tree *thread_list_plant(ThreadList *list, ArticleId thread, GArray *nodes)
{
    Scope scope = selection_scope(&list->selection);
    Tree *tree = tree_new(nodes, &scope, list->kept);
    g_hash_table_insert(list->trees, ID_KEY(thread), tree);
    return tree;
}

static bool run_tree_load(Store *store, void *data, GError **error)
{
    TreeLoad *load = data;
    Scope scope = selection_scope(&load->selection);
    load->nodes = store_load_thread(store, load->thread, &scope, error);
    return load->nodes != NULL;
}

static void finish_tree_load(G_GNUC_UNUSED Reader *reader, void *data)
{
    TreeLoad *load = data;
    ThreadList *list = load->list;
    list->asked_for = 0;
    thread_list_plant(list, load->thread, g_steal_pointer(&load->nodes))->stale =
        load->reloads != list->reloads;
    thread_list_place_cursor(list, list->awaits_top && !list->listing);
}

static void tree_load_free(void *data)
{
    TreeLoad *load = data;
    selection_clear(&load->selection);
    g_clear_pointer(&load->nodes, g_array_unref);
    g_free(load);
}

static void start_tree_load(ThreadList *list, ArticleId thread)
{
    static const ErrandKind kind = {LANE_READING, run_tree_load, finish_tree_load, tree_load_free};
    TreeLoad *load = g_new(TreeLoad, 1);
    *load = (TreeLoad){.list = list, .thread = thread, .reloads = list->reloads};
    list->asked_for = thread;
    selection_copy(&load->selection, &list->selection);
    errand_start(list->reader, &kind, load, &list->tree_loading);
}

static GArray *load_nodes(const ThreadList *list, ArticleId id)
{
    Store *store = list->reader->store;
    Scope scope = selection_scope(&list->selection);
    g_autoptr(GError) error = NULL;
    bool alone = list->selection.options.unthreaded;
    GArray *nodes = alone ? NULL : store_load_thread(store, id, &scope, &error);
    reader_check(list->reader, error);
    if (!nodes)
        nodes = g_array_new(FALSE, FALSE, sizeof(ThreadNode));
    if (alone) {
        ThreadNode node = {
            .id = id, .parent = NO_PARENT, .status = store_article_status(store, id)};
        node.in_scope = !node.status.hidden || scope.with_hidden;
        g_array_append_val(nodes, node);
    }
    return nodes;
}

Tree *thread_list_tree(ThreadList *list, int entry)
{
    ArticleId id = thread_list_entry_id(list, entry);
    Tree *tree = g_hash_table_lookup(list->trees, ID_KEY(id));
    if (!tree)
        return thread_list_plant(list, id, load_nodes(list, id));
    if (tree->stale && !list->tree_loading) {
        tree->stale = false;
        start_tree_load(list, id);
    }
    return tree;
}

static bool lacks_tree(const ThreadList *list, ArticleId id, int least_size)
{
    return !list->selection.options.unthreaded && !g_hash_table_contains(list->trees, ID_KEY(id)) &&
           store_thread_size(list->reader->store, id, least_size) == least_size;
}

bool thread_list_is_ready(ThreadList *list, int entry)
{
    ArticleId id = thread_list_entry_id(list, entry);
    bool has_failed = id == list->asked_for && !list->tree_loading;
    if (has_failed || !lacks_tree(list, id, LONG_THREAD))
        return true;
    if (!list->tree_loading)
        start_tree_load(list, id);
    return false;
}

static void survey(ThreadList *list, int entry)
{
    if (list->tree_loading || !thread_list_has_entry(list, entry))
        return;
    ArticleId id = thread_list_entry_id(list, entry);
    if (g_hash_table_add(list->surveyed, ID_KEY(id)) && lacks_tree(list, id, BIG_TREE))
        start_tree_load(list, id);
}

void thread_list_look_ahead(ThreadList *list)
{
    for (int distance = 1; distance <= LONGEST_LOOK; distance++) {
        survey(list, list->cursor.entry + distance);
        survey(list, list->cursor.entry - distance);
    }
}
