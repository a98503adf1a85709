/* tidings [GROUP | URL] */
#include <string.h>

#include "cli/call.h"
#include "cli/help.h"
#include "cli/post.h"
#include "tidings/catalog.h"
#include "tidings/subscriptions.h"
#include "tidings/ui.h"
#include "tidings/url.h"

static bool is_known_group(Call *call, const char *name)
{
    if (!store_exists() || !call_open_store(call, 0, NULL))
        return false;
    const GPtrArray *servers = config_servers(call->config);
    for (guint i = 0; i < servers->len; i++) {
        const ConfigServer *server = servers->pdata[i];
        g_autofree CatalogEntry *entry = store_catalog_entry(call->store, server->name, name);
        if (entry)
            return true;
    }
    return store_group_counts(call->store, name, NULL);
}

bool run_reader(Call *call, GError **error)
{
    share_one_heap();
    g_autofree char *start = call_operand(call, 0);
    if (start && !strpbrk(start, ".<") && !url_is_link(start) && !is_known_group(call, start))
        return fail_unknown_command(call->operands, error);
    if (call->operand_count > 1)
        return fail(error, ERROR_USAGE, _("the reader opens one group or URL at a time"));
    g_clear_pointer(&call->store, store_close);
    if (!ui_run(call->config, start, error))
        return false;
    /* Whoever quits right after posting must not believe that it has gone out. */
    return !store_exists() || !call_open_store(call, 0, NULL) ||
           put_waiting_posts(call->store, error);
}
