/* An article's bytes, which may be too many to keep in memory. Past 4 MiB they go to a file without
 * a name, and the result is a mapping of that. */
#pragma once

#include <glib.h>
#include <stdbool.h>
#include <stdint.h>

/* Set the folder, or leave it NULL to stay in memory; the rest starts zeroed. */
typedef struct {
    const char *folder;
    gsize size;
    GString *unwritten;
    bool has_file;
    int file, fault;
} Spool;

void spool_append(Spool *spool, const void *data, gsize size);

/* All that was appended, with a NUL behind it. The spool is then empty. Fails with ERROR_STORE. */
GBytes *spool_take(Spool *spool, GError **error);

void spool_clear(Spool *spool);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Spool, spool_clear)

enum { SPOOL_STRIDE = 1 << 20 };

/* If the address is in a mapping, its pages go back to the system until they are read again. */
void spool_unload(const void *address);

/* For a scan of any bytes, at each step, so that it does not load all of a mapping. */
static inline void spool_pass(const void *from, const void *to)
{
    if (((uintptr_t)from ^ (uintptr_t)to) >= SPOOL_STRIDE)
        spool_unload(from);
}
