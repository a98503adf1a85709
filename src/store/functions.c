/* The SQL functions that queries call. */
#include <string.h>

#include "store/internal.h"
#include "store/match.h"
#include "tidings/names.h"

enum { REGEXES_KEPT = 20000 };

typedef struct {
    GString *text;
    char *folded;
} Folding;

struct Matcher {
    Store *store;
    ArticleId window[2];
    MatchSet *collected;
    GHashTable *regexes;
    /* Every rule looks at the same subject and author, so the last two texts are kept. */
    Folding foldings[2];
    int oldest;
};

static const char *text_of(sqlite3_value *value)
{
    const char *text = (const char *)sqlite3_value_text(value);
    return text ? text : "";
}

static const char *folded(Matcher *matcher, const char *text)
{
    for (int i = 0; i < 2; i++)
        if (strcmp(matcher->foldings[i].text->str, text) == 0)
            return matcher->foldings[i].folded;
    Folding *folding = &matcher->foldings[matcher->oldest];
    matcher->oldest = !matcher->oldest;
    g_string_assign(folding->text, text);
    g_free(folding->folded);
    return folding->folded = text_fold(text);
}

typedef void Function(Matcher *matcher, sqlite3_context *result, sqlite3_value **arguments);

static void contains(Matcher *matcher, sqlite3_context *result, sqlite3_value **arguments)
{
    const char *text = folded(matcher, text_of(arguments[0]));
    sqlite3_result_int(result, strstr(text, text_of(arguments[1])) != NULL);
}

static void regexp(Matcher *matcher, sqlite3_context *result, sqlite3_value **arguments)
{
    const char *pattern = text_of(arguments[0]);
    GRegex *regex = g_hash_table_lookup(matcher->regexes, pattern);
    if (!regex && (regex = regex_compile(pattern, NULL))) {
        if (g_hash_table_size(matcher->regexes) >= REGEXES_KEPT)
            g_hash_table_remove_all(matcher->regexes);
        g_hash_table_insert(matcher->regexes, (char *)g_regex_get_pattern(regex), regex);
    }
    const char *text = text_of(arguments[1]);
    sqlite3_result_int(result, regex && g_utf8_validate(text, -1, NULL) &&
                                   g_regex_match(regex, text, 0, NULL));
}

static void wildmat(G_GNUC_UNUSED Matcher *matcher, sqlite3_context *result,
                    sqlite3_value **arguments)
{
    sqlite3_result_int(result, wildmat_match(text_of(arguments[0]), text_of(arguments[1])));
}

static void header_value(G_GNUC_UNUSED Matcher *matcher, sqlite3_context *result,
                         sqlite3_value **arguments)
{
    const char *name = text_of(arguments[1]);
    gsize length = strlen(name);
    for (const char *line = text_of(arguments[0]); *line; line += *line == '\n') {
        const char *end = line + strcspn(line, "\n");
        if (g_ascii_strncasecmp(line, name, length) == 0 && line[length] == ':') {
            const char *value = line + length + 1 + strspn(line + length + 1, " ");
            sqlite3_result_text(result, value, (int)(end - value), SQLITE_TRANSIENT);
            return;
        }
        line = end;
    }
}

static void subject_key(G_GNUC_UNUSED Matcher *matcher, sqlite3_context *result,
                        sqlite3_value **arguments)
{
    sqlite3_result_text(result, text_fold(subject_base(text_of(arguments[0]))), -1, g_free);
}

static void author_key(G_GNUC_UNUSED Matcher *matcher, sqlite3_context *result,
                       sqlite3_value **arguments)
{
    g_autofree char *name = author_name(text_of(arguments[0]));
    sqlite3_result_text(result, text_fold(name), -1, g_free);
}

static void poster(G_GNUC_UNUSED Matcher *matcher, sqlite3_context *result,
                   sqlite3_value **arguments)
{
    g_autofree char *address = author_address(text_of(arguments[0]));
    g_autofree char *name = author_name(text_of(arguments[0]));
    char *text = g_strdup_printf(g_str_equal(name, address) ? "%s" : "%s (%s)", address, name);
    sqlite3_result_text(result, text, -1, g_free);
}

static void article_id(Matcher *matcher, sqlite3_context *result, sqlite3_value **arguments)
{
    sqlite3_result_int64(result, store_find_article(matcher->store, text_of(arguments[0])));
}

static void ids_add_up(Matcher *matcher, sqlite3_context *result,
                       G_GNUC_UNUSED sqlite3_value **arguments)
{
    sqlite3_result_int(result, id_index_adds_up(matcher->store));
}

static void thread_id(Matcher *matcher, sqlite3_context *result, sqlite3_value **arguments)
{
    ArticleId article = store_find_article(matcher->store, text_of(arguments[0]));
    sqlite3_result_int64(result, store_thread_of(matcher->store, article));
}

static void descendants(Matcher *matcher, sqlite3_context *result, sqlite3_value **arguments)
{
    ArticleId article = store_find_article(matcher->store, text_of(arguments[0]));
    g_autoptr(GArray) ids = tree_descendants(matcher->store, article);
    sqlite3_result_text(result, db_json_array((const int64_t *)ids->data, ids->len), -1, g_free);
}

static void references_text(Matcher *matcher, sqlite3_context *result, sqlite3_value **arguments)
{
    if (sqlite3_value_type(arguments[0]) == SQLITE_NULL)
        return;
    char *text = db_get_text(&matcher->store->news,
                             "SELECT group_concat(message_id, ' ') "
                             "FROM json_each(?) CROSS JOIN article a ON a.id = value",
                             DB_TEXT(text_of(arguments[0])));
    sqlite3_result_text(result, text, -1, g_free);
}

/* Numbers differ between servers, so it is the Xref of the first. */
static void xref_text(Matcher *matcher, sqlite3_context *result, sqlite3_value **arguments)
{
    char *text = db_get_text(&matcher->store->news,
                             "SELECT 'server ' || group_concat(name || ':' || number, ' ') FROM "
                             "filed WHERE article = ? GROUP BY server ORDER BY server = 0, server",
                             DB_INT(sqlite3_value_int64(arguments[0])));
    sqlite3_result_text(result, text, -1, g_free);
}

static void window_first(Matcher *matcher, sqlite3_context *result,
                         G_GNUC_UNUSED sqlite3_value **arguments)
{
    sqlite3_result_int64(result, matcher->window[0]);
}

static void window_last(Matcher *matcher, sqlite3_context *result,
                        G_GNUC_UNUSED sqlite3_value **arguments)
{
    sqlite3_result_int64(result, matcher->window[1]);
}

static void collect(Matcher *matcher, sqlite3_context *result, sqlite3_value **arguments)
{
    ArticleId article = sqlite3_value_int64(arguments[0]);
    MatchSet *set = matcher->collected;
    while (set && set->len <= article / CHAR_BIT)
        g_byte_array_append(set, (const guint8[256]){0}, 256);
    if (set)
        set->data[article / CHAR_BIT] |= 1U << article % CHAR_BIT;
    sqlite3_result_null(result);
}

bool match_set_contains(const MatchSet *matches, ArticleId article)
{
    return article / CHAR_BIT < matches->len &&
           matches->data[article / CHAR_BIT] & 1U << article % CHAR_BIT;
}

void matcher_collect_into(Matcher *matcher, MatchSet *matches)
{
    matcher->collected = matches;
}

typedef struct {
    Matcher *matcher;
    Function *function;
} Binding;

static void call(sqlite3_context *context, G_GNUC_UNUSED int count, sqlite3_value **arguments)
{
    const Binding *binding = sqlite3_user_data(context);
    binding->function(binding->matcher, context, arguments);
}

static void register_functions(Matcher *matcher, Db *db)
{
    static const struct {
        const char *name;
        Function *function;
        int arguments;
    } FUNCTIONS[] = {
        {"contains", contains, 2},
        {"regexp", regexp, 2},
        {"wildmat", wildmat, 2},
        {"header_value", header_value, 2},
        {"subject_key", subject_key, 1},
        {"author_key", author_key, 1},
        {"poster", poster, 1},
        {"article_id", article_id, 1},
        {"ids_add_up", ids_add_up, 0},
        {"thread_id", thread_id, 1},
        {"descendants", descendants, 1},
        {"references_text", references_text, 1},
        {"xref_text", xref_text, 1},
        {"collect", collect, 1},
        {"window_first", window_first, 0},
        {"window_last", window_last, 0},
    };
    for (gsize i = 0; i < G_N_ELEMENTS(FUNCTIONS); i++) {
        Binding binding = {matcher, FUNCTIONS[i].function};
        /* Deterministic: with constant arguments, it is called once in each run of a statement. */
        db_note(db, sqlite3_create_function_v2(
                        db->handle, FUNCTIONS[i].name, FUNCTIONS[i].arguments,
                        SQLITE_UTF8 | SQLITE_DETERMINISTIC, g_memdup2(&binding, sizeof binding),
                        call, NULL, NULL, g_free));
    }
}

void matcher_set_window(Matcher *matcher, ArticleId first, ArticleId last)
{
    matcher->window[0] = first;
    matcher->window[1] = last;
}

Matcher *matcher_new(Store *store)
{
    Matcher *matcher = g_new0(Matcher, 1);
    matcher->store = store;
    matcher->regexes =
        g_hash_table_new_full(g_str_hash, g_str_equal, NULL, (GDestroyNotify)g_regex_unref);
    for (int i = 0; i < 2; i++)
        matcher->foldings[i] = (Folding){g_string_new(NULL), g_strdup("")};
    register_functions(matcher, &store->news);
    return matcher;
}

void matcher_free(Matcher *matcher)
{
    if (!matcher)
        return;
    g_hash_table_unref(matcher->regexes);
    for (int i = 0; i < 2; i++) {
        g_string_free(matcher->foldings[i].text, TRUE);
        g_free(matcher->foldings[i].folded);
    }
    g_free(matcher);
}
