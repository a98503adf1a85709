/* The file of score rules. */
#include "tidings/rules.h"

#include <string.h>

#include "store/match.h"
#include "tidings/error.h"
#include "tidings/files.h"
#include "tidings/i18n.h"
#include "tidings/text.h"

static void rule_clear(void *data)
{
    query_unref(((Rule *)data)->query);
}

void rules_free(RuleSet *rules)
{
    if (rules)
        g_array_unref(rules->rules);
    g_free(rules);
}

static bool parse_score(const char *word, int *score, GError **error)
{
    gint64 number;
    if (g_ascii_strcasecmp(word, "kill") == 0)
        number = SCORE_KILL;
    else if (g_ascii_strcasecmp(word, "watch") == 0)
        number = SCORE_WATCH;
    else if (!g_ascii_string_to_signed(word, 10, -SCORE_MAX, SCORE_MAX, &number, NULL))
        return fail(
            error, ERROR_INPUT,
            _("'%.40s' is not a score; a rule starts with kill, watch or a number up to %d"), word,
            SCORE_MAX);
    *score = (int)number;
    return true;
}

static bool parse_expiry(char **line, int64_t *until, GError **error)
{
    if (g_ascii_strncasecmp(*line, "until", strlen("until")) != 0 ||
        !g_ascii_isspace((*line)[strlen("until")]))
        return true;
    text_take_word(line);
    int64_t start;
    bool is_relative;
    return time_parse(text_take_word(line), &start, until, &is_relative, error) &&
           (!is_relative || fail(error, ERROR_INPUT, _("'until' needs a date such as 2027-03-01")));
}

/* A remark starts at a "#" that stands alone, unless that is within quotes or a regex. */
static Query *parse_up_to_remark(const char *line, GError **error)
{
    enum { TRIES_MAX = 20 };
    const char *mark = line;
    for (int tries = 0; tries < TRIES_MAX && (mark = strchr(mark, '#')); mark++) {
        if (mark == line || !g_ascii_isspace(mark[-1]) || (mark[1] && !g_ascii_isspace(mark[1])))
            continue;
        g_autofree char *before = g_strchomp(g_strndup(line, mark - line));
        Query *query = query_parse(before, NULL);
        if (query)
            return query;
        tries++;
    }
    return query_parse(line, error);
}

static bool parse_line(RuleSet *rules, char *line, int number, GError **error)
{
    if (!*line || *line == '#')
        return true;
    Rule rule = {.line = number, .decides = *line == '='};
    line += strspn(line, "= \t");
    char *word = text_take_word(&line);
    if (g_ascii_strcasecmp(word, "hide-below") == 0) {
        line[strcspn(line, "#")] = '\0';
        return parse_score(g_strchomp(line + strspn(line, "= \t")), &rules->hide_below, error);
    }

    if (!parse_score(word, &rule.score, error) || !parse_expiry(&line, &rule.until, error) ||
        !(rule.query = parse_up_to_remark(line, error)))
        return false;
    g_array_append_val(rules->rules, rule);
    return !query_has(rule.query, TRAIT_CHANGING) ||
           fail(error, ERROR_INPUT,
                _("a rule cannot depend on scores, states or marks, except is:mine and is:to-me"));
}

RuleSet *rules_parse(const char *text, const char *name, GError **error)
{
    g_autoptr(RuleSet) rules = g_new0(RuleSet, 1);
    rules->rules = g_array_new(FALSE, FALSE, sizeof(Rule));
    g_array_set_clear_func(rules->rules, rule_clear);
    g_auto(GStrv) lines = g_strsplit_set(text, "\n", -1);
    for (int i = 0; lines[i]; i++) {
        g_autoptr(GError) cause = NULL;
        if (!parse_line(rules, g_strstrip(lines[i]), i + 1, &cause)) {
            fail(error, ERROR_INPUT, "%s:%d: %s", name, i + 1, cause->message);
            return NULL;
        }
    }
    return g_steal_pointer(&rules);
}

char *rules_read(const char *path, GError **error)
{
    g_autoptr(GError) cause = NULL;
    char *text = path ? file_read_text(path, &cause) : NULL;
    if (text || !path || error_is(cause, ERROR_NOT_FOUND))
        return text ? text : g_strdup("");
    fail(error, ERROR_INPUT, "%s", cause->message);
    return NULL;
}

RuleSet *rules_load(const char *path, GError **error)
{
    g_autofree char *text = rules_read(path, error);
    return text ? rules_parse(text, path, error) : NULL;
}

char *rule_format(int score, bool decides, int64_t until, const char *query)
{
    GString *line = g_string_new(decides ? "=" : "");
    if (score == SCORE_KILL)
        g_string_append(line, "kill");
    else
        g_string_append_printf(line, score > 0 && !decides ? "+%d" : "%d", score);
    g_autoptr(GDateTime) last_day = until ? g_date_time_new_from_unix_local(until) : NULL;
    if (last_day) {
        g_autofree char *date = g_date_time_format(last_day, "%F");
        g_string_append_printf(line, " until %s", date);
    }
    g_string_append_printf(line, " %s", query);
    return g_string_free(line, FALSE);
}

/* With a line end before the first line too, so that whole lines can be searched for. */
static char *framed(const char *text)
{
    return g_strconcat("\n", text, *text && !g_str_has_suffix(text, "\n") ? "\n" : "", NULL);
}

bool rules_append(const char *path, const char *lines, GError **error)
{
    g_autoptr(RuleSet) added = rules_parse(lines, _("the new rule"), error);
    g_autoptr(FileLock) lock = added ? file_lock(path, error) : NULL;
    g_autofree char *old = lock ? rules_read(path, error) : NULL;
    if (!old)
        return false;
    g_autofree char *head = framed(old);
    g_autofree char *tail = framed(lines);
    g_autofree char *whole = g_strconcat(head + 1, tail + 1, NULL);
    return file_replace(path, whole, -1, error);
}

bool rules_remove(const char *path, const char *lines, GError **error)
{
    g_autoptr(FileLock) lock = file_lock(path, error);
    g_autofree char *old = lock ? rules_read(path, error) : NULL;
    if (!old)
        return false;
    g_autofree char *whole = framed(old);
    g_autofree char *unwanted = framed(lines);
    char *found = g_strrstr(whole, unwanted);
    if (!found)
        return fail(error, ERROR_NOT_FOUND, _("the rule is no longer in %s"), path);
    const char *rest = found + strlen(unwanted);
    memmove(found + 1, rest, strlen(rest) + 1);
    return file_replace(path, whole + 1, -1, error);
}
