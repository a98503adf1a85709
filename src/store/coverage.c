/* One group's Coverage, in memory and as bytes. */
#include <string.h>

#include "tidings/observation.h"

enum { LIST_COUNT = 5, WORD = sizeof(int64_t) };

typedef struct {
    GArray *items[LIST_COUNT];
} Lists;

static Lists lists_of(const Coverage *coverage)
{
    return (Lists){{coverage->asked, coverage->holes, coverage->losses, coverage->anchors,
                    coverage->landmarks}};
}

Coverage *coverage_new(void)
{
    Coverage *coverage = g_new0(Coverage, 1);
    coverage->bounds.since = SINCE_NEWEST;
    coverage->asked = ranges_new();
    coverage->holes = g_array_new(FALSE, FALSE, sizeof(Hole));
    coverage->losses = g_array_new(FALSE, FALSE, sizeof(LostRange));
    coverage->anchors = g_array_new(FALSE, FALSE, sizeof(Anchor));
    coverage->landmarks = g_array_new(FALSE, FALSE, sizeof(Anchor));
    return coverage;
}

void coverage_free(Coverage *coverage)
{
    if (!coverage)
        return;
    Lists lists = lists_of(coverage);
    for (int i = 0; i < LIST_COUNT; i++)
        g_array_unref(lists.items[i]);
    g_free(coverage->refusal);
    g_free(coverage);
}

/* Between this machine's byte order and the file's, in either direction. */
static void swap_words(int64_t *words, gsize count)
{
    for (gsize i = 0; i < count; i++)
        words[i] = GINT64_TO_LE(words[i]);
}

GBytes *coverage_pack(const Coverage *coverage)
{
    GArray *words = g_array_new(FALSE, FALSE, WORD);
    g_array_append_vals(words, &coverage->bounds, sizeof(Bounds) / WORD);
    Lists lists = lists_of(coverage);
    for (int i = 0; i < LIST_COUNT; i++) {
        GArray *list = lists.items[i];
        int64_t length = list->len;
        g_array_append_val(words, length);
        g_array_append_vals(words, list->data, list->len * (g_array_get_element_size(list) / WORD));
    }
    gsize count = words->len;
    int64_t *data = (int64_t *)(void *)g_array_free(words, FALSE);
    swap_words(data, count);
    return g_bytes_new_take(data, count * WORD);
}

Coverage *coverage_unpack(const void *bytes, gsize size)
{
    if (size < sizeof(Bounds) || size % WORD)
        return NULL;
    g_autofree int64_t *words = g_memdup2(bytes, size);
    gsize count = size / WORD;
    swap_words(words, count);

    g_autoptr(Coverage) coverage = coverage_new();
    memcpy(&coverage->bounds, words, sizeof(Bounds));
    gsize at = sizeof(Bounds) / WORD;
    Lists lists = lists_of(coverage);
    for (int i = 0; i < LIST_COUNT; i++) {
        gsize width = g_array_get_element_size(lists.items[i]) / WORD;
        if (at == count || (uint64_t)words[at] > (count - at - 1) / width)
            return NULL;
        guint length = words[at++];
        g_array_append_vals(lists.items[i], words + at, length);
        at += length * width;
    }
    return at == count ? g_steal_pointer(&coverage) : NULL;
}

int64_t coverage_bottom(const Coverage *coverage)
{
    return MAX(MAX(coverage->bounds.floor, coverage->bounds.low), 1);
}

Ranges *coverage_outstanding(const Coverage *coverage)
{
    return ranges_gaps(coverage->asked, coverage_bottom(coverage), coverage->bounds.high);
}

int64_t coverage_count_outstanding(const Coverage *coverage)
{
    g_autoptr(Ranges) outstanding = coverage_outstanding(coverage);
    return ranges_count(outstanding);
}

int64_t coverage_count_older(const Coverage *coverage)
{
    return MAX(coverage->bounds.floor - coverage->bounds.low, 0);
}

int64_t coverage_count_holes(const Coverage *coverage)
{
    int64_t count = 0;
    for (guint i = 0; i < coverage->holes->len; i++) {
        Range range = g_array_index(coverage->holes, Hole, i).range;
        count += range.last - range.first + 1;
    }
    return count;
}
