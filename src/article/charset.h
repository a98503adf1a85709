/* Bytes to UTF-8. */
#pragma once

#include "article/slice.h"

/* How to read an article's bytes. */
typedef struct {
    const char *name; /* For undeclared text; NULL means the default. */
    bool forced;      /* For declared text too. */
} Charset;

/* Call it before GMime, from any thread. */
void mime_start(void);

/* GMime opens a converter for each text, and glibc soon unloads the library of one that no one has
 * open. This holds one open, for the first few names that it is given. It includes mime_start(). */
void charset_keep_loaded(const char *name);

/* Fails with ERROR_INPUT if iconv does not know the charset. */
bool charset_check(const char *name, GError **error);

/* The charset of the first group of a Newsgroups header. */
Charset charset_for_newsgroups(Slice newsgroups);

/* UTF-16 and UTF-32 cannot be cut at the byte of a line's end, so this gives them as UTF-8. NULL
 * for any other charset, or if the spool fails. */
GBytes *charset_narrow(Charset charset, const char *label, Slice bytes, const char *spool_folder,
                       GError **error);

/* The label is the declared charset, or NULL. The result has yet to be defused. */
char *charset_decode(Charset charset, const char *label, Slice bytes);
