#include "tidings/files.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <unistd.h>

#include "tidings/error.h"
#include "tidings/i18n.h"
#include "tidings/limits.h"

static const char BYTE_ORDER_MARK[] = "\xEF\xBB\xBF";

static bool fail_to_read(const char *path, GError **error)
{
    int cause = errno;
    return fail(error, cause == ENOENT ? ERROR_NOT_FOUND : ERROR_SYSTEM, _("cannot read %s: %s"),
                path, g_strerror(cause));
}

static bool read_all(FILE *file, const char *path, GString *text, GError **error)
{
    char block[BUFSIZ];
    for (size_t size; (size = fread(block, 1, sizeof block, file)) > 0;) {
        if (memchr(block, '\0', size))
            return fail(error, ERROR_INPUT,
                        _("%s holds NUL bytes, so it is binary or UTF-16; save it as UTF-8 text"),
                        path);
        if (text->len + size > LIMIT_USER_FILE_BYTES)
            return fail(error, ERROR_LIMIT, _("%s is past the limit of %d MiB"), path,
                        LIMIT_USER_FILE_BYTES / MEBIBYTE);
        g_string_append_len(text, block, (gssize)size);
    }
    return !ferror(file) || fail_to_read(path, error);
}

static void normalize(char *text)
{
    const char *from = text;
    if (g_str_has_prefix(text, BYTE_ORDER_MARK))
        from += strlen(BYTE_ORDER_MARK);
    for (; *from; from++) {
        if (*from != '\r')
            *text++ = *from;
        else if (from[1] != '\n')
            *text++ = '\n';
    }
    *text = '\0';
}

char *file_read_text(const char *path, GError **error)
{
    bool is_stdin = strcmp(path, "-") == 0;
    FILE *file = is_stdin ? stdin : fopen(path, "re");
    if (!file) {
        fail_to_read(path, error);
        return NULL;
    }
    GString *text = g_string_new(NULL);
    bool ok = read_all(file, is_stdin ? _("standard input") : path, text, error);
    if (!is_stdin)
        fclose(file);
    normalize(text->str);
    return g_string_free(text, !ok);
}

bool file_replace(const char *path, const char *contents, gssize length, GError **error)
{
    g_autofree char *resolved = realpath(path, NULL);
    const char *target = resolved ? resolved : path;
    g_autofree char *folder = g_path_get_dirname(target);
    if (g_mkdir_with_parents(folder, 0700) != 0)
        return fail(error, ERROR_SYSTEM, _("cannot create %s: %s"), folder, g_strerror(errno));

    g_autoptr(GError) cause = NULL;
    GFileSetContentsFlags safely = G_FILE_SET_CONTENTS_CONSISTENT | G_FILE_SET_CONTENTS_DURABLE;
    return g_file_set_contents_full(target, contents, length, safely, 0600, &cause) ||
           fail(error, ERROR_SYSTEM, "%s", cause->message);
}

/* It is on the folder, since each edit replaces the file. */
struct FileLock {
    int folder;
};

FileLock *file_lock(const char *path, GError **error)
{
    g_autofree char *folder = g_path_get_dirname(path);
    g_autoptr(FileLock) lock = g_new(FileLock, 1);
    lock->folder =
        g_mkdir_with_parents(folder, 0700) == 0 ? open(folder, O_RDONLY | O_CLOEXEC) : -1;
    if (lock->folder >= 0 && flock(lock->folder, LOCK_EX) == 0)
        return g_steal_pointer(&lock);
    fail(error, ERROR_SYSTEM, _("cannot write in %s: %s"), folder, g_strerror(errno));
    return NULL;
}

void file_unlock(FileLock *lock)
{
    if (lock && lock->folder >= 0)
        close(lock->folder);
    g_free(lock);
}
