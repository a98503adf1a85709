#include "tidings/ranges.h"

#include <inttypes.h>
#include <string.h>

#include "tidings/error.h"
#include "tidings/i18n.h"

/* Leaves room for `last + 1`. */
static const int64_t NUMBER_MAX = INT64_MAX - 1;

Ranges *ranges_new(void)
{
    return g_array_new(FALSE, FALSE, sizeof(Range));
}

/* The index of the first range that ends at or after the number. */
static guint first_reaching(const Ranges *ranges, int64_t number)
{
    guint low = 0;
    guint high = ranges->len;
    while (low < high) {
        guint middle = low + (high - low) / 2;
        if (ranges_at(ranges, middle).last < number)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

/* Takes out the ranges that overlap the span, and widens the span to cover them. Returns the index
 * where they stood. */
static guint absorb(Ranges *ranges, Range *span, int64_t reach)
{
    guint start = first_reaching(ranges, span->first - reach);
    guint end = start;
    while (end < ranges->len && ranges_at(ranges, end).first - reach <= span->last)
        end++;
    if (end > start) {
        span->first = MIN(span->first, ranges_at(ranges, start).first);
        span->last = MAX(span->last, ranges_at(ranges, end - 1).last);
        g_array_remove_range(ranges, start, end - start);
    }
    return start;
}

static void insert(Ranges *ranges, guint index, Range range)
{
    if (range.first <= range.last)
        g_array_insert_val(ranges, index, range);
}

void ranges_add(Ranges *ranges, int64_t first, int64_t last)
{
    if (last < first)
        return;
    Range span = {first, last};
    guint index = absorb(ranges, &span, 1);
    insert(ranges, index, span);
}

void ranges_remove(Ranges *ranges, int64_t first, int64_t last)
{
    if (last < first)
        return;
    Range span = {first, last};
    guint index = absorb(ranges, &span, 0);
    if (last < span.last)
        insert(ranges, index, (Range){last + 1, span.last});
    insert(ranges, index, (Range){span.first, first - 1});
}

bool ranges_contain(const Ranges *ranges, int64_t number)
{
    guint index = first_reaching(ranges, number);
    return index < ranges->len && ranges_at(ranges, index).first <= number;
}

int64_t ranges_count(const Ranges *ranges)
{
    int64_t count = 0;
    for (guint i = 0; i < ranges->len; i++)
        count += ranges_at(ranges, i).last - ranges_at(ranges, i).first + 1;
    return count;
}

Ranges *ranges_gaps(const Ranges *ranges, int64_t first, int64_t last)
{
    Ranges *gaps = ranges_new();
    for (guint i = first_reaching(ranges, first); i < ranges->len; i++) {
        Range range = ranges_at(ranges, i);
        insert(gaps, gaps->len, (Range){first, MIN(last, range.first - 1)});
        if (range.last >= last)
            return gaps;
        first = range.last + 1;
    }
    insert(gaps, gaps->len, (Range){first, last});
    return gaps;
}

char *ranges_format(const Ranges *ranges)
{
    GString *text = g_string_new(NULL);
    for (guint i = 0; i < ranges->len; i++) {
        Range range = ranges_at(ranges, i);
        g_string_append_printf(text, "%s%" PRId64, i ? "," : "", range.first);
        if (range.last > range.first)
            g_string_append_printf(text, "-%" PRId64, range.last);
    }
    return g_string_free(text, FALSE);
}

static bool parse_number(const char **text, int64_t *number)
{
    *text += strspn(*text, " \t");
    if (!g_ascii_isdigit(**text))
        return false;
    char *end;
    *number = g_ascii_strtoll(*text, &end, 10);
    *text = end + strspn(end, " \t");
    return *number <= NUMBER_MAX;
}

static bool parse_range(const char **text, Range *range)
{
    if (!parse_number(text, &range->first))
        return false;
    range->last = range->first;
    if (**text == '-') {
        ++*text;
        if (!parse_number(text, &range->last))
            return false;
    }
    return **text == ',' || **text == '\0';
}

static int compare_starts(const void *a, const void *b)
{
    int64_t left = ((const Range *)a)->first;
    int64_t right = ((const Range *)b)->first;
    return (left > right) - (left < right);
}

Ranges *ranges_parse(const char *text, GError **error)
{
    g_autoptr(Ranges) items = ranges_new();
    while (*(text += strspn(text, ", \t"))) {
        const char *item = text;
        Range range;
        if (!parse_range(&text, &range)) {
            fail(error, ERROR_INPUT, _("'%.*s' is not an article number or a range of them"),
                 (int)MIN(strcspn(item, ","), 40), item);
            return NULL;
        }
        g_array_append_val(items, range);
    }
    /* Sorted first, so that each is added at the end. */
    g_array_sort(items, compare_starts);
    Ranges *ranges = ranges_new();
    for (guint i = 0; i < items->len; i++)
        ranges_add(ranges, ranges_at(items, i).first, ranges_at(items, i).last);
    return ranges;
}

int compare_int64(const void *a, const void *b)
{
    int64_t left = *(const int64_t *)a;
    int64_t right = *(const int64_t *)b;
    return (left > right) - (left < right);
}
