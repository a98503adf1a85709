#include "exchange/archive_reader.h"

#include <string.h>

#include "tidings/i18n.h"
#include "tidings/limits.h"
#include "tidings/spool.h"

static const char POSTMARK[] = "From ";
static const char BATCH_MARK[] = "#! rnews ";

struct ArchiveReader {
    Input *input;
    bool is_batch;
    bool has_next; /* The input's current line introduces an article. */
    GRegex *usual_postmark, *odd_postmark, *field;

    /* The article that is being read. */
    Spool text;
    char *fault;
    bool has_crlf;
    bool ends_blank;
};

static bool is_blank(const GString *line)
{
    return strspn(line->str, "\r\n") == line->len;
}

static bool matches(const GRegex *regex, const char *text, gsize length)
{
    return g_regex_match_full(regex, text, (gssize)length, 0, 0, NULL, NULL);
}

static GRegex *regex_new(const char *pattern)
{
    return g_regex_new(pattern, G_REGEX_RAW | G_REGEX_OPTIMIZE | G_REGEX_CASELESS, 0, NULL);
}

ArchiveReader *archive_reader_new(Input *input, const char *spool_folder)
{
    bool has_line;
    while ((has_line = input_next_line(input)) &&
           strspn(input->line->str, " \t\r\n") == input->line->len)
        continue;
    bool is_batch = g_str_has_prefix(input->line->str, BATCH_MARK);
    if (has_line && !is_batch && !g_str_has_prefix(input->line->str, POSTMARK)) {
        input_refuse(input,
                     _("this is not an mbox or an rnews batch, which start with '%s' or "
                       "'%s'; unpack it first if it is compressed"),
                     POSTMARK, BATCH_MARK);
        return NULL;
    }
    if (strcspn(input->line->str, "\r") + strlen("\r\r\n") < input->line->len) {
        input_refuse(input, _("its lines end in CR alone; convert a copy to LF, and import that"));
        return NULL;
    }
    ArchiveReader *reader = g_new(ArchiveReader, 1);
    *reader = (ArchiveReader){
        .input = input,
        .is_batch = is_batch,
        .has_next = has_line,
        .usual_postmark = regex_new(
            "^From .{0,300}?\\b(mon|tue|wed|thu|fri|sat|sun) [a-z]{3} +\\d+ +\\d+:\\d\\d"),
        .odd_postmark = regex_new("^From (\\S*+\\s*+$|.*\\d:\\d\\d)"),
        .field = regex_new("^[!-9;-~]++:"),
        .text.folder = spool_folder,
    };
    return reader;
}

void archive_reader_free(ArchiveReader *reader)
{
    if (!reader)
        return;
    g_regex_unref(reader->usual_postmark);
    g_regex_unref(reader->odd_postmark);
    g_regex_unref(reader->field);
    spool_clear(&reader->text);
    g_free(reader);
}

/* Adds the current line from `skipped` on, and returns its length with a one-byte line end. */
static gsize keep_line(ArchiveReader *reader, gsize skipped)
{
    GString *line = reader->input->line;
    if (reader->has_crlf && line->len >= 2 && memcmp(line->str + line->len - 2, "\r\n", 2) == 0)
        g_string_erase(line, (gssize)line->len - 2, 1);
    if (reader->fault)
        return line->len;
    if (reader->input->is_cut)
        reader->fault = g_strdup_printf(_("the article has a line past the limit of %d MiB"),
                                        LIMIT_LINE_BYTES / MEBIBYTE);
    else if (reader->text.size + line->len > LIMIT_ARTICLE_BYTES + 1)
        reader->fault = g_strdup_printf(_("the article is past the limit of %d MiB"),
                                        LIMIT_ARTICLE_BYTES / MEBIBYTE);
    else
        spool_append(&reader->text, line->str + skipped, line->len - skipped);
    return line->len;
}

/* Not every archive quotes the lines of prose that start with "From ". */
static bool is_postmark(ArchiveReader *reader)
{
    const GString *line = reader->input->line;
    if (line->str[0] != 'F' || !g_str_has_prefix(line->str, POSTMARK))
        return false;
    gsize length;
    const char *next = input_peek(reader->input, &length);
    int signs = reader->ends_blank + matches(reader->field, next, length);
    return (signs >= 1 && matches(reader->usual_postmark, line->str, line->len)) ||
           (signs == 2 && matches(reader->odd_postmark, line->str, line->len));
}

/* Both return how many of the bytes that they kept are the article's. */
static gsize read_from_mbox(ArchiveReader *reader)
{
    const GString *line = reader->input->line;
    reader->ends_blank = false;
    while ((reader->has_next = input_next_line(reader->input)) && !is_postmark(reader)) {
        keep_line(reader, line->str[0] == '>' &&
                              g_str_has_prefix(line->str + strspn(line->str, ">"), POSTMARK));
        reader->ends_blank = line->len == 1 && line->str[0] == '\n';
    }
    /* The blank line before a postmark is not the article's. */
    return reader->text.size - (reader->ends_blank && !reader->fault);
}

/* The size counts a line end as one byte, but some programs count CRLF as two. */
static gsize read_from_batch(ArchiveReader *reader)
{
    Input *input = reader->input;
    int64_t size = g_ascii_strtoll(input->line->str + strlen(BATCH_MARK), NULL, 10);
    int64_t start = input->position;
    int64_t counted = 0;
    gsize whole = 0;
    for (int64_t raw = 0; (reader->has_next = input_next_line(input));) {
        if (raw >= size && g_str_has_prefix(input->line->str, BATCH_MARK))
            break;
        counted += (int64_t)keep_line(reader, 0);
        raw = input->position - start;
        bool lacks_only_its_end =
            counted + 1 == size && input->line->str[input->line->len - 1] != '\n';
        if (lacks_only_its_end)
            spool_append(&reader->text, "\n", 1);
        if (counted == size || raw == size || lacks_only_its_end)
            whole = reader->text.size;
        else if (!is_blank(input->line))
            whole = 0;
    }
    if (!whole && !reader->fault)
        reader->fault = g_strdup(_("the article does not have the size that its rnews line gives"));
    return whole;
}

bool archive_reader_next(ArchiveReader *reader, ArchiveEntry *entry)
{
    if (!reader->has_next)
        return false;
    *entry = (ArchiveEntry){.line = reader->input->line_number};
    reader->has_crlf = g_str_has_suffix(reader->input->line->str, "\r\n");
    gsize size = (reader->is_batch ? read_from_batch : read_from_mbox)(reader);

    g_autofree char *fault = g_steal_pointer(&reader->fault);
    g_autoptr(GBytes) kept =
        reader->input->failure ? NULL : spool_take(&reader->text, &reader->input->failure);
    if (!kept)
        return false;
    if (fault)
        entry->fault = g_steal_pointer(&fault);
    else
        entry->bytes = g_bytes_new_from_bytes(kept, 0, size);
    return true;
}
