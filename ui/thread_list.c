/* The entries of thread_list.h. thread_trees.c has their rows, and thread_cursor.c the moving. */
#include "thread_list_private.h"
#include "workers.h"

enum {
    FIRST_LIMIT = 256,
    FIRST_SLOW_LIMIT = 2048,
    LONGEST_AT_ONCE = 4096,
    LIMIT_GROWTH = 4,
};

typedef struct {
    ThreadList *list;
    Selection selection;
    GArray *earlier, *entries;
    IdSet *visited;
    bool complete;
} Listing;

static void start_listing(ThreadList *list, bool recent_only);

static void reset_limit(ThreadList *list)
{
    Selection *selection = &list->selection;
    selection->options.limit = selection_is_quick(selection) ? FIRST_LIMIT : FIRST_SLOW_LIMIT;
}

ThreadList *thread_list_new(Reader *reader, const Selection *selection)
{
    ThreadList *list = g_new(ThreadList, 1);
    *list = (ThreadList){
        .reader = reader,
        .entries = g_array_new(FALSE, FALSE, sizeof(ListEntry)),
        .trees = g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)tree_free),
        .kept = g_hash_table_new(NULL, NULL),
        .visited = g_hash_table_new(NULL, NULL),
        .fold_exceptions = g_hash_table_new(NULL, NULL),
        .surveyed = g_hash_table_new(NULL, NULL),
        .seeking = TO_TOP,
    };
    selection_copy(&list->selection, selection);
    reset_limit(list);
    return list;
}

void thread_list_free(ThreadList *list)
{
    errand_cancel(&list->listing);
    errand_cancel(&list->tree_loading);
    selection_clear(&list->selection);
    g_array_unref(list->entries);
    g_hash_table_unref(list->trees);
    g_hash_table_unref(list->kept);
    g_hash_table_unref(list->visited);
    g_hash_table_unref(list->fold_exceptions);
    g_hash_table_unref(list->surveyed);
    g_free(list);
}

static bool run_listing(Store *store, void *data, GError **error)
{
    Listing *listing = data;
    listing->entries = entries_list(store, &listing->selection, listing->earlier, listing->visited,
                                    &listing->complete, error);
    return listing->entries != NULL;
}

static void finish_listing(G_GNUC_UNUSED Reader *reader, void *data)
{
    Listing *listing = data;
    ThreadList *list = listing->list;
    bool partial = listing->selection.options.recent_only;
    /* It would lack a thread that was first visited, and read, while it was being made. */
    if (list->outdated && g_hash_table_size(list->visited) > g_hash_table_size(listing->visited)) {
        start_listing(list, false);
        return;
    }
    g_array_unref(list->entries);
    list->entries = g_steal_pointer(&listing->entries);
    if (list->selection.query) {
        g_byte_array_unref(list->selection.matches);
        list->selection.matches = g_byte_array_ref(listing->selection.matches);
        /* A kept tree's first match may not be the first any more. */
        if (list->seeking == TO_TOP)
            thread_list_forget_trees(list, 0);
        thread_list_drop_trees(list);
    }
    list->complete = listing->complete && !partial;
    thread_list_place_cursor(list, !partial);
    if (list->seeking == TO_END && list->complete)
        thread_list_step(list, ALL_THE_WAY);
    if (partial || list->outdated)
        start_listing(list, false);
}

static void listing_free(void *data)
{
    Listing *listing = data;
    selection_clear(&listing->selection);
    g_array_unref(listing->earlier);
    g_clear_pointer(&listing->entries, g_array_unref);
    g_hash_table_unref(listing->visited);
    g_free(listing);
}

static const ErrandKind LISTING = {LANE_READING, run_listing, finish_listing, listing_free};

/* It takes the place of one that is under way. */
static Listing *listing_new(ThreadList *list, bool recent_only)
{
    Listing *listing = g_new0(Listing, 1);
    listing->list = list;
    selection_copy(&listing->selection, &list->selection);
    listing->selection.options.recent_only = recent_only;
    listing->earlier = g_array_ref(list->entries);
    listing->visited = g_hash_table_new(NULL, NULL);
    GHashTableIter visited;
    g_hash_table_iter_init(&visited, list->visited);
    for (void *key; g_hash_table_iter_next(&visited, &key, NULL);)
        g_hash_table_add(listing->visited, key);

    list->outdated = false;
    errand_cancel(&list->listing);
    return listing;
}

static void start_listing(ThreadList *list, bool recent_only)
{
    Listing *listing = listing_new(list, recent_only);
    /* A list that is on the screen already can wait a frame for its new order. */
    if (list->entries->len == 0 && selection_is_quick(&list->selection) &&
        list->selection.options.limit == FIRST_LIMIT)
        errand_run_here(list->reader, &LISTING, listing);
    else
        errand_start(list->reader, &LISTING, listing, &list->listing);
}

void thread_list_extend(ThreadList *list, bool all_the_way)
{
    ListOptions *options = &list->selection.options;
    bool is_growing = list->listing && (!options->limit || list->entries->len < options->limit);
    if (list->complete || (is_growing && !all_the_way))
        return;
    bool is_pushed_out = options->limit && list->cursor.entry >= (int)options->limit;
    /* A key waits for this, and so it does not wait for a long thread. */
    if (!thread_list_has_put_off(list))
        thread_list_stop_loading(list);
    options->limit = all_the_way ? 0 : options->limit * LIMIT_GROWTH;
    start_listing(list, false);
    /* Arrivals have left the cursor beyond the limit, and one step may not bring it back in. */
    if (is_pushed_out && !all_the_way)
        return;
    errand_await(list->reader, &list->listing);
    if (all_the_way || selection_is_quick(&list->selection))
        errand_hold_keys(list->listing);
}

void thread_list_look_further(ThreadList *list)
{
    ListOptions *options = &list->selection.options;
    if (list->complete || !selection_is_quick(&list->selection) || !options->limit ||
        options->limit >= LONGEST_AT_ONCE)
        return;
    options->limit = LONGEST_AT_ONCE;
    errand_run_here(list->reader, &LISTING, listing_new(list, false));
}

void thread_list_reload(ThreadList *list)
{
    thread_list_drop_trees(list);
    bool from_nothing = list->entries->len == 0 && !list->complete;
    if (list->listing)
        list->outdated = true;
    else
        start_listing(list, from_nothing && !selection_is_quick(&list->selection));
    /* Keys typed ahead are meant for its rows. */
    if (from_nothing && selection_starts_quickly(&list->selection))
        errand_hold_keys(list->listing);
    if (from_nothing)
        errand_await(list->reader, &list->listing);
    thread_list_place_cursor(list, false);
}

static void start_over(ThreadList *list)
{
    errand_cancel(&list->listing);
    g_array_unref(list->entries);
    list->entries = g_array_new(FALSE, FALSE, sizeof(ListEntry));
    g_hash_table_remove_all(list->visited);
    list->complete = false;
    list->current = 0;
    list->seeking = TO_TOP;
    reset_limit(list);
    thread_list_reload(list);
}

void thread_list_restart(ThreadList *list, bool keeps_place)
{
    ArticleId current = keeps_place ? list->current : 0;
    g_hash_table_remove_all(list->kept);
    thread_list_forget_trees(list, current ? thread_list_entry_id(list, list->cursor.entry) : 0);
    start_over(list);
    if (current)
        thread_list_reveal(list, current);
}

void thread_list_reorder(ThreadList *list)
{
    g_hash_table_remove_all(list->kept);
    thread_list_renew_trees(list);
    start_over(list);
}

bool thread_list_is_loading(const ThreadList *list)
{
    return (list->listing && !list->complete) || list->awaits_top || thread_list_has_put_off(list);
}
