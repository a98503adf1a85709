/* tidings groups */
#include "cli/call.h"
#include "cli/jobs.h"
#include "cli/json.h"
#include "cli/output.h"
#include "tidings/catalog.h"
#include "tidings/layout.h"
#include "tidings/names.h"

enum { WIDEST_NAME_COLUMN = 40, COUNT_WIDTH = 9 };

static void say_groups(const GPtrArray *entries)
{
    int width = 0;
    for (guint i = 0; i < entries->len && width < WIDEST_NAME_COLUMN; i++) {
        const CatalogEntry *entry = entries->pdata[i];
        width = MAX(width, cells_width(entry->name, -1));
    }
    for (guint i = 0; i < entries->len && output_works(); i++) {
        const CatalogEntry *entry = entries->pdata[i];
        Brief count = digits(entry->articles);
        int count_starts =
            MIN(width, WIDEST_NAME_COLUMN) + COUNT_WIDTH - cells_width(count.text, -1);
        put_column(STYLE_BOLD, entry->name, count_starts);
        put(STYLE_DIM, count.text);
        say("%s%s", *entry->description ? "  " : "", entry->description);
    }
}

static void put_groups_json(const char *server, const GPtrArray *entries)
{
    for (guint i = 0; i < entries->len && output_works(); i++) {
        const CatalogEntry *entry = entries->pdata[i];
        put_json(json_pack(
            "{s:s, s:s, s:s, s:I, s:b, s:b}", "server", server, "name", entry->name, "description",
            entry->description, "articles", (json_int_t)entry->articles, "moderated",
            entry->posting == POSTING_MODERATED, "posting", entry->posting != POSTING_FORBIDDEN));
    }
}

/* A word that names no group was probably meant as a search. */
static void explain_no_match(const Catalog *catalog, const char *server, const char *pattern)
{
    g_autofree char *wider = g_strdup_printf("*%s*", pattern);
    g_autoptr(GPtrArray) near = wildmat_is_literal(pattern) ? catalog_match(catalog, wider) : NULL;
    if (near && near->len) {
        notice(_("%s has no group named '%s'; showing '%s'"), server, pattern, wider);
        say_groups(near);
    } else {
        notice(_("%s has no group that matches '%s'"), server, pattern);
    }
}

static bool list_groups(Call *call, const char *server, const char *pattern, bool with_heading,
                        GError **error)
{
    g_autoptr(Catalog) catalog = store_catalog(call->store, server, error);
    if (!catalog)
        return false;
    g_autoptr(GPtrArray) entries = catalog_match(catalog, pattern);
    if (call_format(call) == FORMAT_JSON) {
        put_groups_json(server, entries);
        return true;
    }
    if (with_heading)
        say_styled(STYLE_GOOD, "[%s]", server);
    say_groups(entries);
    if (!entries->len)
        explain_no_match(catalog, server, pattern);
    return true;
}

/* The engine's memory is given back before the list is loaded. */
static SyncEvent *refresh(const Call *call, const char *server, GError **error)
{
    g_autoptr(Sync) sync = sync_new(call->config, SYNC_BRIEF);
    return jobs_finish(sync, sync_refresh_catalog(sync, server), NULL, NULL, error);
}

bool run_groups(Call *call, GError **error)
{
    share_one_heap();
    g_autofree char *pattern = call_pattern(call, 0, error);
    g_autoptr(GPtrArray) servers = pattern ? call_servers(call, error) : NULL;
    if (!servers || !call_open_store(call, 0, error))
        return false;
    bool is_offline = call->options[OPTION_OFFLINE];
    bool complete = true;
    for (guint i = 0; i < servers->len; i++) {
        const char *name = ((const ConfigServer *)servers->pdata[i])->name;
        g_autoptr(SyncEvent) done = is_offline ? NULL : refresh(call, name, error);
        if (!is_offline && !done)
            return false;
        bool failed = done && done->error;
        int64_t stored_at = store_catalog_time(call->store, name);
        if (failed && stored_at && call_format(call) == FORMAT_TEXT)
            notice(_("showing the groups that %s had at %s"), name, local_minute(stored_at).text);
        if (is_offline && !stored_at)
            notice(_("the groups of %s are not known yet; leave out --offline"), name);
        if (stored_at && !list_groups(call, name, pattern, servers->len > 1, error))
            return false;
        complete &= stored_at && !failed;
    }
    return complete;
}
