/* A body as text. */
#pragma once

#include "article/head.h"

/* A longer text is decoded in pieces. HTML is then shown as its source, since the parser's worst
 * cases would be too slow. */
enum { HUGE_BYTES = 1 << 20 };

typedef enum {
    BODY_TO_READ,   /* With a note for each attachment. */
    BODY_TO_SEND,   /* The same, with the notes in English. */
    BODY_TO_SEARCH, /* The author's words alone, which are the same in every locale. */
} BodyUse;

/* Appends defused text that ends in LF. On failure, what could be read is there. */
bool body_render(GString *text, Entity article, Charset charset, BodyUse use, GError **error);

/* Appends "Name: value" lines for the headers that a reader cares about. */
void head_render_brief(GString *text, Slice head, Charset charset);

/* Joins the paragraphs of format=flowed (RFC 3676). */
void flowed_render(GString *text, Slice flowed, bool delete_space);

/* UTF-8 HTML as plain text, not yet defused. NULL if it cannot be parsed to its end. */
char *html_to_text(const char *html);
