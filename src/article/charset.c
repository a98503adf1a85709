#include "article/charset.h"

#include <errno.h>
#include <gmime/gmime.h>

#include "tidings/error.h"
#include "tidings/i18n.h"
#include "tidings/lock.h"
#include "tidings/names.h"
#include "tidings/overview.h"

typedef struct {
    const char *wildmat, *charset;
} Rule;

static const char DEFAULT_CHARSET[] = "windows-1252";

static const Rule BUILT_IN_RULES[] = {
    {"fido7.*,relcom.*", "KOI8-R"},
    {"fido.*,!fido.belg.*,!fido.ger.*,!fido.ita.*", "KOI8-R"},
    {"cn.*", "GBK"},
    {"tw.*", "Big5"},
    {"fj.*,japan.*", "ISO-2022-JP"},
};

static GArray *user_rules;

static void *start_gmime(void *unused)
{
    g_mime_init();
    return unused;
}

void mime_start(void)
{
    static GOnce once = G_ONCE_INIT;
    g_once(&once, start_gmime, NULL);
}

void charset_keep_loaded(const char *name)
{
    enum { KEPT_MAX = 32 };
    static GMutex lock;
    static GHashTable *kept;
    mime_start();
    HOLD_LOCK(&lock);
    if (!kept)
        kept = g_hash_table_new(g_str_hash, g_str_equal);
    if (g_hash_table_size(kept) < KEPT_MAX && !g_hash_table_contains(kept, name))
        g_hash_table_insert(kept, g_strdup(name), g_mime_iconv_open("UTF-8", name));
}

bool charset_check(const char *name, GError **error)
{
    g_autofree char *converted = *name ? g_convert("", 0, "UTF-8", name, NULL, NULL, NULL) : NULL;
    return converted ||
           fail(error, ERROR_INPUT, _("unknown charset '%s'; 'iconv -l' lists them"), name);
}

bool charset_add_rule(const char *wildmat, const char *charset, GError **error)
{
    if (!charset_check(charset, error))
        return false;
    if (!user_rules)
        user_rules = g_array_new(FALSE, FALSE, sizeof(Rule));
    Rule rule = {g_intern_string(wildmat), g_intern_string(charset)};
    g_array_prepend_val(user_rules, rule);
    return true;
}

char *charset_rules_describe(void)
{
    GString *text = g_string_new(NULL);
    for (guint i = 0; user_rules && i < user_rules->len; i++) {
        Rule rule = g_array_index(user_rules, Rule, i);
        g_string_append_printf(text, "%s %s\n", rule.wildmat, rule.charset);
    }
    return g_string_free(text, FALSE);
}

const char *charset_for_group(const char *group)
{
    for (guint i = 0; group && user_rules && i < user_rules->len; i++)
        if (wildmat_match(g_array_index(user_rules, Rule, i).wildmat, group))
            return g_array_index(user_rules, Rule, i).charset;
    for (gsize i = 0; group && i < G_N_ELEMENTS(BUILT_IN_RULES); i++)
        if (wildmat_match(BUILT_IN_RULES[i].wildmat, group))
            return BUILT_IN_RULES[i].charset;
    return DEFAULT_CHARSET;
}

Charset charset_for_newsgroups(Slice newsgroups)
{
    g_autofree char *first = slice_dup(slice_take_word(&newsgroups));
    return (Charset){charset_for_group(first), false};
}

static bool is_family(const char *charset, const char *prefix)
{
    return charset && slice_starts_caseless(slice_of(charset), prefix);
}

/* The first charset of the list that fits the bytes is taken, or else the closest. */
static void list_candidates(Charset charset, const char *label, const char **list)
{
    const char *undeclared = charset.name ? charset.name : DEFAULT_CHARSET;
    if (charset.forced) {
        *list = undeclared;
        return;
    }
    /* Text labelled Latin-1 often has the curly quotes of its superset. */
    if (label && g_ascii_strcasecmp(label, "iso-8859-1") == 0)
        *list++ = DEFAULT_CHARSET;
    if (label && !is_family(label, "us-ascii"))
        *list++ = label;
    /* One damaged byte must not turn a whole UTF-8 text into another charset. */
    if (is_family(label, "utf-8"))
        return;
    /* Seven-bit ISO 2022 is also valid UTF-8, so it has to come first. */
    bool seven_bit = is_family(undeclared, "iso-2022");
    *list++ = seven_bit ? undeclared : "utf-8";
    *list = seven_bit ? "utf-8" : undeclared;
}

static bool is_wide(const char *name)
{
    return is_family(name, "utf-16") || is_family(name, "utf-32");
}

bool charset_has_lines(Charset charset, const char *label)
{
    const char *candidates[5] = {NULL};
    list_candidates(charset, label, candidates);
    return !is_wide(candidates[0]) && !is_family(candidates[0], "iso-2022");
}

GBytes *charset_spool(Charset charset, const char *label, Slice bytes, const char *folder,
                      GError **error)
{
    const char *candidates[5] = {NULL};
    list_candidates(charset, label, candidates);
    mime_start();
    iconv_t converter = g_mime_iconv_open("UTF-8", candidates[0]);
    if ((intptr_t)converter == -1)
        return NULL;
    g_auto(Spool) spool = {.folder = folder};
    g_autofree char *piece = g_malloc(SPOOL_STRIDE);
    bool fits = true;
    for (gsize left = slice_length(bytes); left > 0 && fits;) {
        char *from = (char *)bytes.end - left, *to = piece;
        gsize room = SPOOL_STRIDE;
        fits = iconv(converter, &from, &left, &to, &room) != (gsize)-1 || errno == E2BIG;
        spool_append(&spool, piece, to - piece);
        spool_unload(bytes.start);
    }
    g_mime_iconv_close(converter);
    return fits ? spool_take(&spool, error) : NULL;
}

/* A NUL would end the result, so it becomes another control. */
static char *without_nuls(Slice bytes)
{
    char *copy = g_memdup2(bytes.start, slice_length(bytes));
    for (gssize i = 0; i < slice_length(bytes); i++)
        if (!copy[i])
            copy[i] = '\x1A';
    return copy;
}

char *charset_decode(Charset charset, const char *label, Slice bytes)
{
    const char *candidates[5] = {NULL};
    list_candidates(charset, label, candidates);
    bool wide = is_wide(candidates[0]);
    g_autofree char *mended = !wide && slice_find(bytes, '\0') ? without_nuls(bytes) : NULL;

    for (const char **candidate = candidates; *candidate; candidate++)
        charset_keep_loaded(*candidate);
    GMimeParserOptions *options = g_mime_parser_options_new();
    g_mime_parser_options_set_fallback_charsets(options, candidates);
    char *text =
        g_mime_utils_decode_8bit(options, mended ? mended : bytes.start, slice_length(bytes));
    g_mime_parser_options_free(options);
    return text;
}
