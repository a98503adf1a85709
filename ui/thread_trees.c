/* The rows of a list's threads. Small trees are loaded as they are needed. Large ones are loaded
 * behind the screen, ahead of the cursor and again after each change, and are kept meanwhile. */
#include "thread_list_private.h"
#include "workers.h"

enum {
    KEPT_NODES = 400,
    SLOW_NODES = 2000, /* A frame does not wait for so many. */
    MOST_CACHED_NODES = 300000,
    MOST_CACHED_TREES = 2000,
};

typedef struct {
    ThreadList *list;
    Selection selection;
    ArticleId thread;
    guint reloads; /* The list's, when this began. */
    ThreadCounts counts;
    GArray *nodes;
} TreeLoad;

typedef struct {
    ArticleId spared;
    gsize nodes;
} Weeding;

static gboolean is_dropped(void *key, void *value, void *data)
{
    Tree *tree = value;
    Weeding *weeding = data;
    tree->stale = true;
    if (tree->nodes->len < KEPT_NODES)
        return TRUE;
    weeding->nodes += tree->nodes->len;
    return KEY_ID(key) != weeding->spared && weeding->nodes > MOST_CACHED_NODES;
}

void thread_list_drop_trees(ThreadList *list)
{
    int entry = list->cursor.entry;
    Weeding weeding = {thread_list_has_entry(list, entry) ? thread_list_entry_id(list, entry) : 0,
                       0};
    g_hash_table_foreach_remove(list->trees, is_dropped, &weeding);
    list->reloads++;
}

static gboolean is_other(void *key, G_GNUC_UNUSED void *tree, void *spared)
{
    return key != spared;
}

void thread_list_stop_loading(ThreadList *list)
{
    errand_cancel(&list->tree_loading);
    Tree *tree = g_hash_table_lookup(list->trees, ID_KEY(list->asked_for));
    if (tree)
        tree->stale = true;
    g_hash_table_remove(list->surveyed, ID_KEY(list->asked_for));
    list->asked_for = 0;
}

void thread_list_forget_trees(ThreadList *list, ArticleId spared)
{
    thread_list_stop_loading(list);
    g_hash_table_foreach_remove(list->trees, is_other,
                                list->selection.options.unthreaded ? NULL : ID_KEY(spared));
    g_hash_table_remove_all(list->surveyed);
}

void thread_list_renew_trees(ThreadList *list)
{
    thread_list_stop_loading(list);
    Scope scope = selection_scope(&list->selection);
    GHashTableIter trees;
    g_hash_table_iter_init(&trees, list->trees);
    for (const Tree *old; g_hash_table_iter_next(&trees, NULL, (void **)&old);) {
        if (old->stale || old->nodes->len < SLOW_NODES)
            g_hash_table_iter_remove(&trees);
        else
            g_hash_table_iter_replace(
                &trees, tree_new(g_array_ref(old->nodes), old->counts, &scope, list->kept));
    }
    g_hash_table_remove_all(list->surveyed);
}

void thread_list_trim(ThreadList *list)
{
    if (g_hash_table_size(list->trees) > MOST_CACHED_TREES)
        thread_list_drop_trees(list);
}

static Tree *plant(ThreadList *list, ArticleId thread, GArray *nodes, ThreadCounts counts)
{
    Scope scope = selection_scope(&list->selection);
    Tree *tree = tree_new(nodes, counts, &scope, list->kept);
    g_hash_table_insert(list->trees, ID_KEY(thread), tree);
    return tree;
}

static bool run_tree_load(Store *store, void *data, GError **error)
{
    TreeLoad *load = data;
    Scope scope = selection_scope(&load->selection);
    load->counts = store_thread_counts(store, load->thread);
    load->nodes = store_load_thread(store, load->thread, &scope, error);
    return load->nodes != NULL;
}

static bool is_sequel_wanted(const ThreadList *list)
{
    const Reader *reader = list->reader;
    return list->sequel.run && list->keys_at_sequel == reader->keys_pressed && !reader->prompt &&
           !reader->menu;
}

static void finish_tree_load(G_GNUC_UNUSED Reader *reader, void *data)
{
    TreeLoad *load = data;
    ThreadList *list = load->list;
    list->asked_for = 0;
    plant(list, load->thread, g_steal_pointer(&load->nodes), load->counts)->stale =
        load->reloads != list->reloads;
    Sequel sequel = list->sequel;
    bool goes_on = is_sequel_wanted(list);
    list->sequel.run = NULL;
    thread_list_place_cursor(list, list->awaits_top && !list->listing);
    if (goes_on) {
        list->laid_out = load->thread;
        sequel.run(sequel.data, sequel.argument);
        list->laid_out = 0;
    }
}

static void tree_load_free(void *data)
{
    TreeLoad *load = data;
    selection_clear(&load->selection);
    g_clear_pointer(&load->nodes, g_array_unref);
    g_free(load);
}

static const ErrandKind AHEAD = {LANE_READING, run_tree_load, finish_tree_load, tree_load_free};
static const ErrandKind FOR_KEY = {LANE_RENDERING, run_tree_load, finish_tree_load, tree_load_free};

static void start_tree_load(ThreadList *list, ArticleId thread, const ErrandKind *kind)
{
    TreeLoad *load = g_new(TreeLoad, 1);
    *load = (TreeLoad){.list = list, .thread = thread, .reloads = list->reloads};
    list->asked_for = thread;
    list->sequel.run = NULL;
    selection_copy(&load->selection, &list->selection);
    errand_start(list->reader, kind, load, &list->tree_loading);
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

static Tree *load_here(ThreadList *list, ArticleId id)
{
    /* What a worker is loading would come later, and be older. */
    if (id == list->asked_for)
        thread_list_stop_loading(list);
    ThreadCounts counts = store_thread_counts(list->reader->store, id);
    return plant(list, id, load_nodes(list, id), counts);
}

void thread_list_replant(ThreadList *list, int entry)
{
    Tree old = *thread_list_tree(list, entry);
    plant(list, thread_list_entry_id(list, entry), g_array_ref(old.nodes), old.counts)->stale =
        old.stale;
}

Tree *thread_list_tree(ThreadList *list, int entry)
{
    ArticleId id = thread_list_entry_id(list, entry);
    Tree *tree = g_hash_table_lookup(list->trees, ID_KEY(id));
    if (!tree)
        return load_here(list, id);
    if (tree->stale && !list->tree_loading) {
        tree->stale = false;
        start_tree_load(list, id, &AHEAD);
    }
    return tree;
}

static bool lacks_tree(const ThreadList *list, ArticleId id, int least_size)
{
    return !list->selection.options.unthreaded && !g_hash_table_contains(list->trees, ID_KEY(id)) &&
           store_thread_size(list->reader->store, id, least_size) == least_size;
}

static bool lags(const ThreadList *list, ArticleId id, const Tree *tree)
{
    if (!tree || tree->nodes->len < KEPT_NODES || id == list->laid_out)
        return false;
    ThreadCounts now = store_thread_counts(list->reader->store, id);
    return now.listed != tree->counts.listed || now.unread > tree->counts.unread;
}

bool thread_list_reaches(ThreadList *list, ArticleId thread, Reach reach, bool is_to_be_fresh)
{
    const Tree *tree = g_hash_table_lookup(list->trees, ID_KEY(thread));
    bool is_lagging = is_to_be_fresh && lags(list, thread, tree);
    bool has_failed = thread == list->asked_for && !list->tree_loading;
    if (reach == REACH_ANY || has_failed ||
        !(is_lagging ? tree->nodes->len >= SLOW_NODES : lacks_tree(list, thread, SLOW_NODES))) {
        if (is_lagging)
            load_here(list, thread);
        return true;
    }
    /* A load that no key began may be older than the latest arrival, or behind a slow search. */
    if (reach == REACH_KEY && !(thread == list->asked_for && list->sequel.run))
        thread_list_stop_loading(list);
    if (!list->tree_loading)
        start_tree_load(list, thread, reach == REACH_KEY ? &FOR_KEY : &AHEAD);
    list->is_cut_short |= reach == REACH_KEY;
    return false;
}

bool thread_list_is_ready(ThreadList *list, int entry)
{
    return thread_list_reaches(list, thread_list_entry_id(list, entry), REACH_READY, false);
}

bool thread_list_put_off(ThreadList *list, Sequel sequel)
{
    if (!list->is_cut_short)
        return false;
    list->is_cut_short = false;
    list->seeking = STAY;
    list->sequel = sequel;
    list->keys_at_sequel = list->reader->keys_pressed;
    errand_hold_keys(list->tree_loading);
    return true;
}

bool thread_list_put_off_for(ThreadList *list, ArticleId article, Sequel sequel)
{
    ArticleId thread = selection_entry_id(&list->selection, list->reader->store, article);
    const Tree *tree = g_hash_table_lookup(list->trees, ID_KEY(thread));
    thread_list_reaches(list, thread, REACH_KEY, tree && tree_find(tree, article) < 0);
    return thread_list_put_off(list, sequel);
}

bool thread_list_has_put_off(const ThreadList *list)
{
    return list->tree_loading && is_sequel_wanted(list);
}

static gsize cached_nodes(const ThreadList *list)
{
    gsize count = 0;
    GHashTableIter trees;
    g_hash_table_iter_init(&trees, list->trees);
    for (const Tree *tree; g_hash_table_iter_next(&trees, NULL, (void **)&tree);)
        count += tree->nodes->len;
    return count;
}

static void survey(ThreadList *list, int entry)
{
    if (list->tree_loading || !thread_list_has_entry(list, entry))
        return;
    ArticleId id = thread_list_entry_id(list, entry);
    if (g_hash_table_add(list->surveyed, ID_KEY(id)) && lacks_tree(list, id, KEPT_NODES) &&
        cached_nodes(list) < MOST_CACHED_NODES / 2)
        start_tree_load(list, id, &AHEAD);
}

void thread_list_look_ahead(ThreadList *list)
{
    /* The worker failed to load it. */
    if (list->awaits_top && !list->tree_loading)
        thread_list_place_cursor(list, !list->listing);
    for (int distance = 1; distance <= LONGEST_LOOK; distance++) {
        survey(list, list->cursor.entry + distance);
        survey(list, list->cursor.entry - distance);
    }
}
