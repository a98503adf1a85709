#include "article/head.h"

#include <gmime/gmime.h>

#include "tidings/overview.h"
#include "tidings/text.h"

static bool is_blank(char c)
{
    return c == ' ' || c == '\t';
}

static Field split_field(Slice lines)
{
    const char *at = lines.start;
    while (at<lines.end && * at> ' ' && *at <= '~' && *at != ':')
        at++;
    Slice name = {lines.start, at};
    while (at < lines.end && is_blank(*at))
        at++;
    if (slice_is_empty(name) || at == lines.end || *at != ':')
        return (Field){{lines.start, lines.start}, slice_trim(lines)};
    return (Field){name, slice_trim((Slice){at + 1, lines.end})};
}

bool head_take(Slice *head, Field *field)
{
    if (slice_is_empty(*head))
        return false;
    const char *start = head->start;
    do
        slice_take(head, '\n');
    while (!slice_is_empty(*head) && is_blank(*head->start));
    *field = split_field((Slice){start, head->start});
    return true;
}

/* Without an empty line, the head ends where the headers do. */
static Entity split_at_first_text(Slice text)
{
    Slice rest = text;
    const char *end = text.start;
    for (Field field; head_take(&rest, &field) && !slice_is_empty(field.name);)
        end = rest.start;
    return (Entity){{text.start, end}, {end, text.end}};
}

Entity entity_split(Slice text)
{
    Slice rest = text;
    Slice first = slice_take_line(&rest);
    if (slice_is_empty(first))
        return (Entity){first, rest};
    if (slice_is_empty(split_field(first).name) && !slice_starts(first, "From "))
        return (Entity){{text.start, text.start}, text};
    while (!slice_is_empty(rest)) {
        Slice line = slice_take_line(&rest);
        if (slice_is_empty(line))
            return (Entity){{text.start, line.start}, rest};
    }
    return split_at_first_text(text);
}

void head_find_all(Slice head, const char *const *names, gsize count, Slice *values)
{
    for (gsize i = 0; i < count; i++)
        values[i] = slice_of("");
    for (Field field; head_take(&head, &field);) {
        char initial = (char)(*field.name.start | ' ');
        for (gsize i = 0; i < count; i++)
            if (initial == (*names[i] | ' ') && slice_is_empty(values[i]) &&
                slice_is_caseless(field.name, names[i]))
                values[i] = field.value;
    }
}

Slice head_find(Slice head, const char *name)
{
    Slice value;
    head_find_all(head, &name, 1, &value);
    return value;
}

char *header_unfold(Slice value, Charset charset)
{
    GString *line = g_string_sized_new(slice_length(value));
    while (!slice_is_empty(value)) {
        if (line->len)
            g_string_append_c(line, ' ');
        slice_append(line, slice_trim(slice_take(&value, '\n')));
    }
    Slice bytes = slice_new(line->str, line->len);
    if (slice_is_plain(bytes))
        return g_string_free(line, FALSE);
    char *text = charset_decode(charset, NULL, bytes);
    g_string_free(line, TRUE);
    return text;
}

/* Takes "=?charset?b?text?=" off the front, and appends it in the Q encoding. */
static bool take_base64_word(Slice *rest, GString *text)
{
    Slice word = {rest->start + 2, rest->end};
    Slice charset = slice_take(&word, '?');
    Slice encoding = slice_take(&word, '?');
    Slice payload = slice_take(&word, '?');
    if (!slice_is_caseless(encoding, "b") || !slice_starts(word, "="))
        return false;
    g_autofree char *base64 = slice_dup(payload);
    g_autofree char *padded = g_strconcat(base64, "==", NULL);
    gsize length;
    g_autofree guchar *bytes =
        g_base64_decode(slice_length(payload) % 4 ? padded : base64, &length);
    slice_append(text, (Slice){rest->start, charset.end});
    g_string_append(text, "?q?");
    for (gsize i = 0; i < length; i++) {
        static const char HEX[] = "0123456789ABCDEF";
        g_string_append_len(text, (char[]){'=', HEX[bytes[i] >> 4], HEX[bytes[i] & 15]}, 3);
    }
    g_string_append(text, "?=");
    rest->start = word.start + 1;
    return true;
}

char *header_mend_words(const char *text)
{
    GString *mended = g_string_new(NULL);
    for (Slice rest = slice_of(text); !slice_is_empty(rest);)
        if (!slice_starts(rest, "=?") || !take_base64_word(&rest, mended))
            g_string_append_c(mended, *rest.start++);
    g_string_replace(mended, "=?iso-8859-1?", "=?windows-1252?", 0);
    g_string_replace(mended, "=?ISO-8859-1?", "=?windows-1252?", 0);
    return g_string_free(mended, FALSE);
}

/* Subjects and authors recur. The result is valid until the thread's next call. */
static const char *decode_words(const char *text)
{
    enum { REMEMBERED_MAX = 2000, USUAL_LENGTH = 500 };
    static GPrivate threads_own = G_PRIVATE_INIT((GDestroyNotify)g_hash_table_unref);
    GHashTable *known = g_private_get(&threads_own);
    if (!known) {
        known = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
        g_private_set(&threads_own, known);
    }
    char *decoded = g_hash_table_lookup(known, text);
    if (decoded)
        return decoded;
    if (g_hash_table_size(known) == REMEMBERED_MAX || strlen(text) > USUAL_LENGTH)
        g_hash_table_remove_all(known);
    g_autofree char *mended = header_mend_words(text);
    const char *label = strstr(mended, "=?") + 2;
    g_autofree char *charset = g_strndup(label, strcspn(label, "?"));
    charset_keep_loaded(charset);
    decoded = g_mime_utils_header_decode_text(NULL, mended);
    g_hash_table_insert(known, g_strdup(text), decoded);
    return decoded;
}

char *header_text(Slice value, Charset charset)
{
    g_autofree char *text = header_unfold(value, charset);
    bool encoded = strstr(text, "=?") && strlen(text) <= STRUCTURED_HEADER_MAX;
    return g_strstrip(text_defuse_line(encoded ? decode_words(text) : text, -1));
}

bool header_is_literal(Slice value)
{
    for (const char *at = value.start; at < value.end; at++)
        if (*at < ' ' || *at > '~' || (*at == '?' && at > value.start && at[-1] == '='))
            return false;
    return true;
}

char *header_decode(const char *raw, const char *charset)
{
    return header_text(slice_of(raw), (Charset){charset, false});
}

Slice header_take_id(Slice *value)
{
    const char *close = slice_find(*value, '>');
    while (close) {
        const char *open = NULL;
        for (const char *at = value->start; (at = slice_find((Slice){at, close}, '<')); at++)
            open = at;
        value->start = close + 1;
        if (open)
            return (Slice){open, close + 1};
        close = slice_find(*value, '>');
    }
    value->start = value->end;
    return *value;
}
