#include "article/body.h"

#include "article/blocks.h"
#include "article/parts.h"
#include "tidings/i18n.h"
#include "tidings/overview.h"
#include "tidings/text.h"

enum { PIECE_BYTES = 1 << 18, OVERLAP_BYTES = 4096, WORD_MAX = 4096 };

typedef struct {
    GString *text;
    Charset charset;
    BodyUse use;
    TextTaker *take; /* If it is set, `text` is only the latest portion. */
    void *data;
    const char *spool_folder;
    GError *failure;
} Rendering;

static void end_line(GString *text)
{
    if (text->len && text->str[text->len - 1] != '\n')
        g_string_append_c(text, '\n');
}

static void end_paragraph(GString *text)
{
    if (text->len >= 2 && text->str[text->len - 2] != '\n')
        g_string_append_c(text, '\n');
}

static void add_note(Rendering *rendering, const char *note)
{
    if (rendering->use == BODY_TO_SEARCH)
        return;
    g_autofree char *safe = text_defuse_line(note, -1);
    g_string_append_printf(rendering->text, "[-- %s --]\n", safe);
}

static const char *worded(const Rendering *rendering, const char *message) G_GNUC_FORMAT(2);

static const char *worded(const Rendering *rendering, const char *message)
{
    return rendering->use == BODY_TO_SEND ? message : _(message);
}

static void add_file_note(Rendering *rendering, const char *name, const char *type, GBytes *content)
{
    gsize bytes = g_bytes_get_size(content);
    g_autofree char *size =
        rendering->use == BODY_TO_SEND ? g_strdup_printf("%zu B", bytes) : g_format_size(bytes);
    /* g_format_size() has a no-break space, which not every locale can show. */
    g_autoptr(GString) plain_size = g_string_new(size);
    g_string_replace(plain_size, "\u00A0", " ", 0);
    g_autofree char *note =
        name && *name
            ? g_strdup_printf(worded(rendering, N_("Attachment: %s (%s, %s)")), name, type,
                              plain_size->str)
            : g_strdup_printf(worded(rendering, N_("Attachment (%s, %s)")), type, plain_size->str);
    add_note(rendering, note);
}

static void add_block_note(Rendering *rendering, const Block *block)
{
    if (rendering->use == BODY_TO_SEARCH)
        return;
    g_autofree char *name = header_unfold(block->name, rendering->charset);
    g_autoptr(GBytes) content = block_decode(block);
    bool is_yenc = block->kind == BLOCK_YENC;
    bool whole = is_yenc ? slice_number(yenc_value(block->begin_line, " size=")) ==
                               (gint64)g_bytes_get_size(content)
                         : *name && block->ended;
    const char *encoding = is_yenc ? "yEnc" : "uuencode";
    g_autofree char *type = whole
                                ? g_strdup(encoding)
                                : g_strdup_printf(worded(rendering, N_("one part, %s")), encoding);
    add_file_note(rendering, name, type, content);
}

static void start_portion(Rendering *rendering)
{
    GString *full = rendering->text;
    const char *overlap = full->str + full->len - OVERLAP_BYTES;
    for (int i = 0; i < WORD_MAX && !g_ascii_isspace(overlap[-1]); i++)
        overlap--;
    overlap = g_utf8_prev_char(overlap + 1);
    rendering->text = g_string_new(overlap);
    rendering->take(g_string_free(full, FALSE), rendering->data);
}

static void add_piece(Rendering *rendering, const Part *part, Charset charset, Slice bytes)
{
    if (slice_is_empty(bytes))
        return;
    if (rendering->take && rendering->text->len >= PIECE_BYTES)
        start_portion(rendering);
    g_autofree char *decoded = charset_decode(charset, part->label, bytes);
    spool_pass(bytes.start, bytes.end);
    const char *start = decoded + (strncmp(decoded, "\uFEFF", 3) == 0 ? 3 : 0);
    g_autofree char *from_html = part->kind == PART_HTML ? html_to_text(start) : NULL;
    const char *plain = from_html ? from_html : start;
    if (part->flowed) {
        g_autofree char *safe = text_defuse_block(plain, -1);
        flowed_render(rendering->text, slice_of(safe), part->delete_space);
    } else {
        text_append_block(rendering->text, plain);
    }
    end_line(rendering->text);
}

/* Past PIECE_BYTES, where a line ends that does not flow on; or else at the end. */
static const char *piece_end(const Part *part, Slice bytes)
{
    Slice rest = {bytes.start + MIN(slice_length(bytes), PIECE_BYTES), bytes.end};
    slice_take_line(&rest);
    for (bool flows = part->flowed; flows && !slice_is_empty(rest);) {
        Slice line = slice_take_line(&rest);
        flows = !slice_is_empty(line) && line.end[-1] == ' ';
    }
    return rest.start;
}

/* A huge text is decoded some lines at a time, so that there is one copy less of it. */
static void add_text(Rendering *rendering, const Part *part, Slice bytes)
{
    Charset charset = rendering->charset;
    g_autoptr(GBytes) converted = NULL;
    if (slice_length(bytes) > HUGE_BYTES && !charset_has_lines(charset, part->label) &&
        !rendering->failure)
        converted = charset_spool(charset, part->label, bytes, rendering->spool_folder,
                                  &rendering->failure);
    if (rendering->failure)
        return;
    if (converted) {
        bytes = slice_of_bytes(converted);
        charset = (Charset){"utf-8", true};
    }
    if (slice_length(bytes) <= HUGE_BYTES || !charset_has_lines(charset, part->label)) {
        add_piece(rendering, part, charset, bytes);
        return;
    }
    Part source = *part;
    source.kind = PART_TEXT;
    while (!slice_is_empty(bytes)) {
        const char *end = piece_end(part, bytes);
        add_piece(rendering, &source, charset, (Slice){bytes.start, end});
        bytes.start = end;
    }
}

static void add_part(const Part *part, void *data)
{
    Rendering *rendering = data;
    if (rendering->failure || (part->kind == PART_FILE && rendering->use == BODY_TO_SEARCH))
        return;
    end_paragraph(rendering->text);
    if (part->kind == PART_MESSAGE) {
        add_note(rendering, worded(rendering, N_("Enclosed message")));
        head_render_brief(rendering->text, entity_split(part->entity.body).head,
                          rendering->charset);
        return;
    }
    g_autoptr(GBytes) content = part_content(part, rendering->spool_folder, &rendering->failure);
    if (!content)
        return;
    if (part->kind == PART_FILE) {
        add_file_note(rendering, part->name, part->type, content);
        return;
    }
    Slice rest = slice_of_bytes(content);
    const char *text = rest.start;
    for (Block block; part->kind == PART_TEXT && block_take(&rest, &block); text = rest.start) {
        add_text(rendering, part, (Slice){text, block.whole.start});
        add_block_note(rendering, &block);
    }
    add_text(rendering, part, rest);
}

bool body_render(GString *text, Entity article, Charset charset, BodyUse use, GError **error)
{
    Rendering rendering = {.text = text, .charset = charset, .use = use};
    return parts_walk(article, charset, add_part, &rendering, error);
}

void head_render_brief(GString *text, Slice head, Charset charset)
{
    static const char *const NAMES[] = {"From", "Newsgroups",  "To",       "Subject",
                                        "Date", "Followup-To", "Reply-To", "Organization"};
    Slice values[G_N_ELEMENTS(NAMES)];
    head_find_all(head, NAMES, G_N_ELEMENTS(NAMES), values);
    for (gsize i = 0; i < G_N_ELEMENTS(NAMES); i++) {
        g_autofree char *value = header_text(values[i], charset);
        if (*value)
            g_string_append_printf(text, "%s: %s\n", NAMES[i], value);
    }
}

bool article_search_text(GBytes *article, const char *spool_folder, TextTaker *take, void *data,
                         GError **error)
{
    Entity entity = entity_split(slice_of_bytes(article));
    Charset charset = charset_for_newsgroups(head_find(entity.head, "Newsgroups"));
    Rendering rendering = {g_string_new(NULL), charset, BODY_TO_SEARCH, take, data,
                           spool_folder,       NULL};
    parts_walk(entity, charset, add_part, &rendering, NULL);
    take(g_string_free(rendering.text, FALSE), data);
    if (rendering.failure)
        g_propagate_error(error, rendering.failure);
    return !rendering.failure;
}
