/* tidings fetch */
#include "cli/call.h"
#include "cli/jobs.h"
#include "cli/output.h"
#include "tidings/articles.h"
#include "tidings/marks.h"

/* Naming an unavailable article asks for it again, as opening it in the reader does. */
static bool renew_wish(const Call *call, const Query *query, GError **error)
{
    ArticleId article = store_find_article(call->store, query_text(query));
    if (!article || store_article_status(call->store, article).state != STATE_UNAVAILABLE)
        return true;
    g_autoptr(MarkChange) change = store_mark(call->store, &article, 1, MARK_WANTED, true, error);
    return change != NULL;
}

bool run_fetch(Call *call, GError **error)
{
    g_autoptr(Query) query = call_query(call, 0, "is:marked", error);
    if (!query || !call_open_store_for(call, query, error) ||
        !call_check_lone_id(call, query, error) || !renew_wish(call, query, error))
        return false;
    g_autoptr(Sync) sync = sync_new(call->config, SYNC_BRIEF);
    g_autoptr(SyncEvent) done = jobs_finish(sync, sync_fetch(sync, query), NULL, NULL, error);
    if (!done)
        return false;
    say_downloads(&done->totals);
    bool complete = !done->error && !done->totals.unavailable;
    if (complete && !done->totals.fetched)
        say(_("Nothing to fetch."));
    output_flush();
    store_open_index(call->store);
    g_clear_pointer(&sync, sync_free);
    return call_finish_storing(call, error) && complete;
}
