/* tidings subscribe and unsubscribe. */
#include "cli/call.h"
#include "cli/output.h"
#include "tidings/catalog.h"
#include "tidings/names.h"
#include "tidings/spelling.h"
#include "tidings/subscriptions.h"

static bool parse_since(const char *text, int64_t *since, GError **error)
{
    *since = text ? SINCE_ALL : SINCE_NEWEST;
    if (!text || g_ascii_strcasecmp(text, "all") == 0)
        return true;
    int64_t end = 0;
    if (!query_parse_time(text, since, &end, error))
        return false;
    *since = MAX(*since, SINCE_ALL);
    return *since <= g_get_real_time() / G_USEC_PER_SEC ||
           fail(error, ERROR_USAGE, _("--since %s lies in the future"), text);
}

/* All are checked before any is used. */
static GPtrArray *call_patterns(const Call *call, GError **error)
{
    g_autoptr(GPtrArray) patterns = g_ptr_array_new_with_free_func(g_free);
    for (guint i = 0; i < call->operand_count; i++) {
        char *pattern = call_pattern(call, i, error);
        if (!pattern)
            return NULL;
        g_ptr_array_add(patterns, pattern);
    }
    return g_steal_pointer(&patterns);
}

/* No more than a warning, since the group may be newer than the list. */
static void warn_if_unknown(const Catalog *catalog, const char *server, const char *pattern)
{
    g_autoptr(GPtrArray) matches = catalog_match(catalog, pattern);
    if (matches->len)
        return;
    g_autoptr(GPtrArray) all = catalog_match(catalog, "*");
    Spelling spelling = {.word = pattern};
    for (guint i = 0; wildmat_is_literal(pattern) && i < all->len; i++)
        spelling_consider(&spelling, ((const CatalogEntry *)all->pdata[i])->name);
    if (spelling.best)
        notice(_("warning: the last list of groups from %s lacks '%s'; did you mean '%s'?"), server,
               pattern, spelling.best);
    else
        notice(_("warning: the last list of groups from %s lacks '%s'; see 'tidings groups'"),
               server, pattern);
}

bool run_subscribe(Call *call, GError **error)
{
    int64_t since = 0;
    g_autoptr(GPtrArray) patterns = call_patterns(call, error);
    if (!patterns || !parse_since(call->options[OPTION_SINCE], &since, error))
        return false;
    const ConfigServer *server = config_server(call->config, call->options[OPTION_SERVER], error);
    if (!server || !call_open_store(call, 0, error))
        return false;
    g_autofree Subscription *wanted = g_new(Subscription, patterns->len);
    for (guint i = 0; i < patterns->len; i++)
        wanted[i] =
            (Subscription){.server = server->name, .pattern = patterns->pdata[i], .since = since};
    if (!store_subscribe(call->store, wanted, patterns->len, error))
        return false;
    bool has_catalog = store_catalog_time(call->store, server->name);
    g_autoptr(Catalog) catalog = NULL;
    for (guint i = 0; i < patterns->len; i++) {
        say(_("Subscribed to %s on %s."), wanted[i].pattern, server->name);
        g_autofree CatalogEntry *named =
            store_catalog_entry(call->store, server->name, wanted[i].pattern);
        if (has_catalog && !named && !catalog)
            catalog = store_catalog(call->store, server->name, NULL);
        if (catalog && !named)
            warn_if_unknown(catalog, server->name, wanted[i].pattern);
    }
    say(_("Next: 'tidings' to read, or 'tidings sync'."));
    return true;
}

bool run_unsubscribe(Call *call, GError **error)
{
    g_autoptr(GPtrArray) patterns = call_patterns(call, error);
    if (!patterns || !call_open_store(call, 0, error))
        return false;
    /* A subscription can outlive its server's section of the config. */
    const char *name = call->options[OPTION_SERVER];
    const ConfigServer *server = name ? config_server(call->config, name, NULL) : NULL;
    for (guint i = 0; i < patterns->len; i++) {
        const char *pattern = patterns->pdata[i];
        if (!store_unsubscribe(call->store, server ? server->name : name, pattern, error))
            return false;
        say(_("Unsubscribed from %s. Articles and marks are kept."), pattern);
    }
    return true;
}
