#include "sync/bodies.h"

#include "tidings/lock.h"

enum { INDEX_AFTER_BODIES = 50 };

typedef struct {
    Write write;
    Job *job;
    const Task *task;
    ArticleId article;
    GBytes *bytes;
    char *message_id; /* Of one that was refused. */
    bool is_unavailable;
} Body;

static void apply(Write *write, Store *store)
{
    Body *body = (Body *)write;
    if (body->bytes)
        store_add_body(store, body->article, body->bytes, BODY_FETCHED);
    else
        body->is_unavailable = store_add_refusal(store, body->article,
                                                 store_server(store, body->task->server->address));
}

static void note_commit(const Body *body)
{
    Job *job = body->job;
    Wishes *wishes = job->data;
    const char *server = body->task ? body->task->server->name : NULL;
    if (body->bytes) {
        if (wishes_settle(wishes, body->article, true) || !body->task)
            job_count(job, (SyncTotals){.fetched = 1,
                                        .fetched_bytes = (int64_t)g_bytes_get_size(body->bytes)});
    } else if (wishes->kind == WISH_OPEN) {
        /* Every server is asked again, so no one refusal settles it. */
        wishes->was_refused |= body->is_unavailable;
    } else if (body->is_unavailable && wishes_settle(wishes, body->article, false)) {
        job_count(job, (SyncTotals){.unavailable = 1});
        job_warn(job, server, _("%s is unavailable: the server no longer has it"),
                 body->message_id);
    }
    if (wishes->kind != WISH_OPEN && body->write.ends_run)
        job_post(job, server, wishes_progress(wishes));
}

static void finish(Write *write, const GError *failure)
{
    Body *body = (Body *)write;
    if (!failure)
        note_commit(body);
    if (body->task) {
        wishes_release(body->job, body->task, body->article);
    } else {
        if (failure)
            job_fail(body->job, NULL, failure);
        job_release(body->job);
    }
    g_bytes_unref(body->bytes);
    g_free(body->message_id);
    g_free(body);
}

void bodies_store(Job *job, Task *task, const Wanted *wanted, GBytes *bytes)
{
    Wishes *wishes = job->data;
    bool is_opened = wishes->kind == WISH_OPEN;
    if (is_opened && bytes)
        wishes_show(job, wanted->article, bytes);
    Body *body = g_new(Body, 1);
    *body = (Body){
        .write = {.apply = apply,
                  .finish = finish,
                  .size = sizeof *body + (bytes ? g_bytes_get_size(bytes) : 0),
                  .is_urgent = is_opened,
                  .is_durable = is_opened,
                  .starts_index = wishes_progress(wishes).total > INDEX_AFTER_BODIES},
        .job = job,
        .task = task,
        .article = wanted->article,
        .bytes = bytes ? g_bytes_ref(bytes) : NULL,
        .message_id = bytes ? NULL : g_strdup(wanted->message_id),
    };
    if (task) {
        task_write(task, &body->write);
        return;
    }
    job_hold(job);
    writer_submit(job->sync->writer, &body->write);
}

bool bodies_make_durable(Task *task, GError **error)
{
    Write write = {.is_durable = true};
    task_write(task, &write);
    return task_flush(task, error);
}

void shelf_put(Sync *sync, ArticleId article, GBytes *bytes)
{
    HOLD_LOCK(&sync->lock);
    g_hash_table_insert(sync->shelf, g_memdup2(&article, sizeof article), g_bytes_ref(bytes));
}

GBytes *shelf_get(Sync *sync, ArticleId article)
{
    HOLD_LOCK(&sync->lock);
    GBytes *bytes = g_hash_table_lookup(sync->shelf, &article);
    return bytes ? g_bytes_ref(bytes) : NULL;
}

void shelf_keep_only(Sync *sync, const ArticleId *articles, gsize count)
{
    HOLD_LOCK(&sync->lock);
    GHashTableIter each;
    g_hash_table_iter_init(&each, sync->shelf);
    for (ArticleId *shelved; g_hash_table_iter_next(&each, (void **)&shelved, NULL);) {
        gsize at = 0;
        while (at < count && articles[at] != *shelved)
            at++;
        if (at == count)
            g_hash_table_iter_remove(&each);
    }
}
