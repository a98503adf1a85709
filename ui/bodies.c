#include "bodies.h"

#include "network.h"

struct Bodies {
    GArray *articles;
    WithBodies work;
    JobId job;
};

void bodies_cancel(Reader *reader, Bodies **slot)
{
    Bodies *bodies = g_steal_pointer(slot);
    if (!bodies)
        return;
    network_abandon(reader, &bodies->job);
    g_array_unref(bodies->articles);
    if (bodies->work.free)
        bodies->work.free(bodies->work.data);
    g_free(bodies);
}

static void hear_of_fetch(Reader *reader, const SyncEvent *event, void *slot)
{
    Bodies *bodies = *(Bodies **)slot;
    network_show_error(reader, event);
    if (event->kind != SYNC_DONE)
        return;
    bodies->job = 0;
    if (!event->error)
        bodies->work.then(reader, bodies->articles, bodies->work.data);
    bodies_cancel(reader, slot);
}

static bool are_all_here(Store *store, const GArray *articles)
{
    for (guint i = 0; i < articles->len; i++) {
        if (store_article_status(store, g_array_index(articles, ArticleId, i)).state !=
            STATE_FETCHED)
            return false;
    }
    return true;
}

void bodies_ensure(Reader *reader, Bodies **slot, GArray *articles, WithBodies work)
{
    if (*slot) {
        reader_advise(
            reader,
            _("The articles for the last request are still being fetched; {cancel} cancels."));
    } else if (are_all_here(reader->store, articles)) {
        work.then(reader, articles, work.data);
    } else {
        JobId job = sync_fetch_articles(reader->sync, (ArticleId *)articles->data, articles->len);
        *slot = g_new(Bodies, 1);
        **slot =
            (Bodies){g_array_ref(articles), work, network_follow(reader, job, hear_of_fetch, slot)};
        return;
    }
    if (work.free)
        work.free(work.data);
}
