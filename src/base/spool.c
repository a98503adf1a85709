#include "tidings/spool.h"

#include <errno.h>
#include <fcntl.h>
#include <glib/gstdio.h>
#include <stdio.h>
#include <sys/mman.h>
#include <unistd.h>

#include "tidings/error.h"
#include "tidings/i18n.h"
#include "tidings/lock.h"

enum { MEMORY_BYTES_MAX = 4 << 20 };

typedef struct {
    char *start;
    gsize size;
} Mapping;

static GMutex lock;
static GSList *mappings;

static void write_out(Spool *spool)
{
    if (!spool->has_file && !spool->fault) {
        g_autofree char *path = g_build_filename(spool->folder, "spool-XXXXXX", NULL);
        spool->file = g_mkstemp_full(path, O_RDWR | O_CLOEXEC, 0600);
        spool->has_file = spool->file >= 0;
        if (!spool->has_file || g_unlink(path) != 0)
            spool->fault = errno;
    }
    GString *text = spool->unwritten;
    for (gsize done = 0; !spool->fault && done < text->len;) {
        ssize_t written = write(spool->file, text->str + done, text->len - done);
        if (written < 0)
            spool->fault = errno;
        done += written;
    }
    g_string_truncate(text, 0);
}

void spool_append(Spool *spool, const void *data, gsize size)
{
    if (!spool->unwritten)
        spool->unwritten = g_string_sized_new(MAX(size, BUFSIZ - 1));
    g_string_append_len(spool->unwritten, data, (gssize)size);
    spool->size += size;
    if (spool->folder && spool->size > MEMORY_BYTES_MAX && spool->unwritten->len >= SPOOL_STRIDE)
        write_out(spool);
}

static void unmap(void *data)
{
    Mapping *mapping = data;
    HOLD_LOCK(&lock);
    mappings = g_slist_remove(mappings, mapping);
    munmap(mapping->start, mapping->size);
    g_free(mapping);
}

static GBytes *map(Spool *spool, GError **error)
{
    g_string_append_c(spool->unwritten, '\0');
    write_out(spool);
    Mapping mapping = {MAP_FAILED, spool->size + 1};
    if (!spool->fault)
        mapping.start = mmap(NULL, mapping.size, PROT_READ, MAP_SHARED, spool->file, 0);
    if (mapping.start == MAP_FAILED) {
        fail(error, ERROR_STORE, _("cannot use %s: %s"), spool->folder,
             g_strerror(spool->fault ? spool->fault : errno));
        return NULL;
    }
    HOLD_LOCK(&lock);
    mappings = g_slist_prepend(mappings, g_memdup2(&mapping, sizeof mapping));
    return g_bytes_new_with_free_func(mapping.start, spool->size, unmap, mappings->data);
}

GBytes *spool_take(Spool *spool, GError **error)
{
    GBytes *bytes;
    if (spool->has_file || spool->fault) {
        bytes = map(spool, error);
    } else {
        char *text = spool->unwritten ? g_string_free(g_steal_pointer(&spool->unwritten), FALSE)
                                      : g_strdup("");
        bytes = g_bytes_new_take(g_realloc(text, spool->size + 1), spool->size);
    }
    spool_clear(spool);
    return bytes;
}

void spool_clear(Spool *spool)
{
    if (spool->unwritten)
        g_string_free(spool->unwritten, TRUE);
    if (spool->has_file)
        close(spool->file);
    *spool = (Spool){.folder = spool->folder};
}

void spool_unload(const void *address)
{
    HOLD_LOCK(&lock);
    for (const GSList *each = mappings; each; each = each->next) {
        const Mapping *mapping = each->data;
        if ((uintptr_t)address - (uintptr_t)mapping->start < mapping->size)
            madvise(mapping->start, mapping->size, MADV_DONTNEED);
    }
}
