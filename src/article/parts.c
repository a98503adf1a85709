#include "article/parts.h"

#include <gmime/gmime.h>

#include "article/blocks.h"
#include "tidings/error.h"
#include "tidings/i18n.h"
#include "tidings/limits.h"

enum { TYPE, ENCODING, DISPOSITION, MIME_HEADERS };

static const char *const MIME_HEADER_NAMES[MIME_HEADERS] = {
    "Content-Type", "Content-Transfer-Encoding", "Content-Disposition"};

/* An entity with its MIME headers parsed. */
typedef struct {
    Part part;
    char *type;
    GMimeContentType *parameters;
    GMimeContentDisposition *disposition;
} Described;

/* A multipart or an enclosed message that the walk is inside. */
typedef struct {
    Slice rest;
    char *delimiter; /* "--boundary"; NULL for a message, whose one child is all of the rest. */
    const char *default_type;
    const char *chosen; /* The start of the best alternative, or NULL if these are none. */
    bool passed_over;   /* Inside an alternative that was not chosen. */
} Container;

typedef struct {
    Container stack[LIMIT_MIME_DEPTH];
    int depth;
    Charset charset;
    PartVisitor visit;
    void *data;
} Walk;

static void described_clear(Described *described)
{
    g_free(described->type);
    if (described->parameters)
        g_object_unref(described->parameters);
    if (described->disposition)
        g_object_unref(described->disposition);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Described, described_clear)

static const char *parameter(const Described *described, const char *name)
{
    const char *value = described->parameters
                            ? g_mime_content_type_get_parameter(described->parameters, name)
                            : NULL;
    return value && *value ? value : NULL;
}

static bool parameter_is(const Described *described, const char *name, const char *expected)
{
    const char *value = parameter(described, name);
    return value && g_ascii_strcasecmp(value, expected) == 0;
}

static char *structured_value(Slice value, Charset charset)
{
    value.end = value.start + MIN(slice_length(value), STRUCTURED_HEADER_MAX);
    g_autofree char *text = header_unfold(value, charset);
    mime_start();
    return header_mend_words(text);
}

static GMimeContentEncoding transfer_encoding(Slice name)
{
    g_autofree char *word = slice_dup(slice_take_word(&name));
    return g_mime_content_encoding_from_string(g_strdelimit(word, ";(", '\0'));
}

static bool is_encoded(const Part *part)
{
    GMimeContentEncoding encoding = transfer_encoding(part->encoding);
    return encoding == GMIME_CONTENT_ENCODING_BASE64 ||
           encoding == GMIME_CONTENT_ENCODING_QUOTEDPRINTABLE;
}

static PartKind kind_of(const Described *described)
{
    static const char *const MESSAGES[] = {"message/rfc822", "message/news", "message/global",
                                           NULL};
    const char *type = described->type;
    if (g_strv_contains(MESSAGES, type))
        return is_encoded(&described->part) ? PART_FILE : PART_MESSAGE;
    if (described->disposition && g_mime_content_disposition_is_attachment(described->disposition))
        return PART_FILE;
    if (strcmp(type, "text/html") == 0)
        return PART_HTML;
    /* A multipart gets here when its boundary is missing. */
    bool readable = g_str_has_prefix(type, "text/") || g_str_has_prefix(type, "message/") ||
                    g_str_has_prefix(type, "multipart/") || g_str_has_suffix(type, "/plain") ||
                    strcmp(type, "application/pgp") == 0;
    return readable ? PART_TEXT : PART_FILE;
}

static Described describe(Entity entity, const char *default_type, Charset charset)
{
    Slice values[MIME_HEADERS];
    head_find_all(entity.head, MIME_HEADER_NAMES, MIME_HEADERS, values);
    Described described = {.part = {.entity = entity, .encoding = values[ENCODING]}};
    Part *part = &described.part;

    if (slice_find(values[TYPE], '/')) {
        g_autofree char *value = structured_value(values[TYPE], charset);
        described.parameters = g_mime_content_type_parse(NULL, value);
        g_autofree char *type = g_mime_content_type_get_mime_type(described.parameters);
        described.type = g_ascii_strdown(type, -1);
    } else {
        described.type = g_strdup(default_type);
    }
    if (!slice_is_empty(values[DISPOSITION])) {
        g_autofree char *value = structured_value(values[DISPOSITION], charset);
        described.disposition = g_mime_content_disposition_parse(NULL, value);
        part->name = g_mime_content_disposition_get_parameter(described.disposition, "filename");
    }
    if (!part->name)
        part->name = parameter(&described, "name");
    part->type = described.type;
    part->kind = kind_of(&described);
    part->label = parameter(&described, "charset");
    part->flowed = parameter_is(&described, "format", "flowed");
    part->delete_space = parameter_is(&described, "delsp", "yes");
    return described;
}

/* Takes the text before the next delimiter line off the front. Nothing is left after the last. */
static Slice take_until_delimiter(Slice *rest, const char *delimiter)
{
    Slice taken = *rest;
    for (const char *found; (found = slice_search(*rest, delimiter));) {
        rest->start = found + strlen(delimiter);
        Slice tail = slice_trim(slice_take_line(rest));
        bool closes = slice_is(tail, "--");
        if ((found > taken.start && found[-1] != '\n') || !(closes || slice_is_empty(tail)))
            continue;
        if (closes)
            rest->start = rest->end;
        /* The line end before a delimiter belongs to the delimiter. */
        taken.end = found - (found > taken.start);
        taken.end -= taken.end > taken.start && taken.end[-1] == '\r';
        return taken;
    }
    rest->start = rest->end;
    return taken;
}

static Slice take_child(Container *container)
{
    if (container->delimiter)
        return take_until_delimiter(&container->rest, container->delimiter);
    Slice whole = container->rest;
    container->rest.start = whole.end;
    return whole;
}

static int legibility(const Described *described)
{
    if (slice_is_empty(slice_trim(described->part.entity.body)))
        return 0;
    if (strcmp(described->type, "text/plain") == 0)
        return 4;
    if (described->part.kind == PART_HTML || g_str_has_prefix(described->type, "multipart/"))
        return 3;
    return described->part.kind == PART_TEXT ? 2 : 1;
}

static const char *choose_alternative(Container container, Charset charset)
{
    const char *chosen = NULL;
    for (int best = -1; !slice_is_empty(container.rest);) {
        Slice child = take_child(&container);
        g_auto(Described) described = describe(entity_split(child), "text/plain", charset);
        if (legibility(&described) > best) {
            best = legibility(&described);
            chosen = child.start;
        }
    }
    return chosen;
}

static bool open_multipart(const Described *described, Charset charset, Container *container)
{
    const char *boundary = parameter(described, "boundary");
    if (!boundary || !g_str_has_prefix(described->type, "multipart/"))
        return false;
    g_autofree char *delimiter = g_strconcat("--", boundary, NULL);
    Slice rest = container->rest;
    take_until_delimiter(&rest, delimiter);
    if (slice_is_empty(rest))
        return false;

    container->rest = rest;
    container->delimiter = g_steal_pointer(&delimiter);
    if (strcmp(described->type, "multipart/digest") == 0)
        container->default_type = "message/rfc822";
    if (strcmp(described->type, "multipart/alternative") == 0)
        container->chosen = choose_alternative(*container, charset);
    return true;
}

/* Visits a leaf or steps into a container. False if that would be too deep. */
static bool enter(Walk *walk, Entity entity, const char *default_type, bool passed_over)
{
    g_auto(Described) described = describe(entity, default_type, walk->charset);
    Part *part = &described.part;
    Container inner = {entity.body, .default_type = "text/plain", .passed_over = passed_over};
    bool is_multipart = open_multipart(&described, walk->charset, &inner);
    if (!is_multipart && (!passed_over || part->kind == PART_FILE))
        walk->visit(part, walk->data);
    if (!is_multipart && part->kind != PART_MESSAGE)
        return true;
    if (walk->depth == LIMIT_MIME_DEPTH) {
        g_free(inner.delimiter);
        return false;
    }
    walk->stack[walk->depth++] = inner;
    return true;
}

bool parts_walk(Entity article, Charset charset, PartVisitor visit, void *data, GError **error)
{
    Walk walk = {.charset = charset, .visit = visit, .data = data};
    bool ok = enter(&walk, article, "text/plain", false);
    while (walk.depth > 0) {
        Container *container = &walk.stack[walk.depth - 1];
        if (!ok || slice_is_empty(container->rest)) {
            g_free(container->delimiter);
            walk.depth--;
            continue;
        }
        Slice child = take_child(container);
        bool passed_over =
            container->passed_over || (container->chosen && container->chosen != child.start);
        ok = enter(&walk, entity_split(child), container->default_type, passed_over);
    }
    return ok || fail(error, ERROR_LIMIT, _("the article's MIME parts nest past the limit of %d"),
                      LIMIT_MIME_DEPTH);
}

GBytes *part_content(const Part *part, const char *spool_folder, GError **error)
{
    Slice body = part->entity.body;
    GMimeContentEncoding encoding = transfer_encoding(part->encoding);
    Block block;
    if (encoding == GMIME_CONTENT_ENCODING_UUENCODE &&
        block_take(&(Slice){body.start, body.end}, &block))
        return block_decode(&block);
    if (!is_encoded(part) || slice_is_empty(body))
        return g_bytes_new_static(body.start, slice_length(body));

    GMimeEncoding decoder;
    g_mime_encoding_init_decode(&decoder, encoding);
    g_autofree char *decoded =
        g_malloc(g_mime_encoding_outlen(&decoder, MIN(slice_length(body), SPOOL_STRIDE)));
    g_auto(Spool) spool = {.folder = spool_folder};
    while (!slice_is_empty(body)) {
        Slice piece = slice_take_stride(&body);
        spool_append(&spool, decoded,
                     g_mime_encoding_step(&decoder, piece.start, slice_length(piece), decoded));
    }
    return spool_take(&spool, error);
}
