#include "tidings/text.h"

#include <inttypes.h>
#include <stdbool.h>
#include <string.h>

enum { REPLACEMENT_CHARACTER = 0xFFFD };

/* Controls, and the marks that reorder or break the text around them. */
static bool is_dangerous(gunichar c)
{
    return c < ' ' || (c >= 0x7F && c <= 0x9F) || (c >= 0x2028 && c <= 0x202E) ||
           (c >= 0x2066 && c <= 0x2069);
}

static void append_defused(GString *safe, const char *text, const char *end, bool keep_layout)
{
    while (text < end) {
        const char *plain = text;
        while (text < end && ((*text >= ' ' && *text <= '~') || (*text == '\n' && keep_layout)))
            text++;
        g_string_append_len(safe, plain, text - plain);
        if (text == end)
            break;

        gunichar c = g_utf8_get_char_validated(text, end - text);
        bool valid = g_unichar_validate(c);
        text = valid ? g_utf8_next_char(text) : text + 1;
        if (c == '\r' && text < end && *text == '\n')
            continue;
        if (c == '\t' || c == '\n' || c == '\f')
            g_string_append_unichar(safe, keep_layout ? c : ' ');
        else
            g_string_append_unichar(safe, valid && !is_dangerous(c) ? c : REPLACEMENT_CHARACTER);
    }
}

static char *defuse(const char *text, gssize length, bool keep_layout)
{
    gsize size = length < 0 ? strlen(text) : (gsize)length;
    GString *safe = g_string_sized_new(size);
    append_defused(safe, text, text + size, keep_layout);
    return g_string_free(safe, FALSE);
}

void text_append_block(GString *safe, const char *text)
{
    append_defused(safe, text, text + strlen(text), true);
}

char *text_defuse_line(const char *text, gssize length)
{
    return defuse(text, length, false);
}

char *text_defuse_block(const char *text, gssize length)
{
    return defuse(text, length, true);
}

char *text_defuse_vprintf(const char *format, va_list arguments)
{
    g_autofree char *text = g_strdup_vprintf(format, arguments);
    return text_defuse_line(text, -1);
}

Brief digits(int64_t number)
{
    Brief brief;
    g_snprintf(brief.text, sizeof brief.text, "%'" PRId64, number);
    g_autofree char *text = g_locale_to_utf8(brief.text, -1, NULL, NULL, NULL);
    if (text)
        g_strlcpy(brief.text, text, sizeof brief.text);
    return brief;
}

char *text_take_word(char **text)
{
    char *word = *text;
    char *end = word + strcspn(word, " \t");
    *text = end + strspn(end, " \t");
    *end = '\0';
    return word;
}
