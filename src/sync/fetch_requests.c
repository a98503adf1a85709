/* The requests for bodies. */
#include "sync/bodies.h"
#include "sync/fetch.h"

static Job *new_job(Sync *sync, WishKind kind, const ArticleId *articles, gsize count)
{
    Wishes *wishes = g_new(Wishes, 1);
    Job *job = wishes_new_job(sync, wishes, kind);
    g_array_append_vals(wishes->articles, articles, count);
    return job;
}

JobId sync_fetch(Sync *sync, const Query *query)
{
    Job *job = new_job(sync, WISH_ASKED, NULL, 0);
    g_ptr_array_add(((Wishes *)job->data)->queries, query_ref(query));
    job_start(job, NULL, &FETCH_IN_BULK);
    return job_release(job);
}

JobId sync_fetch_articles(Sync *sync, const ArticleId *articles, gsize count)
{
    Job *job = new_job(sync, WISH_ASKED, articles, count);
    job_start(job, NULL, &FETCH_IN_BULK);
    return job_release(job);
}

JobId sync_open(Sync *sync, ArticleId article, GBytes **bytes)
{
    Job *job = new_job(sync, WISH_OPEN, &article, 1);
    *bytes = shelf_get(sync, article);
    if (*bytes)
        bodies_store(job, NULL, &(Wanted){.article = article}, *bytes);
    else
        job_start(job, NULL, &FETCH_TO_OPEN);
    return job_release(job);
}

void sync_read_ahead(Sync *sync, const ArticleId *articles, gsize count)
{
    shelf_keep_only(sync, articles, count);
    Job *job = new_job(sync, WISH_AHEAD, articles, count);
    job->id = 0;
    job_start(job, NULL, &FETCH_AHEAD);
    job_release(job);
}
