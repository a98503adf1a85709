#include "entries.h"

typedef struct {
    ListEntry entry;
    guint slot; /* It goes in front of this entry of the new list. */
    guint rank;
} Pin;

void selection_copy(Selection *to, const Selection *from)
{
    *to = *from;
    to->group = g_strdup(from->group);
    to->query = from->query ? query_ref(from->query) : NULL;
    to->matches = from->matches ? g_byte_array_ref(from->matches) : g_byte_array_new();
}

void selection_clear(Selection *selection)
{
    g_clear_pointer(&selection->group, g_free);
    g_clear_pointer(&selection->query, query_unref);
    g_clear_pointer(&selection->matches, g_byte_array_unref);
}

Scope selection_scope(const Selection *selection)
{
    return (Scope){selection->group, selection->query, selection->with_read, selection->with_hidden,
                   selection->is_one_thread ? NULL : selection->matches};
}

bool selection_is_quick(const Selection *selection)
{
    return selection->group && !selection->query && !selection->options.unthreaded &&
           selection->options.order == ORDER_ACTIVITY;
}

bool selection_starts_quickly(const Selection *selection)
{
    ListOptions options = selection->options;
    return !selection->query && (options.unthreaded ||
                                 (options.order != ORDER_SUBJECT && options.order != ORDER_AUTHOR));
}

GArray *selection_list(Selection *selection, Store *store, GError **error)
{
    g_byte_array_unref(selection->matches);
    selection->matches = g_byte_array_new();
    Scope scope = selection_scope(selection);
    ListOptions options = selection->options;
    scope.matches = NULL;
    options.matches = selection->matches;
    return store_list_threads(store, &scope, &options, error);
}

ArticleId selection_entry_id(const Selection *selection, Store *store, ArticleId article)
{
    return selection->options.unthreaded ? article : store_thread_of(store, article);
}

int entries_find(const GArray *entries, ArticleId id)
{
    for (guint i = 0; i < entries->len; i++) {
        if (g_array_index(entries, ListEntry, i).id == id)
            return (int)i;
    }
    return -1;
}

static int compare_pins(const void *left, const void *right)
{
    const Pin *one = left, *other = right;
    return one->slot != other->slot ? (int)one->slot - (int)other->slot
                                    : (int)one->rank - (int)other->rank;
}

/* Counted from 1, so that 0 means absent. */
static GHashTable *index_places(const GArray *entries)
{
    GHashTable *places = g_hash_table_new(NULL, NULL);
    for (guint i = 0; i < entries->len; i++)
        g_hash_table_insert(places, ID_KEY(g_array_index(entries, ListEntry, i).id),
                            GUINT_TO_POINTER(i + 1));
    return places;
}

static GArray *find_pins(Store *store, const Selection *selection, const GArray *earlier,
                         const GArray *fresh, IdSet *visited, IdSet *pinned)
{
    GArray *pins = g_array_new(FALSE, FALSE, sizeof(Pin));
    g_autoptr(GHashTable) places = index_places(fresh);
    guint below = 0;
    for (guint i = earlier->len; i-- > 0;) {
        ListEntry entry = g_array_index(earlier, ListEntry, i);
        bool is_visited = g_hash_table_contains(visited, ID_KEY(entry.id));
        /* Its thread may have merged with another. */
        if (is_visited)
            entry.id = selection_entry_id(selection, store, entry.id);
        guint place = GPOINTER_TO_UINT(g_hash_table_lookup(places, ID_KEY(entry.id)));
        if (place && (!is_visited || !below))
            below = place;
        if (is_visited && g_hash_table_add(pinned, ID_KEY(entry.id)))
            g_array_append_vals(pins, &(Pin){entry, below ? below - 1 : fresh->len, i}, 1);
    }
    g_array_sort(pins, compare_pins);
    return pins;
}

GArray *entries_list(Store *store, Selection *selection, const GArray *earlier, IdSet *visited,
                     bool *complete, GError **error)
{
    g_autoptr(GArray) fresh = selection_list(selection, store, error);
    if (!fresh)
        return NULL;
    *complete = !selection->options.limit || fresh->len < selection->options.limit;
    g_autoptr(GHashTable) pinned = g_hash_table_new(NULL, NULL);
    g_autoptr(GArray) pins = find_pins(store, selection, earlier, fresh, visited, pinned);

    GArray *merged = g_array_sized_new(FALSE, FALSE, sizeof(ListEntry), fresh->len + pins->len);
    guint next = 0;
    for (guint slot = 0; slot <= fresh->len; slot++) {
        for (; next < pins->len && g_array_index(pins, Pin, next).slot == slot; next++)
            g_array_append_val(merged, g_array_index(pins, Pin, next).entry);
        if (slot < fresh->len &&
            !g_hash_table_contains(pinned, ID_KEY(g_array_index(fresh, ListEntry, slot).id)))
            g_array_append_val(merged, g_array_index(fresh, ListEntry, slot));
    }
    return merged;
}
