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

/* Whether each line can be decoded by itself: not so with wide characters, or with shifts. */
bool charset_has_lines(Charset charset, const char *label);

/* The bytes as UTF-8, by way of spool.h. NULL, with no error, unless the likeliest charset fits. */
GBytes *charset_spool(Charset charset, const char *label, Slice bytes, const char *folder,
                      GError **error);

/* The label is the declared charset, or NULL. The result has yet to be defused. */
char *charset_decode(Charset charset, const char *label, Slice bytes);
