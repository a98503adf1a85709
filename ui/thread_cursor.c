/* The cursor of thread_list.h. */
#include "thread_list_private.h"
#include "workers.h"

bool thread_list_is_folded(ThreadList *list, int entry)
{
    void *key = ID_KEY(thread_list_entry_id(list, entry));
    return list->all_folded != (bool)g_hash_table_contains(list->fold_exceptions, key) &&
           thread_list_tree(list, entry)->rows->len > 1;
}

bool thread_list_is_placeholder(ThreadList *list, Place place)
{
    return !thread_list_is_folded(list, place.entry) &&
           tree_row(thread_list_tree(list, place.entry), place.row)->status.state == STATE_MISSING;
}

static int shown_rows(ThreadList *list, int entry)
{
    return thread_list_is_folded(list, entry) ? 1 : (int)thread_list_tree(list, entry)->rows->len;
}

static void set_folded(ThreadList *list, int entry, bool folded)
{
    void *key = ID_KEY(thread_list_entry_id(list, entry));
    if (folded == list->all_folded)
        g_hash_table_remove(list->fold_exceptions, key);
    else
        g_hash_table_add(list->fold_exceptions, key);
}

static bool reaches(ThreadList *list, int entry, Reach reach, bool is_to_be_fresh)
{
    return thread_list_has_entry(list, entry) &&
           thread_list_reaches(list, thread_list_entry_id(list, entry), reach, is_to_be_fresh);
}

/* To the top of the next thread that has rows. */
static bool skip_thread(ThreadList *list, Place *place, int direction, Reach reach)
{
    for (int look = 1; look <= LONGEST_LOOK; look++) {
        int entry = place->entry + look * direction;
        if (!reaches(list, entry, reach, false))
            break;
        if (shown_rows(list, entry) > 0) {
            *place = (Place){entry, 0};
            return true;
        }
    }
    return false;
}

int thread_list_walk(ThreadList *list, Place *place, int rows, Reach reach)
{
    int direction = rows < 0 ? -1 : 1, walked = 0;
    for (; walked < ABS(rows) && thread_list_has_entry(list, place->entry); walked++) {
        int row = place->row + direction;
        if (row >= 0 && row < shown_rows(list, place->entry))
            place->row = row;
        else if (!skip_thread(list, place, direction, reach))
            break;
        else if (direction < 0)
            place->row = shown_rows(list, place->entry) - 1;
    }
    return walked;
}

static bool row_is_to_be_read(const ThreadList *list, const TreeRow *row)
{
    if (row->context || row->status.read)
        return false;
    /* A big tree lags behind the marks. */
    return is_to_be_read(store_article_status(list->reader->store, row->id));
}

bool thread_list_seek_unread(ThreadList *list, Place *place, int direction, Reach reach)
{
    for (int look = 0; look <= LONGEST_LOOK; look++) {
        int entry = place->entry + look * direction;
        /* The cursor's own is in view, and so is kept up with. */
        if (!reaches(list, entry, reach, look > 0 && reach != REACH_READY))
            break;
        const Tree *tree = thread_list_tree(list, entry);
        int count = (int)tree->rows->len, edge = direction > 0 ? 0 : count - 1;
        for (int row = look ? edge : place->row + direction; row >= 0 && row < count;
             row += direction) {
            if (row_is_to_be_read(list, tree_row(tree, row))) {
                *place = (Place){entry, row};
                return true;
            }
        }
    }
    return false;
}

void thread_list_keep(ThreadList *list, ArticleId article)
{
    g_hash_table_add(list->kept, ID_KEY(article));
}

static void put_cursor(ThreadList *list, Place place)
{
    list->cursor = place;
    list->current = tree_row(thread_list_tree(list, place.entry), place.row)->id;
    if (place.row > 0)
        set_folded(list, place.entry, false);
    if (list->seeking == STAY) {
        thread_list_keep(list, list->current);
        g_hash_table_add(list->visited, ID_KEY(thread_list_entry_id(list, place.entry)));
    }
}

/* How many shown rows lie between the cursor and a place, or `most` if that is less. */
static int distance_to(ThreadList *list, Place place, int most)
{
    Place from = list->cursor;
    int direction = place.entry != from.entry ? place.entry - from.entry : place.row - from.row;
    int step = direction < 0 ? -1 : 1, distance = 0;
    while (ABS(distance) < most && (from.entry != place.entry || from.row != place.row) &&
           thread_list_walk(list, &from, step, REACH_READY))
        distance += step;
    return distance;
}

void thread_list_select(ThreadList *list, Place place)
{
    int height = reader_view(list->reader)->scroll.area.height;
    if (place.row > 0)
        set_folded(list, place.entry, false);
    list->offset += distance_to(list, place, height);
    list->seeking = STAY;
    put_cursor(list, place);
    thread_list_trim(list);
    if (place.entry + LONGEST_LOOK + height > (int)list->entries->len)
        thread_list_extend(list, false);
}

bool thread_list_seek_thread(ThreadList *list, Place *place, int direction, Reach reach)
{
    if (!skip_thread(list, place, direction, reach))
        return false;
    const Tree *tree = thread_list_tree(list, place->entry);
    int last = shown_rows(list, place->entry) - 1;
    while (place->row < last && tree_row(tree, place->row)->context)
        place->row++;
    return true;
}

/* The first row that is more than context, or the very last. */
static bool find_edge(ThreadList *list, bool end, Place *place, Reach reach)
{
    *place = (Place){end ? (int)list->entries->len : -1, 0};
    if (!thread_list_seek_thread(list, place, end ? -1 : 1, reach))
        return false;
    if (end)
        place->row = shown_rows(list, place->entry) - 1;
    return true;
}

static void step_again(void *list, int64_t rows)
{
    thread_list_step(list, (int)rows);
}

void thread_list_step(ThreadList *list, int rows)
{
    if (!list->current)
        return;
    Place place = list->cursor;
    Sequel sequel = {step_again, list, rows};
    if (ABS(rows) < ALL_THE_WAY) {
        int offset = list->offset, height = reader_view(list->reader)->scroll.area.height;
        thread_list_walk(list, &place, rows, REACH_KEY);
        if (thread_list_put_off(list, sequel))
            return;
        thread_list_select(list, place);
        if (ABS(rows) >= height - 1)
            list->offset = offset;
    } else if (rows > 0 && !list->complete) {
        list->seeking = TO_END;
        thread_list_extend(list, true);
    } else if (find_edge(list, rows > 0, &place, REACH_KEY)) {
        thread_list_select(list, (Place){place.entry, rows > 0 ? place.row : 0});
    } else {
        thread_list_put_off(list, sequel);
    }
}

/* Its thread is added if the list lacks it. */
static int entry_of(ThreadList *list, ArticleId article)
{
    ArticleId id = selection_entry_id(&list->selection, list->reader->store, article);
    if (thread_list_has_entry(list, list->cursor.entry) &&
        thread_list_entry_id(list, list->cursor.entry) == id)
        return list->cursor.entry;
    int entry = entries_find(list->entries, id);
    if (entry >= 0)
        return entry;
    entry = CLAMP(list->cursor.entry, 0, (int)list->entries->len);
    GArray *longer = g_array_copy(list->entries);
    g_array_insert_vals(longer, entry, &(ListEntry){.id = id}, 1);
    g_array_unref(list->entries);
    list->entries = longer;
    return entry;
}

/* The cursor's article if it still has a row, or else what has taken its place. */
static bool find_cursor(ThreadList *list, Place *place)
{
    place->entry = entry_of(list, list->current);
    const Tree *tree = thread_list_tree(list, place->entry);
    place->row = tree_find(tree, list->current);
    if (place->row >= 0)
        return true;
    place->row = list->cursor.row;
    return place->row < shown_rows(list, place->entry) || skip_thread(list, place, 1, REACH_ANY) ||
           find_edge(list, true, place, REACH_ANY);
}

void thread_list_place_cursor(ThreadList *list, bool final)
{
    Place place;
    bool at_top = !list->current || list->seeking == TO_TOP;
    list->awaits_top = at_top && list->entries->len > 0 && !thread_list_is_ready(list, 0);
    if (list->awaits_top)
        errand_hold_keys(list->tree_loading);
    if (list->awaits_top ||
        !(at_top ? find_edge(list, false, &place, REACH_ANY) : find_cursor(list, &place))) {
        list->current = 0;
        list->cursor = (Place){0, 0};
        return;
    }
    if (final && at_top)
        list->seeking = STAY;
    /* Arrivals above come into view for as long as the cursor stays there too. */
    if (at_top) {
        list->offset = ALL_THE_WAY;
    } else if (list->top_in_view) {
        int height = reader_view(list->reader)->scroll.area.height;
        Place top = place;
        int above = thread_list_walk(list, &top, -height, REACH_READY);
        list->offset = above < height ? above : list->offset;
    }
    put_cursor(list, place);
}

void thread_list_reveal(ThreadList *list, ArticleId article)
{
    /* Or its thread would be added at the cursor, and stay there, out of order. */
    if (entries_find(list->entries,
                     selection_entry_id(&list->selection, list->reader->store, article)) < 0)
        thread_list_look_further(list);
    thread_list_keep(list, article);
    int entry = entry_of(list, article);
    if (tree_find(thread_list_tree(list, entry), article) < 0) {
        reaches(list, entry, REACH_ANY, true);
        thread_list_replant(list, entry);
    }
    int row = tree_find(thread_list_tree(list, entry), article);
    /* The old place may have shifted with the rows that were added. */
    if (list->current)
        find_cursor(list, &list->cursor);
    if (row >= 0)
        thread_list_select(list, (Place){entry, row});
}

void thread_list_fold(ThreadList *list, bool folded)
{
    if (!list->current)
        return;
    if (folded)
        thread_list_select(list, (Place){list->cursor.entry, 0});
    set_folded(list, list->cursor.entry, folded);
}

void thread_list_fold_all(ThreadList *list)
{
    if (list->current && !list->all_folded)
        thread_list_select(list, (Place){list->cursor.entry, 0});
    list->all_folded = !list->all_folded;
    g_hash_table_remove_all(list->fold_exceptions);
}

Place thread_list_top(ThreadList *list, int height)
{
    /* A little of what comes next stays in sight. */
    int lowest = MAX(height - 1 - MIN(height / 4, 2), 0);
    int offset = CLAMP(list->offset, 0, lowest);
    Place bottom = list->cursor, top = list->cursor;
    int below = thread_list_walk(list, &bottom, MAX(height - 1 - offset, 0), REACH_READY);
    list->offset = thread_list_walk(list, &top, -MAX(height - 1 - below, 0), REACH_READY);
    Place above = top;
    list->top_in_view = thread_list_walk(list, &above, -1, REACH_READY) == 0;
    return top;
}
