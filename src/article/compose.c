/* The text that a draft starts with. It is never translated: the language of the interface need not
 * be that of the group. */
#include "article/body.h"
#include "article/draft.h"
#include "article/parsed.h"
#include "article/wrap.h"
#include "tidings/error.h"
#include "tidings/i18n.h"
#include "tidings/limits.h"
#include "tidings/overview.h"
#include "tidings/text.h"

/* A quoted line that is too wide is broken well short of the edge, to leave room for more quoting.
 */
enum { QUOTE_COLUMNS_MAX = 80, QUOTE_COLUMNS = 72 };

static const Identity NOBODY = {0};

/* Every header is written here, on one line, so that no value can add another. */
static void add_header(GString *draft, const char *name, const char *value)
{
    g_autofree char *safe = text_defuse_line(value ? value : "", -1);
    g_string_append_printf(draft, "%s: %s\n", name, safe);
}

static void add_optional_header(GString *draft, const char *name, const char *value)
{
    if (value && *value)
        add_header(draft, name, value);
}

static void copy_header(GString *draft, const Article *article, const char *name)
{
    g_autofree char *value = article_header(article, name);
    add_optional_header(draft, name, value);
}

static GString *start_draft(const Identity *identity)
{
    identity = identity ? identity : &NOBODY;
    GString *draft = g_string_new(NULL);
    g_autofree char *from =
        identity->address ? mailbox_format(identity->name, identity->address, ADDRESSES_TO_EDIT)
                          : NULL;
    add_header(draft, "From", from);
    add_optional_header(draft, "Reply-To", identity->reply_to);
    add_optional_header(draft, "Organization", identity->organization);
    return draft;
}

/* Leaves a line to write on, and signs. */
static char *finish_draft(GString *draft, const Identity *identity)
{
    g_string_append_c(draft, '\n');
    const char *given = identity && identity->signature ? identity->signature : "";
    g_autofree char *safe = g_strchomp(text_defuse_block(given, -1));
    Slice signature = slice_of(safe + strspn(safe, "\n"));
    Slice below = signature;
    if (slice_is(slice_trim(slice_take_line(&below)), "--"))
        signature = below;
    if (!slice_is_empty(signature))
        g_string_append_printf(draft, "\n-- \n%s\n", signature.start);
    return g_string_free(draft, FALSE);
}

char *draft_new(const Identity *identity, const char *groups)
{
    GString *draft = start_draft(identity);
    add_header(draft, "Newsgroups", groups);
    add_header(draft, "Followup-To", NULL);
    add_header(draft, "Subject", NULL);
    g_string_append_c(draft, '\n');
    return finish_draft(draft, identity);
}

/* Takes a row off the front, breaking at a space or between wide characters, never inside a URL. */
static Slice take_row(Slice *text, int room)
{
    const char *end = NULL;
    int columns = 0;
    for (const char *at = text->start; at < text->end; at = g_utf8_next_char(at)) {
        gunichar c = g_utf8_get_char(at);
        if (at > text->start && (c == ' ' || (g_unichar_iswide(c) && g_unichar_isalpha(c))))
            end = at;
        columns += line_columns((Slice){at, g_utf8_next_char(at)});
        if (end && columns > room)
            break;
    }
    Slice row = {text->start, end && columns > room ? end : text->end};
    *text = slice_trim((Slice){row.end, text->end});
    return row;
}

/* Adds a line behind a mark, in several rows if it is too wide. */
static void add_line(GString *draft, const char *mark, Slice line, bool may_break)
{
    int depth;
    Slice prefix = quote_prefix(line, &depth);
    int indent = (int)strlen(mark) + line_columns(prefix);
    Slice text = {prefix.end, line.end};
    may_break &= indent < QUOTE_COLUMNS / 2 && indent + line_columns(text) > QUOTE_COLUMNS_MAX;
    do {
        g_string_append(draft, mark);
        slice_append(draft, prefix);
        slice_append(draft,
                     may_break ? take_row(&text, QUOTE_COLUMNS - indent) : slice_take_line(&text));
        g_string_append_c(draft, '\n');
    } while (!slice_is_empty(text));
}

/* Behind a quotation mark, a tab would no longer reach the column that its writer saw. */
static char *expand_tabs(Slice line)
{
    GString *expanded = g_string_new(NULL);
    int column = 0;
    for (const char *tab; (tab = slice_find(line, '\t')); line.start = tab + 1) {
        Slice before = {line.start, tab};
        column += line_columns(before);
        slice_append(expanded, before);
        g_string_append_printf(expanded, "%*s", tab_width(column), "");
        column += tab_width(column);
    }
    slice_append(expanded, line);
    return g_string_free(expanded, FALSE);
}

/* Copies the body, breaking long prose but not patches. A quotation has no signature or notes. */
static void add_body(GString *draft, const char *body, bool as_quotation)
{
    LineContext context = {0};
    gsize end_of_text = draft->len;
    for (Slice rest = slice_of(body); !slice_is_empty(rest);) {
        Slice line = slice_take_line(&rest);
        bool in_hunk = context.old_lines > 0 || context.new_lines > 0;
        LineKind kind = line_classify(&context, line, rest);
        if (as_quotation && (kind == LINE_SIGNATURE || kind == LINE_NOTE))
            continue;
        const char *mark = slice_is_empty(line) || *line.start == '>' ? ">" : "> ";
        bool is_prose = !in_hunk && (kind == LINE_TEXT || kind == LINE_QUOTE);
        g_autofree char *expanded = as_quotation && is_prose ? expand_tabs(line) : NULL;
        add_line(draft, as_quotation ? mark : "", expanded ? slice_of(expanded) : line, is_prose);
        if (!slice_is_empty(slice_trim(line)))
            end_of_text = draft->len;
    }
    g_string_truncate(draft, end_of_text);
}

typedef struct {
    const char *mark, *value;
} Blank;

/* In one pass, so that a value cannot bring in a mark. The list ends in {0}. */
static char *fill_blanks(const char *form, const Blank *blanks)
{
    g_autoptr(GString) text = g_string_new(NULL);
    while (*form) {
        const Blank *blank = blanks;
        while (blank->mark && !g_str_has_prefix(form, blank->mark))
            blank++;
        if (blank->mark) {
            g_string_append(text, blank->value ? blank->value : "?");
            form += strlen(blank->mark);
        } else {
            g_string_append_c(text, *form++);
        }
    }
    return text_defuse_line(text->str, -1);
}

static void add_attribution(GString *draft, const Identity *identity, const Article *parent)
{
    g_autofree char *from = article_header(parent, "From");
    g_autofree char *name = author_name(from ? from : "Someone");
    g_autofree char *address = from ? author_address(from) : NULL;
    g_autofree char *id = article_header(parent, "Message-ID");
    int64_t time = header_date(head_find(parent->entity.head, "Date"));
    g_autoptr(GDateTime) date = time == DATE_UNKNOWN ? NULL : g_date_time_new_from_unix_utc(time);
    g_autofree char *day = date ? g_date_time_format(date, "%Y-%m-%d") : NULL;

    const char *form =
        identity && identity->attribution ? identity->attribution : DEFAULT_ATTRIBUTION;
    if (!day && g_str_equal(form, DEFAULT_ATTRIBUTION))
        form = "{name} wrote:";
    const Blank blanks[] = {
        {"{name}", name}, {"{address}", address}, {"{date}", day}, {"{id}", id}, {0}};
    g_autofree char *line = fill_blanks(form, blanks);
    if (*line)
        add_line(draft, "", slice_of(line), true);
}

/* Unlike article_body(), it has its notes on attachments in English. */
static char *body_to_send(const Article *article)
{
    GString *body = g_string_new(NULL);
    body_render(body, article->entity, article->charset, BODY_TO_SEND, NULL);
    return g_string_free(body, FALSE);
}

static void add_subject(GString *draft, const char *prefix, const char *subject)
{
    g_autofree char *whole = g_strconcat(prefix, subject, NULL);
    add_header(draft, "Subject", whole);
}

static void add_references(GString *draft, const Article *parent)
{
    g_autofree char *above = article_header(parent, "References");
    if (!above) {
        Slice answered = head_find(parent->entity.head, "In-Reply-To");
        above = slice_dup(header_take_id(&answered));
    }
    g_autofree char *id = article_header(parent, "Message-ID");
    g_autofree char *all = g_strconcat(above, " ", id, NULL);
    g_autofree char *references = references_trim(all);
    add_optional_header(draft, "References", references);
}

/* Servers refuse more than the limit, and it would make the editor and the preview slow. */
static void add_quotation(GString *draft, const GString *body)
{
    if (body->len <= LIMIT_COPIED_BYTES) {
        add_body(draft, body->str, true);
        return;
    }
    const char *end = g_utf8_prev_char(body->str + LIMIT_COPIED_BYTES + 1);
    g_autofree char *start = g_strndup(body->str, end - body->str);
    add_body(draft, start, true);
    g_string_append(draft, "> [...]\n");
}

static char *draft_answer(const char *route, const Identity *identity, const Article *parent)
{
    GString *draft = g_string_append(start_draft(identity), route);
    g_autofree char *subject = article_header(parent, "Subject");
    add_subject(draft, "Re: ", subject_base(subject ? subject : ""));
    add_references(draft, parent);
    g_string_append_c(draft, '\n');
    add_attribution(draft, identity, parent);
    add_quotation(draft, parent->body);
    g_string_append_c(draft, '\n');
    return finish_draft(draft, identity);
}

bool article_wants_mail(const Article *article)
{
    return slice_is_caseless(head_find(article->entity.head, "Followup-To"), "poster");
}

char *followup_route(const Article *parent)
{
    g_autofree char *wanted =
        article_wants_mail(parent) ? NULL : article_header(parent, "Followup-To");
    g_autofree char *posted = article_header(parent, "Newsgroups");
    g_auto(GStrv) names = list_split(wanted ? wanted : posted);
    g_autofree char *groups = g_strjoinv(",", names);

    GString *route = g_string_new(NULL);
    add_header(route, "Newsgroups", groups);
    add_header(route, "Followup-To", NULL);
    copy_header(route, parent, "Distribution");
    return g_string_free(route, FALSE);
}

char *draft_followup(const Identity *identity, const Article *parent)
{
    g_autofree char *route = followup_route(parent);
    return draft_answer(route, identity, parent);
}

/* The addresses are parsed before they are decoded, so that a name cannot pass for a recipient. */
static char *reply_recipients(const Article *parent)
{
    Slice wanted = head_find(parent->entity.head, "Reply-To");
    Slice value = slice_is_empty(wanted) ? head_find(parent->entity.head, "From") : wanted;
    g_autofree char *written = header_unfold(value, parent->charset);
    char *recipients = addresses_format(written, ADDRESSES_TO_EDIT);
    return recipients ? recipients : g_steal_pointer(&written);
}

char *reply_route(const Article *parent)
{
    g_autofree char *recipients = reply_recipients(parent);
    g_autofree char *id = article_header(parent, "Message-ID");
    GString *route = g_string_new(NULL);
    add_header(route, "To", recipients);
    add_optional_header(route, "In-Reply-To", id);
    return g_string_free(route, FALSE);
}

char *draft_reply(const Identity *identity, const Article *parent)
{
    g_autofree char *route = reply_route(parent);
    return draft_answer(route, identity, parent);
}

char *draft_forward(const Identity *identity, const Article *article, GError **error)
{
    if (article->body->len > LIMIT_COPIED_BYTES) {
        fail(error, ERROR_LIMIT, _("a text past %d MiB is not forwarded; save or pipe it instead"),
             LIMIT_COPIED_BYTES / MEBIBYTE);
        return NULL;
    }
    GString *draft = start_draft(identity);
    g_autofree char *subject = article_header(article, "Subject");
    add_header(draft, "To", NULL);
    add_subject(draft, "Fwd: ", subject);
    g_string_append(draft, "\n\n\n----- Forwarded article -----\n");
    head_render_brief(draft, article->entity.head, article->charset);
    copy_header(draft, article, "Message-ID");
    g_string_append_c(draft, '\n');
    g_autofree char *body = body_to_send(article);
    add_body(draft, body, false);
    g_string_append(draft, "----- End of the forwarded article -----\n");
    return finish_draft(draft, identity);
}

/* With the end of its last line. It is empty if there are no more. */
static Slice take_paragraph(Slice *rest)
{
    Slice paragraph = {rest->start, rest->start};
    while (!slice_is_empty(*rest)) {
        Slice line = slice_take_line(rest);
        if (!slice_is_empty(slice_trim(line)) && !slice_is(line, "-- "))
            paragraph.end = rest->start;
        else if (slice_is_empty(paragraph))
            paragraph = (Slice){rest->start, rest->start};
        else
            break;
    }
    return paragraph;
}

GStrv article_paragraphs(const Article *article)
{
    g_autoptr(GStrvBuilder) paragraphs = g_strv_builder_new();
    Slice rest = slice_new(article->body->str, article->body->len);
    for (Slice paragraph; !slice_is_empty(paragraph = take_paragraph(&rest));) {
        g_autofree char *text = slice_dup(paragraph);
        g_strv_builder_add(paragraphs, text);
    }
    return g_strv_builder_end(paragraphs);
}

void article_keep_paragraphs(Article *article, guint first, guint last)
{
    g_autoptr(GString) whole = article->body;
    article->body = g_string_new(NULL);
    Slice rest = slice_new(whole->str, whole->len), paragraph;
    for (guint i = 0; i <= last && !slice_is_empty(paragraph = take_paragraph(&rest)); i++) {
        if (i > first)
            g_string_append_c(article->body, '\n');
        if (i >= first)
            slice_append(article->body, paragraph);
    }
}

static bool is_routing_header(const char *name)
{
    static const char *const NAMES[] = {"Newsgroups", "Followup-To", "Distribution", "To",
                                        "Cc",         "Bcc",         "In-Reply-To",  NULL};
    return g_strv_contains(NAMES, name);
}

static void copy_draft_headers(GString *text, const Draft *draft, bool routing)
{
    for (guint i = 0; i < draft->headers->len; i++) {
        const DraftHeader *header = &g_array_index(draft->headers, DraftHeader, i);
        if (is_routing_header(header->name) == routing)
            add_header(text, header->name, header->value);
    }
}

char *draft_reroute(const char *draft, const char *model)
{
    g_autoptr(Draft) own = draft_parse(draft, NULL);
    g_autoptr(Draft) other = draft_parse(model, NULL);
    GString *text = g_string_new(NULL);
    const char *recipients = draft_goes_by_mail(other) ? "To" : "Newsgroups";
    if (!draft_find(other, recipients))
        add_header(text, recipients, NULL);
    copy_draft_headers(text, other, true);
    copy_draft_headers(text, own, false);
    g_string_append_printf(text, "\n%s", own->body);
    return g_string_free(text, FALSE);
}

/* The head of a cancel or supersede, and the ID to withdraw. NULL for another's article. */
static GString *start_withdrawal(const Identity *identity, const Article *article, char **id,
                                 GError **error)
{
    g_autofree char *from =
        header_unfold(head_find(article->entity.head, "From"), article->charset);
    g_autofree char *address = author_address(from);
    *id = article_header(article, "Message-ID");
    if (!*id || !identity || !identity->address ||
        g_ascii_strcasecmp(address, identity->address) != 0) {
        fail(error, ERROR_INPUT, _("you can cancel or supersede only your own articles"));
        return NULL;
    }
    GString *draft = start_draft(identity);
    copy_header(draft, article, "Newsgroups");
    copy_header(draft, article, "Distribution");
    return draft;
}

char *draft_cancel(const Identity *identity, const Article *article, GError **error)
{
    g_autofree char *id = NULL;
    GString *draft = start_withdrawal(identity, article, &id, error);
    if (!draft)
        return NULL;
    g_autofree char *control = g_strconcat("cancel ", id, NULL);
    add_header(draft, "Subject", control);
    add_header(draft, "Control", control);
    g_string_append(draft, "\nThis article was cancelled by its author.\n");
    return g_string_free(draft, FALSE);
}

char *draft_supersede(const Identity *identity, const Article *article, GError **error)
{
    g_autofree char *id = NULL;
    GString *draft = start_withdrawal(identity, article, &id, error);
    if (!draft)
        return NULL;
    copy_header(draft, article, "Followup-To");
    copy_header(draft, article, "Subject");
    copy_header(draft, article, "References");
    add_header(draft, "Supersedes", id);
    g_autofree char *body = body_to_send(article);
    g_string_append_printf(draft, "\n%s", body);
    return g_string_free(draft, FALSE);
}
