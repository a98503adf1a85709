#include "article/draft.h"

#include "article/head.h"
#include "tidings/i18n.h"
#include "tidings/text.h"

typedef struct {
    const char *name;
    HeaderKind kind;
} KnownHeader;

static const KnownHeader KNOWN_HEADERS[] = {
    {"From", HEADER_ADDRESSES},
    {"Sender", HEADER_ADDRESSES},
    {"Reply-To", HEADER_ADDRESSES},
    {"To", HEADER_ADDRESSES},
    {"Cc", HEADER_ADDRESSES},
    {"Bcc", HEADER_ADDRESSES},
    {"Approved", HEADER_ADDRESSES},
    {"Newsgroups", HEADER_GROUPS},
    {"Followup-To", HEADER_GROUPS},
    {"Distribution", HEADER_GROUPS},
    {"Subject", HEADER_TEXT},
    {"Organization", HEADER_TEXT},
    {"Summary", HEADER_TEXT},
    {"Keywords", HEADER_TEXT},
    {"User-Agent", HEADER_TEXT},
    {"References", HEADER_REFERENCES},
    {"In-Reply-To", HEADER_REFERENCES},
    {"Message-ID", HEADER_ASCII},
    {"Date", HEADER_ASCII},
    {"Expires", HEADER_ASCII},
    {"Control", HEADER_ASCII},
    {"Supersedes", HEADER_ASCII},
    {"MIME-Version", HEADER_ASCII},
    {"Content-Type", HEADER_ASCII},
    {"Content-Transfer-Encoding", HEADER_ASCII},
    {"Path", HEADER_AUTOMATIC},
    {"Xref", HEADER_AUTOMATIC},
    {"Lines", HEADER_AUTOMATIC},
    {"Injection-Info", HEADER_AUTOMATIC},
    {"Injection-Date", HEADER_AUTOMATIC},
    {"NNTP-Posting-Host", HEADER_AUTOMATIC},
    {"NNTP-Posting-Date", HEADER_AUTOMATIC},
    {"Cancel-Lock", HEADER_AUTOMATIC},
    {"Cancel-Key", HEADER_AUTOMATIC},
};

static const KnownHeader *known_header(Slice name)
{
    for (gsize i = 0; i < G_N_ELEMENTS(KNOWN_HEADERS); i++)
        if (slice_is_caseless(name, KNOWN_HEADERS[i].name))
            return &KNOWN_HEADERS[i];
    return NULL;
}

bool is_known_header_line(Slice line)
{
    Field field;
    line = slice_trim(line);
    return head_take(&line, &field) && known_header(field.name);
}

/* Enough to act on; a file of the wrong kind would have one for every line. */
enum { PROBLEMS_MAX = 50 };

static void add_problem(Draft *draft, bool is_error, guint line, const char *format, va_list args)
{
    if (draft->problems->len >= PROBLEMS_MAX &&
        (!is_error || draft_problems_bar_sending(draft->problems)))
        return;
    DraftProblem *problem = g_new(DraftProblem, 1);
    *problem = (DraftProblem){is_error, line, text_defuse_vprintf(format, args)};
    g_ptr_array_add(draft->problems, problem);
}

void draft_error(Draft *draft, guint line, const char *format, ...)
{
    va_list args;
    va_start(args, format);
    add_problem(draft, true, line, format, args);
    va_end(args);
}

void draft_warning(Draft *draft, guint line, const char *format, ...)
{
    va_list args;
    va_start(args, format);
    add_problem(draft, false, line, format, args);
    va_end(args);
}

static void problem_free(void *problem)
{
    g_free(((DraftProblem *)problem)->message);
    g_free(problem);
}

static void header_clear(void *header)
{
    g_free(((DraftHeader *)header)->name);
    g_free(((DraftHeader *)header)->value);
}

static bool has_control(Slice line)
{
    for (const char *at = line.start; at < line.end; at = g_utf8_next_char(at))
        if (g_unichar_iscntrl(g_utf8_get_char(at)) && *at != '\t' && *at != '\f')
            return true;
    return false;
}

/* Valid UTF-8 without a BOM, in lines that each end in LF. A line of spaces becomes empty in the
 * head, where it can only be meant as the head's end. */
static GString *normalize(Draft *draft, const char *text)
{
    GString *clean = g_string_new(NULL);
    bool in_head = false;
    bool in_body = false;
    text += strncmp(text, "\uFEFF", 3) == 0 ? 3 : 0;
    for (guint number = 1; *text; number++) {
        Slice line = slice_new(text, strcspn(text, "\r\n"));
        text = line.end + (*line.end == '\r');
        text += *text == '\n';
        if (!g_utf8_validate(line.start, slice_length(line), NULL))
            draft_error(draft, number, _("this is not UTF-8; save the draft as UTF-8"));
        else if (has_control(line))
            draft_error(draft, number, _("there is a control character here; remove it"));

        bool blank = slice_is_empty(slice_trim(line));
        if (!in_body && (blank || !in_head))
            line = slice_trim(line);
        in_body |= in_head && blank;
        in_head |= !blank;
        g_autofree char *valid = g_utf8_make_valid(line.start, slice_length(line));
        g_string_append(clean, valid);
        g_string_append_c(clean, '\n');
    }
    return clean;
}

static void add_header(Draft *draft, Slice name, const char *value, guint line)
{
    const KnownHeader *known = known_header(name);
    g_autofree char *text = g_strstrip(text_defuse_line(value ? value : "", -1));
    if (!*text)
        return;
    if (slice_is_caseless(name, "Followup-To") && g_ascii_strcasecmp(text, "poster") == 0)
        g_strlcpy(text, "poster", sizeof "poster");
    if (known && draft_find(draft, known->name)) {
        if (line)
            draft_error(draft, line, _("there is more than one %s header"), known->name);
        return;
    }
    DraftHeader header = {known ? g_strdup(known->name) : slice_dup(name), g_steal_pointer(&text),
                          known ? known->kind : HEADER_TEXT, line};
    g_array_append_val(draft->headers, header);
}

/* Reads one header with its continuation lines, and returns the number of the line after them. */
static guint read_header(Draft *draft, Field field, Slice lines, guint first)
{
    guint number = first;
    for (; !slice_is_empty(lines); number++) {
        Slice line = slice_take_line(&lines);
        if (number > first && is_known_header_line(line))
            draft_error(draft, number,
                        _("an indented line continues the header above; if this is a header of "
                          "its own, remove the spaces before it"));
    }
    draft->names_recipient |= slice_is_caseless(field.name, "To");
    g_autofree char *value = header_unfold(field.value, (Charset){"UTF-8", true});
    if (slice_is_empty(field.name))
        draft_error(draft, first,
                    _("this is no header like 'Subject: text'; put an empty line before the body"));
    else
        add_header(draft, field.name, value, first);
    return number;
}

static guint skip_blank_lines(Slice *text)
{
    guint count = 0;
    for (Slice ahead = *text; !slice_is_empty(ahead); *text = ahead, count++)
        if (!slice_is_empty(slice_trim(slice_take_line(&ahead))))
            break;
    return count;
}

static void add_identity(Draft *draft, const Identity *identity)
{
    if (!identity || !identity->address || draft_find(draft, "From"))
        return;
    g_autofree char *from = mailbox_format(identity->name, identity->address, ADDRESSES_TO_EDIT);
    add_header(draft, slice_of("From"), from, 0);
    add_header(draft, slice_of("Reply-To"), identity->reply_to, 0);
    add_header(draft, slice_of("Organization"), identity->organization, 0);
}

Draft *draft_parse(const char *text, const Identity *identity)
{
    enum { HEADERS_MAX = 1000 };
    Draft *draft = g_new0(Draft, 1);
    draft->headers = g_array_new(FALSE, FALSE, sizeof(DraftHeader));
    g_array_set_clear_func(draft->headers, header_clear);
    draft->problems = g_ptr_array_new_with_free_func(problem_free);

    g_autoptr(GString) clean = normalize(draft, text);
    Slice rest = slice_of(clean->str);
    guint line = 1 + skip_blank_lines(&rest);
    const char *start = rest.start;
    for (Field field; !slice_starts(rest, "\n") && head_take(&rest, &field); start = rest.start) {
        if (draft->headers->len == HEADERS_MAX) {
            draft_error(draft, line, _("a draft may have at most %d headers"), HEADERS_MAX);
            break;
        }
        line = read_header(draft, field, (Slice){start, rest.start}, line);
    }
    add_identity(draft, identity);

    draft->head_lines = line - 1;
    draft->body_line = line + skip_blank_lines(&rest);
    Slice last_line_end = {slice_trim(rest).end, rest.end};
    slice_take_line(&last_line_end);
    draft->body = slice_dup((Slice){rest.start, last_line_end.start});
    return draft;
}

void draft_free(Draft *draft)
{
    g_array_unref(draft->headers);
    g_ptr_array_unref(draft->problems);
    g_free(draft->body);
    g_free(draft);
}

const DraftHeader *draft_find(const Draft *draft, const char *name)
{
    for (guint i = 0; i < draft->headers->len; i++)
        if (g_ascii_strcasecmp(g_array_index(draft->headers, DraftHeader, i).name, name) == 0)
            return &g_array_index(draft->headers, DraftHeader, i);
    return NULL;
}

const char *draft_value(const Draft *draft, const char *name)
{
    const DraftHeader *header = draft_find(draft, name);
    return header ? header->value : NULL;
}

bool draft_goes_by_mail(const Draft *draft)
{
    return draft->names_recipient && !draft_find(draft, "Newsgroups");
}

char *draft_withdrawn_id(const Draft *draft)
{
    const char *control = draft_value(draft, "Control");
    Slice words = slice_of(control ? control : "");
    if (slice_is_caseless(slice_take_word(&words), "cancel"))
        return slice_dup(slice_trim(words));
    return g_strdup(draft_value(draft, "Supersedes"));
}

/* The body may be long. Blank lines may come before the head, but none after its first colon. */
static Draft *parse_head(const char *text)
{
    const char *end = strstr(text + strcspn(text, ":"), "\n\n");
    g_autofree char *head = end ? g_strndup(text, end - text + 2) : NULL;
    return draft_parse(head ? head : text, NULL);
}

char *draft_header(const char *draft, const char *name)
{
    g_autoptr(Draft) parsed = parse_head(draft);
    return g_strdup(draft_value(parsed, name));
}

GStrv draft_groups(const char *draft)
{
    g_autoptr(Draft) parsed = parse_head(draft);
    g_autofree char *both = g_strjoin(",", "", draft_value(parsed, "Newsgroups"),
                                      draft_value(parsed, "Followup-To"), NULL);
    return list_split(both);
}

bool draft_is_mail(const char *draft)
{
    g_autoptr(Draft) parsed = parse_head(draft);
    return draft_goes_by_mail(parsed);
}

guint draft_first_body_line(const char *draft)
{
    g_autoptr(Draft) parsed = parse_head(draft);
    return parsed->head_lines + 2;
}
