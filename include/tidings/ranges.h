/* A set of article numbers, kept as sorted ranges that neither touch nor overlap. */
#pragma once

#include <glib.h>
#include <stdbool.h>
#include <stdint.h>

typedef struct {
    int64_t first, last;
} Range;

typedef GArray Ranges; /* of Range; free with g_array_unref() */
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Ranges, g_array_unref)

Ranges *ranges_new(void);

static inline Range ranges_at(const Ranges *ranges, guint index)
{
    return g_array_index(ranges, Range, index);
}

/* An empty range (last < first) changes nothing. */
void ranges_add(Ranges *ranges, int64_t first, int64_t last);
void ranges_remove(Ranges *ranges, int64_t first, int64_t last);

bool ranges_contain(const Ranges *ranges, int64_t number);
int64_t ranges_count(const Ranges *ranges);

/* The numbers from first to last that are not in the set. */
Ranges *ranges_gaps(const Ranges *ranges, int64_t first, int64_t last);

/* "1-5,9", as in a newsrc. */
char *ranges_format(const Ranges *ranges);

/* Reads that form in any order, with spaces and empty items. Fails with ERROR_INPUT. */
Ranges *ranges_parse(const char *text, GError **error);

/* For sorting numbers, IDs and hashes. */
int compare_int64(const void *a, const void *b);
