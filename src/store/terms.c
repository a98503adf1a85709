/* The terms of the query language: what each is called, and the SQL that it stands for. */
#include <string.h>

#include "store/internal.h"
#include "store/match.h"
#include "tidings/error.h"
#include "tidings/i18n.h"
#include "tidings/names.h"

typedef struct TermKind TermKind;
typedef bool Compiler(const TermKind *kind, const Term *term, Condition *condition, GError **error);

struct TermKind {
    QueryTermHelp help;
    Compiler *compile; /* NULL if `sql` is the whole condition. */
    const char *sql;
    int traits;
};

static bool compare_text(const char *column, const Term *term, Condition *condition, GError **error)
{
    if (!term->is_regex) {
        g_autofree char *folded = text_fold(term->text);
        condition->sql = sql_format("contains(%s, %Q)", column, folded);
        return true;
    }
    g_autoptr(GRegex) regex = regex_compile(term->text, error);
    if (regex)
        condition->sql = sql_format("regexp(%Q, %s)", term->text, column);
    return regex;
}

static bool compile_text(const TermKind *kind, const Term *term, Condition *condition,
                         GError **error)
{
    bool is_subject = g_str_equal(kind->sql, "l.subject");
    if (!compare_text(kind->sql, term, condition, error))
        return false;
    if (is_subject || g_str_equal(kind->sql, "l.author"))
        condition->clue =
            (Clue){is_subject ? CLUE_SUBJECT : CLUE_AUTHOR,
                   term->is_regex ? regex_required_text(term->text) : text_fold(term->text)};
    return true;
}

static bool compile_header(const TermKind *kind, const Term *term, Condition *condition,
                           GError **error)
{
    if (!term->header)
        return fail(error, ERROR_USAGE, _("write it like %s"), kind->help.example);
    g_autofree char *column = sql_format(kind->sql, term->header);
    return compare_text(column, term, condition, error);
}

static bool compile_message_id(const TermKind *kind, const Term *term, Condition *condition,
                               G_GNUC_UNUSED GError **error)
{
    bool has_brackets = term->text[0] == '<';
    g_autofree char *id = g_strdup_printf(has_brackets ? "%s" : "<%s>", term->text);
    condition->sql = sql_format(kind->sql, id, id);
    condition->clue = (Clue){CLUE_THREAD, g_steal_pointer(&id)};
    return true;
}

static bool compile_id(const TermKind *kind, const Term *term, Condition *condition, GError **error)
{
    if (!term->is_regex)
        return compile_message_id(kind, term, condition, error);
    condition->traits &= ~TRAIT_INDEXED;
    return compare_text("a.message_id", term, condition, error);
}

static bool compile_group(const TermKind *kind, const Term *term, Condition *condition,
                          GError **error)
{
    if (!wildmat_check(term->text, error))
        return false;
    condition->sql = sql_format(kind->sql, term->text);
    condition->group = g_strdup(term->text);
    return true;
}

/* Reads one value as the span from `first` to `last`. */
typedef bool SpanParser(const char *text, int64_t *first, int64_t *last, Condition *condition,
                        GError **error);

/* A, A..B with either end open, or A after one of < <= = >= >. */
static bool compile_span(const TermKind *kind, const char *text, SpanParser *parse,
                         Condition *condition, GError **error)
{
    int64_t first = INT64_MIN;
    int64_t last = INT64_MAX;
    int64_t start = 0;
    int64_t end = 0;
    const char *dots = strstr(text, "..");
    if (dots) {
        g_autofree char *from = g_strndup(text, dots - text);
        if ((*from && !parse(from, &first, &end, condition, error)) ||
            ((dots[2] || !*from) && !parse(dots + 2, &start, &last, condition, error)))
            return false;
        if (last < first)
            return fail(error, ERROR_USAGE, _("the range '%s' ends before it starts"), text);
    } else {
        char order = *text == '<' || *text == '>' ? *text++ : '=';
        bool or_equal = *text == '=';
        if (!parse(text + or_equal, &start, &end, condition, error))
            return false;
        if (order == '>')
            first = or_equal ? start : end + 1;
        else if (order == '<')
            last = or_equal ? end : start - 1;
        else
            first = start;
        /* An age by itself means since then. */
        if (order == '=' && !(start == end && (condition->traits & TRAIT_AGEING)))
            last = end;
    }
    condition->sql =
        sql_format("%s BETWEEN %lld AND %lld", kind->sql, (long long)first, (long long)last);
    return true;
}

static bool parse_number(const char *text, int64_t *first, int64_t *last,
                         G_GNUC_UNUSED Condition *condition, GError **error)
{
    gint64 number;
    if (!g_ascii_string_to_signed(text, 10, INT32_MIN, INT32_MAX, &number, NULL))
        return fail(error, ERROR_USAGE, _("'%s' is not a number; write it like %s"), text,
                    ">0, <=-10, 5..20");
    *first = *last = number;
    return true;
}

static bool parse_time(const char *text, int64_t *first, int64_t *last, Condition *condition,
                       GError **error)
{
    bool is_relative;
    if (!time_parse(text, first, last, &is_relative, error))
        return false;
    *last = MAX(*first, *last - 1);
    condition->traits |= is_relative ? TRAIT_AGEING : 0;
    return true;
}

static bool compile_number(const TermKind *kind, const Term *term, Condition *condition,
                           GError **error)
{
    return compile_span(kind, term->text, parse_number, condition, error);
}

static bool compile_date(const TermKind *kind, const Term *term, Condition *condition,
                         GError **error)
{
    return compile_span(kind, term->text, parse_time, condition, error);
}

#define NOTED(test) "(a.flags & " G_STRINGIFY(FLAGS_NOTED) " AND a.flags & " test ")"
#define MINE                                                                                       \
    " FROM article WHERE flags & " G_STRINGIFY(FLAGS_NOTED) " AND flags & " FLAG_SQL(FLAG_MINE)
#define IS_UNREAD "a.flags & " FLAG_SQL(FLAG_READ) " = 0"
#define WISH FLAG_SQL(FLAG_WANTED | FLAG_UNAVAILABLE)

enum {
    BY_MARK = TRAIT_CHANGING | TRAIT_INDEXED,
    BY_ANCESTRY = TRAIT_ANCESTRY | TRAIT_INDEXED,
};

/* clang-format off */
static const TermKind KINDS[] = {
    {{"subject:", "subject:padding", N_("The subject contains this text, or matches a /regex/")},
     compile_text, "l.subject", TRAIT_LISTING},
    {{"from:", "from:example.org", N_("The author's name or address contains this text")},
     compile_text, "l.author", TRAIT_LISTING},
    {{"poster:", "poster:/^ann@/", N_("The author, written as “address (Name)”, contains this text")},
     compile_text, "poster(l.author)", TRAIT_LISTING | TRAIT_SLOW},
    {{"group:", "group:comp.lang.*", N_("It is in a group that matches this pattern")},
     compile_group, "EXISTS (SELECT 1 FROM filed WHERE article = a.id AND wildmat(%Q, name))",
     TRAIT_SLOW},
    {{"id:", "id:<a1@example.org>", N_("It has this Message-ID")},
     compile_id, "a.id = article_id(%Q)", TRAIT_INDEXED | TRAIT_SHOWS_HIDDEN},
    {{"thread:", "thread:<a1@example.org>", N_("It is in the same thread as this article")},
     compile_message_id, "a.thread = thread_id(%Q)", BY_ANCESTRY},
    {{"subthread:", "subthread:<a1@example.org>", N_("It is this article, or descends from it")},
     compile_message_id,
     "(a.thread = thread_id(%Q) AND a.id IN (SELECT value FROM json_each(descendants(%Q))))",
     BY_ANCESTRY},
    {{"date:", "date:2026-11..2026-12-24",
      N_("It was written in this span, or within an age such as 30d")},
     compile_date, "coalesce(l.date, l.listed_at)", TRAIT_LISTING},
    {{"score:", "score:>0", N_("Its score is in this range")},
     compile_number, "a.score", TRAIT_CHANGING | TRAIT_SHOWS_HIDDEN},
    {{"lines:", "lines:>500", N_("Its number of lines is in this range")},
     compile_number, "l.lines", TRAIT_LISTING},
    {{"bytes:", "bytes:<2000", N_("Its size is in this range")},
     compile_number, "l.bytes", TRAIT_LISTING},
    {{"references:", "references:@example.org", N_("Its References contain this text")},
     compile_text, "references_text(l.refs)", TRAIT_LISTING | TRAIT_SLOW},
    {{"newsgroups:", "newsgroups:/,.*,/", N_("Its groups, joined by commas, contain this text")},
     compile_text, "(SELECT group_concat(DISTINCT name) FROM filed WHERE article = a.id)",
     TRAIT_SLOW},
    {{"xref:", "xref:alt.flame:", N_("Its groups and numbers, as in Xref, contain this text")},
     compile_text, "xref_text(a.id)", TRAIT_SLOW},
    {{"header:", "header:Keywords=sale",
      N_("A further header of the server's overview contains this text")},
     compile_header, "header_value(l.extra, %Q)", TRAIT_LISTING},
    {{"is:unread", "is:unread", N_("You have not read it")},
     NULL, IS_UNREAD, TRAIT_CHANGING | TRAIT_UNREAD},
    {{"is:read", "is:read", N_("You have read it")},
     NULL, "a.flags & " FLAG_SQL(FLAG_READ), TRAIT_CHANGING},
    {{"is:new", "is:new", N_("It is unread, and came since you last left its group")},
     NULL, "(" IS_UNREAD " AND a.listing > " LEFT_ANY_GROUP_SQL ")",
     TRAIT_CHANGING | TRAIT_UNREAD | TRAIT_SLOW},
    {{"is:listed", "is:listed", N_("Its body is neither here nor asked for")},
     NULL, "(a.flags & " WISH " = 0 AND a.id NOT IN (SELECT article FROM body))", TRAIT_CHANGING},
    {{"is:marked", "is:marked", N_("You asked for its body, which is not here yet")},
     NULL, NOTED(WISH " = " FLAG_SQL(FLAG_WANTED)), BY_MARK},
    {{"is:fetched", "is:fetched", N_("Its body is here")},
     NULL, "a.id IN (SELECT article FROM body)", BY_MARK},
    {{"is:unavailable", "is:unavailable", N_("No server that listed it has it any more")},
     NULL, NOTED(FLAG_SQL(FLAG_UNAVAILABLE)), BY_MARK},
    {{"is:starred", "is:starred", N_("You starred it")},
     NULL, NOTED(FLAG_SQL(FLAG_STARRED)), BY_MARK},
    {{"is:hidden", "is:hidden", N_("A rule hides it")},
     NULL, "a.flags & " FLAG_SQL(FLAG_HIDDEN), TRAIT_CHANGING | TRAIT_SHOWS_HIDDEN},
    {{"is:mine", "is:mine", N_("You posted it")},
     NULL, NOTED(FLAG_SQL(FLAG_MINE)), BY_ANCESTRY},
    {{"is:to-me", "is:to-me", N_("It answers an article of yours")},
     NULL, "(a.thread IN (SELECT thread" MINE ") AND a.parent IN (SELECT id" MINE "))",
     BY_ANCESTRY},
};
/* clang-format on */

const QueryTermHelp *query_term_help(guint index)
{
    return index < G_N_ELEMENTS(KINDS) ? &KINDS[index].help : NULL;
}

/* With no value, the first kind of that name. */
static const TermKind *find_kind(const char *name, const char *value)
{
    gsize length = strlen(name);
    for (const TermKind *kind = KINDS; kind < KINDS + G_N_ELEMENTS(KINDS); kind++) {
        const char *word = kind->help.word;
        if (strncmp(word, name, length) == 0 && word[length] == ':' &&
            (kind->compile || !value || g_ascii_strcasecmp(word + length + 1, value) == 0))
            return kind;
    }
    return NULL;
}

bool term_exists(const char *name)
{
    return find_kind(name, NULL);
}

bool term_takes_regex(const char *name)
{
    const TermKind *kind = find_kind(name, NULL);
    return kind && (kind->compile == compile_text || kind->compile == compile_header ||
                    kind->compile == compile_id);
}

static bool refuse_unknown(const Term *term, GError **error)
{
    bool is_state = term_exists(term->name);
    g_autoptr(GString) known = g_string_new(NULL);
    for (gsize i = 0; i < G_N_ELEMENTS(KINDS); i++)
        if (is_state == !KINDS[i].compile)
            g_string_append_printf(known, "%s ", KINDS[i].help.word);
    g_string_append(known, is_state ? "" : "is:");
    return fail(error, ERROR_USAGE, _("'%s:%s' is unknown; quote it, or use one of %s"), term->name,
                term->text, g_strchomp(known->str));
}

static void compile_words(const Term *term, Condition *condition)
{
    bool is_prefix = !term->is_quoted && g_str_has_suffix(term->text, "*");
    g_autofree char *phrase = sql_format("\"%w\"%s", term->text, is_prefix ? "*" : "");
    condition->traits = TRAIT_WORDS | TRAIT_INDEXED;
    /* An expired body's words stay in the index, hence the join. */
    condition->sql = sql_format(
        "a.id IN (SELECT rowid FROM head_words(%Q) WHERE rowid BETWEEN window_first() AND "
        "window_last() UNION ALL SELECT article FROM body_words(%Q) w CROSS JOIN body "
        "ON article = w.rowid WHERE w.rowid BETWEEN window_first() AND window_last() "
        "UNION ALL SELECT article FROM more_words(%Q) w CROSS JOIN body ON article = w.rowid / %d)",
        phrase, phrase, phrase, PORTIONS_MAX);
}

/* A Message-ID needs no "id:" in front. */
static const char *implied_name(const Term *term)
{
    bool is_id = !term->is_quoted && term->text[0] == '<' && g_str_has_suffix(term->text, ">");
    return !term->name && is_id ? "id" : term->name;
}

bool term_is_wording(const Term *term)
{
    const char *name = implied_name(term);
    return !term->is_regex && (!name || g_str_equal(name, "subject"));
}

bool term_compile(const Term *term, Condition *condition, GError **error)
{
    const char *name = implied_name(term);
    if (!name) {
        if (!term->is_quoted && g_str_equal(term->text, "*"))
            *condition = (Condition){.sql = g_strdup("TRUE"), .traits = TRAIT_SHOWS_HIDDEN};
        else
            compile_words(term, condition);
        return true;
    }

    const TermKind *kind = find_kind(name, term->text);
    if (!kind)
        return refuse_unknown(term, error);
    if (!*term->text)
        return fail(error, ERROR_USAGE, _("'%s' needs a value right after the colon, as in %s"),
                    kind->help.word, kind->help.example);
    condition->traits = kind->traits;
    if (kind->compile)
        return kind->compile(kind, term, condition, error);
    condition->sql = g_strdup(kind->sql);
    return true;
}
