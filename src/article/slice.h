/* A view of bytes that belong to someone else. They may hold NULs and need not end in one. */
#pragma once

#include <glib.h>
#include <stdbool.h>
#include <string.h>

#include "tidings/spool.h"

typedef struct {
    const char *start, *end;
} Slice;

static inline Slice slice_new(const char *start, gsize length)
{
    if (!start)
        start = "";
    return (Slice){start, start + length};
}

static inline Slice slice_of(const char *text)
{
    return (Slice){text, text + strlen(text)};
}

static inline Slice slice_of_bytes(GBytes *bytes)
{
    return slice_new(g_bytes_get_data(bytes, NULL), g_bytes_get_size(bytes));
}

/* Signed, as GLib's string functions take it. */
static inline gssize slice_length(Slice slice)
{
    return slice.end - slice.start;
}

static inline bool slice_is_empty(Slice slice)
{
    return slice.start == slice.end;
}

static inline char *slice_dup(Slice slice)
{
    return g_strndup(slice.start, slice_length(slice));
}

static inline void slice_append(GString *text, Slice slice)
{
    g_string_append_len(text, slice.start, slice_length(slice));
}

static inline const char *slice_find(Slice slice, char byte)
{
    return slice_is_empty(slice) ? NULL : memchr(slice.start, byte, slice_length(slice));
}

static inline const char *slice_search(Slice slice, const char *text)
{
    gssize length = (gssize)strlen(text);
    for (;; slice.start += SPOOL_STRIDE) {
        gssize stride = MIN(slice_length(slice), SPOOL_STRIDE + length);
        const char *found = memmem(slice.start, stride, text, length);
        spool_pass(slice.start, found ? found : slice.start + stride);
        if (found || stride == slice_length(slice))
            return found;
    }
}

static inline bool slice_starts(Slice slice, const char *prefix)
{
    gsize length = strlen(prefix);
    return (gsize)slice_length(slice) >= length && memcmp(slice.start, prefix, length) == 0;
}

static inline bool slice_starts_caseless(Slice slice, const char *prefix)
{
    gsize length = strlen(prefix);
    return (gsize)slice_length(slice) >= length &&
           g_ascii_strncasecmp(slice.start, prefix, length) == 0;
}

static inline bool slice_is(Slice slice, const char *text)
{
    return (gsize)slice_length(slice) == strlen(text) && slice_starts(slice, text);
}

static inline bool slice_is_caseless(Slice slice, const char *text)
{
    return (gsize)slice_length(slice) == strlen(text) && slice_starts_caseless(slice, text);
}

static inline Slice slice_trim(Slice slice)
{
    while (slice.start < slice.end && g_ascii_isspace(*slice.start))
        slice.start++;
    while (slice.start < slice.end && g_ascii_isspace(slice.end[-1]))
        slice.end--;
    return slice;
}

/* Takes what stands before the next separator off the front, and the separator with it. */
static inline Slice slice_take(Slice *rest, char separator)
{
    const char *found = slice_find(*rest, separator);
    Slice taken = {rest->start, found ? found : rest->end};
    rest->start = found ? found + 1 : rest->end;
    spool_pass(taken.start, rest->start);
    return taken;
}

/* Takes up to a mebibyte off the front. */
static inline Slice slice_take_stride(Slice *rest)
{
    Slice taken = slice_new(rest->start, MIN(slice_length(*rest), SPOOL_STRIDE));
    rest->start = taken.end;
    spool_pass(taken.start, taken.end);
    return taken;
}

/* Takes a line off the front, and returns it without its LF or CRLF. */
static inline Slice slice_take_line(Slice *rest)
{
    Slice line = slice_take(rest, '\n');
    if (!slice_is_empty(line) && line.end[-1] == '\r')
        line.end--;
    return line;
}

/* Takes the next word between white space or commas off the front; it is empty at the end. */
static inline Slice slice_take_word(Slice *rest)
{
    while (rest->start < rest->end && (g_ascii_isspace(*rest->start) || *rest->start == ','))
        rest->start++;
    const char *start = rest->start;
    while (rest->start < rest->end && !g_ascii_isspace(*rest->start) && *rest->start != ',')
        rest->start++;
    return (Slice){start, rest->start};
}

/* The value of up to 18 digits, or -1 if the slice is anything else. */
static inline gint64 slice_number(Slice slice)
{
    if (slice_is_empty(slice) || slice_length(slice) > 18)
        return -1;
    gint64 value = 0;
    for (const char *at = slice.start; at < slice.end; at++) {
        if (!g_ascii_isdigit(*at))
            return -1;
        value = value * 10 + (*at - '0');
    }
    return value;
}

/* Whether every byte is printable ASCII. */
static inline bool slice_is_plain(Slice slice)
{
    for (const char *at = slice.start; at < slice.end; at++)
        if (*at < ' ' || *at > '~')
            return false;
    return true;
}
