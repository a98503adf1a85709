#include "tidings/overview.h"

#include "article/head.h"
#include "tidings/names.h"
#include "tidings/text.h"

/* An article's raw values, the first seven in the order of an overview row. */
enum { SUBJECT, FROM, DATE, ID, REFERENCES, BYTES, LINES, XREF, NEWSGROUPS, IN_REPLY_TO, VALUES };

static const char *const HEADER_NAMES[VALUES] = {
    "Subject", "From",  "Date", "Message-ID", "References",
    "Bytes",   "Lines", "Xref", "Newsgroups", "In-Reply-To",
};

/* Finds repeats in a list. Short lists, the usual ones, need no allocation. */
typedef struct {
    const char *few[32];
    guint count;
    GHashTable *more;
} Seen;

static bool is_first_sight(Seen *seen, const char *text)
{
    for (guint i = 0; i < seen->count; i++)
        if (strcmp(seen->few[i], text) == 0)
            return false;
    if (seen->count < G_N_ELEMENTS(seen->few)) {
        seen->few[seen->count++] = text;
        return true;
    }
    if (!seen->more)
        seen->more = g_hash_table_new(g_str_hash, g_str_equal);
    return g_hash_table_add(seen->more, (char *)text);
}

/* Copies text into the room behind an overview. */
static const char *keep(char **room, Slice text)
{
    char *copy = *room;
    memcpy(copy, text.start, slice_length(text));
    copy[slice_length(text)] = '\0';
    *room += slice_length(text) + 1;
    return copy;
}

static gsize count_byte(Slice text, char byte)
{
    gsize count = 0;
    for (const char *at; (at = slice_find(text, byte)); text.start = at + 1) {
        spool_pass(text.start, at + 1);
        count++;
    }
    return count;
}

static gsize count_words(Slice text)
{
    gsize count = 0;
    while (!slice_is_empty(slice_take_word(&text)))
        count++;
    return count;
}

static void keep_references(Overview *overview, char **room, Slice references)
{
    Seen seen = {.few = {overview->id}, .count = 1};
    for (Slice next; !slice_is_empty(next = header_take_id(&references));) {
        const char *id = keep(room, next);
        if (message_id_is_valid(id) && is_first_sight(&seen, id))
            overview->references[overview->reference_count++] = id;
    }
    g_clear_pointer(&seen.more, g_hash_table_unref);
}

/* The words of Xref are "group:number", but for the server's name; those of Newsgroups are bare. */
static void keep_filings(Overview *overview, char **room, Slice words, bool numbered)
{
    Seen seen = {0};
    for (Slice word; !slice_is_empty(word = slice_take_word(&words));) {
        Slice name = numbered ? slice_take(&word, ':') : word;
        Filing filing = {keep(room, name), numbered ? slice_number(word) : 0};
        if (filing.number >= 0 && !slice_find(name, '\0') && group_name_is_valid(filing.group) &&
            is_first_sight(&seen, filing.group))
            overview->filings[overview->filing_count++] = filing;
    }
    g_clear_pointer(&seen.more, g_hash_table_unref);
}

/* A header on its way into an overview. */
typedef struct {
    Slice raw, text;
    char *decoded; /* NULL if the text is the raw value itself. */
} Decoding;

static Decoding decode(Slice raw, Charset charset)
{
    char *decoded = header_is_literal(raw) ? NULL : header_text(raw, charset);
    return (Decoding){raw, decoded ? slice_of(decoded) : raw, decoded};
}

static gsize room_for(Decoding value)
{
    return slice_length(value.text) + 1 + (value.decoded ? slice_length(value.raw) + 1 : 0);
}

static void keep_decoding(char **room, Decoding value, const char **text, const char **raw)
{
    *text = keep(room, value.text);
    if (value.decoded && !slice_is_plain(value.raw))
        *raw = keep(room, value.raw);
    g_free(value.decoded);
}

static Overview *build(const Slice *values, Slice extra, Charset charset)
{
    Decoding subject = decode(values[SUBJECT], charset);
    Decoding author = decode(values[FROM], charset);
    Slice id = values[ID];
    g_autofree char *odd_id =
        slice_is_plain(id) ? NULL : text_defuse_line(id.start, slice_length(id));
    if (odd_id)
        id = slice_of(odd_id);
    bool numbered = !slice_is_empty(values[XREF]);
    Slice groups = values[numbered ? XREF : NEWSGROUPS];
    gsize references = count_byte(values[REFERENCES], '>');
    gsize filings = count_words(groups);

    Overview *overview =
        g_malloc(sizeof(Overview) + filings * sizeof(Filing) + references * (sizeof(char *) + 1) +
                 slice_length(values[REFERENCES]) + room_for(subject) + room_for(author) +
                 (slice_length(id) + 1) + (slice_length(groups) + 1) + (slice_length(extra) + 1));
    *overview = (Overview){
        .date = header_date(values[DATE]),
        .filings = (Filing *)(overview + 1),
    };
    overview->bytes = MAX(slice_number(values[BYTES]), 0);
    overview->lines = MAX(slice_number(values[LINES]), 0);
    overview->references = (const char **)(overview->filings + filings);

    char *room = (char *)(overview->references + references);
    overview->id = keep(&room, id);
    overview->extra = slice_is_empty(extra) ? NULL : keep(&room, extra);
    keep_decoding(&room, subject, &overview->subject, &overview->raw_subject);
    keep_decoding(&room, author, &overview->author, &overview->raw_author);
    keep_references(overview, &room, values[REFERENCES]);
    keep_filings(overview, &room, groups, numbered);
    return overview;
}

static void add_extra(GString **extra, Field field, Charset charset)
{
    if (slice_is_empty(field.name) || slice_is_empty(field.value))
        return;
    if (!*extra)
        *extra = g_string_new(NULL);
    Decoding value = decode(field.value, charset);
    slice_append(*extra, field.name);
    g_string_append(*extra, ": ");
    slice_append(*extra, value.text);
    g_string_append_c(*extra, '\n');
    g_free(value.decoded);
}

static bool looks_like_id(Slice value)
{
    return slice_length(value) > 2 && *value.start == '<' && value.end[-1] == '>';
}

/* A tab inside a value pushes the later ones to the right. An address can look like an ID, so the
 * fields behind the ID have to be plausible too. */
static bool has_shifted(const Slice *values)
{
    return !looks_like_id(values[ID]) || looks_like_id(values[LINES]) ||
           (!slice_is_empty(values[BYTES]) && slice_number(values[BYTES]) < 0);
}

Overview *overview_parse_row(char *row, gsize length, const char *charset, int64_t *number)
{
    for (char *nul = row; (nul = memchr(nul, '\0', row + length - nul));)
        *nul = '\x1A';
    Slice rest = slice_new(row, length);
    int64_t first = slice_number(slice_trim(slice_take(&rest, '\t')));
    *number = MAX(first, 0);

    Slice values[VALUES];
    for (int i = 0; i < VALUES; i++)
        values[i] = i <= LINES ? slice_trim(slice_take(&rest, '\t')) : slice_of("");
    if (first < 0 || has_shifted(values))
        return NULL;

    Charset undeclared = {charset, false};
    g_autoptr(GString) extra = NULL;
    while (!slice_is_empty(rest)) {
        Slice text = slice_take(&rest, '\t');
        Field field;
        if (looks_like_id(text))
            return NULL;
        if (!head_take(&text, &field))
            continue;
        if (slice_is_caseless(field.name, HEADER_NAMES[XREF]))
            values[XREF] = field.value;
        else
            add_extra(&extra, field, undeclared);
    }
    Overview *overview = build(values, slice_of(extra ? extra->str : ""), undeclared);
    overview->number = first;
    return overview;
}

static Overview *parse_head(const char *article, gsize length, bool trusts_xref)
{
    Entity entity = entity_split(slice_new(article, length));
    Slice values[VALUES];
    head_find_all(entity.head, HEADER_NAMES, VALUES, values);

    if (!trusts_xref && !slice_is_empty(values[NEWSGROUPS]))
        values[XREF] = slice_of("");

    Slice written = values[ID];
    values[ID] = header_take_id(&(Slice){written.start, written.end});
    g_autofree char *bracketed = NULL;
    if (slice_is_empty(values[ID])) {
        bracketed = g_strdup_printf("<%.*s>", (int)slice_length(written), written.start);
        values[ID] = slice_of(bracketed);
    }
    if (!looks_like_id(values[ID]))
        return NULL;
    if (!slice_find(values[REFERENCES], '>'))
        values[REFERENCES] = header_take_id(&values[IN_REPLY_TO]);

    Overview *overview = build(values, slice_of(""), charset_for_newsgroups(values[NEWSGROUPS]));
    if (!slice_is_empty(entity.body)) {
        overview->bytes = (int64_t)length;
        overview->lines = (int64_t)count_byte(entity.body, '\n');
    }
    return overview;
}

Overview *overview_parse_head(const char *article, gsize length)
{
    return parse_head(article, length, true);
}

Overview *overview_parse_archived(const char *article, gsize length)
{
    return parse_head(article, length, false);
}
