/* Reading and writing the user's files. */
#pragma once

#include <glib.h>
#include <stdbool.h>

/* A text file as people save it, with a BOM dropped and CRLF or CR turned into LF; "-" is standard
 * input. Refuses a file that holds a NUL or is past LIMIT_USER_FILE_BYTES; a missing one is
 * ERROR_NOT_FOUND. The bytes are otherwise unchanged, so they need not be UTF-8. */
char *file_read_text(const char *path, GError **error);

/* Writes, syncs, then renames, making the folder if need be. A symbolic link is followed, and a
 * new file is private. A negative length means NUL-terminated. */
bool file_replace(const char *path, const char *contents, gssize length, GError **error);

/* Keeps other editors out between reading a file and replacing it, waiting for its turn. */
typedef struct FileLock FileLock;
FileLock *file_lock(const char *path, GError **error);
void file_unlock(FileLock *lock);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(FileLock, file_unlock)
