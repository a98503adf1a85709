/* Making untrusted text safe to show, and numbers easy to read. */
#pragma once

#include <glib.h>
#include <stdint.h>

/* Valid UTF-8 on one line: tabs and line ends become spaces; other controls, bidirectional
 * overrides and invalid bytes become U+FFFD. A negative length means NUL-terminated. */
char *text_defuse_line(const char *text, gssize length);

/* The same, but keeps tabs, form feeds and LF, and turns CRLF into LF. */
char *text_defuse_block(const char *text, gssize length);
void text_append_block(GString *safe, const char *text);

/* Formats a line, and defuses it. */
char *text_defuse_vprintf(const char *format, va_list arguments) G_GNUC_PRINTF(1, 0);

/* Cuts off the first word, in place, and moves *text past the blanks that follow it. */
char *text_take_word(char **text);

/* Short text that needs no freeing, as in printf("%s", digits(count).text). */
typedef struct {
    char text[64];
} Brief;

/* A number as the locale groups it, in UTF-8. */
Brief digits(int64_t number);
