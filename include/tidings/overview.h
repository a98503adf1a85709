/* What is known of an article without its body. */
#pragma once

#include <glib.h>
#include <stdbool.h>
#include <stdint.h>

#define DATE_UNKNOWN INT64_MIN

/* One place where an article is filed. */
typedef struct {
    const char *group; /* Always a valid name. */
    int64_t number;    /* 0 if unknown. */
} Filing;

typedef struct {
    int64_t number;          /* In the group that the row came from; 0 for a head. */
    const char *id;          /* Printable, but servers also list IDs that are not valid. */
    const char *subject;     /* Decoded, defused, never NULL. */
    const char *author;      /* Likewise; the whole From header. */
    const char *raw_subject; /* As served, where that is not plain ASCII; else NULL. */
    const char *raw_author;
    const char *extra; /* Further overview headers but Xref, as "Name: value\n" lines; or NULL. */
    int64_t date;      /* Unix time, or DATE_UNKNOWN. */
    int64_t bytes, lines;
    const char **references; /* Valid IDs, oldest first, without repeats or the article's own. */
    guint reference_count;
    Filing *filings; /* From Xref; in a head without one, from Newsgroups. */
    guint filing_count;
} Overview;

/* Parses a line of OVER or XOVER, which it may change. Undeclared 8-bit text is read as the given
 * charset. Returns NULL for a malformed row, such as one whose fields have shifted; *number is
 * then still its article number, or 0 if that too is unreadable. Free with g_free(). */
Overview *overview_parse_row(char *row, gsize length, const char *charset, int64_t *number);

/* The same from a head or a whole article, with CRLF or LF, read in the charset of its first
 * group. In-Reply-To stands in for missing References. NULL if there is no Message-ID. */
Overview *overview_parse_head(const char *article, gsize length);

/* The same, but filed under its Newsgroups: an archive's Xref tells of some other server. */
Overview *overview_parse_archived(const char *article, gsize length);

/* A header's value as safe one-line UTF-8. */
char *header_decode(const char *raw, const char *charset);

/* The subject without "Re:" and its kin. Points into the argument. */
const char *subject_base(const char *subject);

/* The two halves of a decoded From header. The name falls back to the address. */
char *author_name(const char *author);
char *author_address(const char *author);

/* The charset of undeclared 8-bit text in a group (or NULL for none). Safe from any thread. */
const char *charset_for_group(const char *group);

/* Puts a rule of the user's ahead of the built-in ones. Call it before any thread starts. Fails
 * with ERROR_INPUT if iconv does not know the charset. */
bool charset_add_rule(const char *wildmat, const char *charset, GError **error);

/* A text that differs whenever the user's rules do; empty if there are none. */
char *charset_rules_describe(void);

/* Takes over the text. */
typedef void TextTaker(char *text, void *data);

/* Gives the text of an article's body for the search index: decoded, without attachments and
 * encoded binaries. A huge one comes in portions of 256 KiB or more, which overlap so that no
 * phrase is cut. Safe from any thread. It can fail only with a folder, for which see spool.h. */
bool article_search_text(GBytes *article, const char *spool_folder, TextTaker *take, void *data,
                         GError **error);
