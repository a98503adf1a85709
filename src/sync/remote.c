/* Which of a server's tasks runs when, and what follows when one fails. */
#include "sync/remote.h"

#include "tidings/lock.h"

enum {
    BRIEF_RECONNECTS = 2,
    BRIEF_DELAY = 150 * G_TIME_SPAN_MILLISECOND,
    MAX_DOUBLINGS = 8, /* Of one second. */
};

static const int TRACK_OF[LANE_COUNT] = {
    [LANE_OPEN] = TRACK_ARTICLES, [LANE_AHEAD] = TRACK_ARTICLES, [LANE_ASKED] = TRACK_LISTS,
    [LANE_POLL] = TRACK_LISTS,    [LANE_FETCH] = TRACK_BODIES,   [LANE_SPARE] = TRACK_SPARE,
};

Remote *remote_new(Sync *sync, const ConfigServer *server)
{
    Remote *remote = g_new0(Remote, 1);
    remote->sync = sync;
    remote->config = config_ref(sync->config);
    remote->server = server;
    remote->state = -1;
    g_cond_init(&remote->changed);
    for (Lane lane = 0; lane < LANE_COUNT; lane++)
        remote->workers[lane] = (Worker){.remote = remote, .lane = lane};
    return remote;
}

OverviewStyle remote_style(Remote *remote)
{
    return g_atomic_int_get(&remote->style);
}

void remote_set_style(Remote *remote, OverviewStyle style)
{
    g_atomic_int_set(&remote->style, style);
}

void remote_report(Remote *remote, ServerState state, const GError *error, int64_t retry_at)
{
    /* One that a new config has replaced may still be ending, and has nothing to say. */
    if (remote->is_stopping || (remote->state == (int)state && !error))
        return;
    remote->state = (int)state;
    events_post(remote->sync->events, (SyncEvent){
                                          .kind = SYNC_SERVER,
                                          .server = g_strdup(remote->server->name),
                                          .state = state,
                                          .error = error ? g_error_copy(error) : NULL,
                                          .retry_at = retry_at,
                                      });
}

/* Without the lock. The error is NULL unless the task has failed. */
static void end_task(Task *task, const GError *error)
{
    if (error && task->kind->give_up)
        task->kind->give_up(task, error);
    /* The task that a spare one helps takes over what is left, and reports what cannot be done. */
    else if (error && task->kind->lane != LANE_SPARE)
        job_fail(task->job, task->server->name, error);
    g_clear_pointer(&task->memory, g_hash_table_unref);
    job_release(task->job);
    g_free(task);
}

static void end_tasks(GQueue *tasks, const GError *error)
{
    for (Task *task; (task = g_queue_pop_head(tasks));)
        end_task(task, error);
}

/* The task that is due first, if any is waiting for nothing but the time. */
static Task *next_task(const Worker *worker, int64_t *due_at)
{
    Task *next = NULL;
    for (GList *link = worker->queue.head; link; link = link->next)
        if (!next || ((Task *)link->data)->due_at < next->due_at)
            next = link->data;
    if (!next || worker->remote->login_failure)
        return NULL;
    *due_at = MAX(next->due_at, worker->remote->retry_at);
    return next;
}

/* The other lane of the track, if it runs or has a better right to. */
static Worker *rival_of(const Worker *worker, int64_t now)
{
    for (Lane lane = 0; lane < LANE_COUNT; lane++) {
        Worker *other = &worker->remote->workers[lane];
        int64_t due_at;
        if (other != worker && TRACK_OF[lane] == TRACK_OF[worker->lane] &&
            (other->running || (lane < worker->lane && next_task(other, &due_at) && due_at <= now)))
            return other;
    }
    return NULL;
}

/* NULL when it is time to stop. */
static Task *await_task(Worker *worker)
{
    Remote *remote = worker->remote;
    int64_t blocked_since = 0;
    while (!remote->is_stopping) {
        int64_t now = g_get_monotonic_time();
        int64_t wake_at = G_MAXINT64;
        Task *task = next_task(worker, &wake_at);
        if (task && wake_at <= now) {
            Worker *rival = rival_of(worker, now);
            if (!rival) {
                g_queue_remove(&worker->queue, task);
                return task;
            }
            blocked_since = blocked_since ? blocked_since : now;
            wake_at = now + PATIENCE;
            if (rival->lane > worker->lane && rival->has_connection &&
                now - blocked_since >= PATIENCE)
                g_cancellable_cancel(rival->running->cancellable);
        }
        if (wake_at == G_MAXINT64)
            g_cond_wait(&remote->changed, &remote->sync->lock);
        else
            g_cond_wait_until(&remote->changed, &remote->sync->lock, wake_at);
    }
    return NULL;
}

static bool attempt(Task *task, GError **error)
{
    LazyStore *lazy = &task->remote->stores[TRACK_OF[task->kind->lane]];
    if (!(task->store = lazy_store_get(lazy, task->job->config, error)))
        return false;
    task->server_id = store_find_server(task->store, task->server->address);
    bool worked = task->kind->run(task, error);
    worked = task_flush(task, worked ? error : NULL) && worked;
    g_clear_error(&task->receipt.failure);
    return worked;
}

static int64_t back_off(const Task *task)
{
    if (task->remote->sync->mode == SYNC_BRIEF)
        return (int64_t)BRIEF_DELAY * task->failures * task->failures;
    if (task->has_heard && task->failures == 1)
        return 0;
    return G_TIME_SPAN_SECOND << MIN(task->failures - 1, MAX_DOUBLINGS);
}

static bool retry_later(Task *task, const GError *error)
{
    Remote *remote = task->remote;
    task->failures = task->has_progressed ? 1 : task->failures + 1;
    if (remote->sync->mode == SYNC_BRIEF && task->failures > BRIEF_RECONNECTS)
        return false;
    task->due_at = g_get_monotonic_time() + back_off(task);
    if (!task->has_heard)
        remote->retry_at = task->due_at;
    remote_report(remote, SERVER_WAITING, error, task->due_at);
    return true;
}

/* Decides whether a task that has failed is to be run again. */
static bool reschedule(Worker *worker, Task *task, const GError *error)
{
    Remote *remote = worker->remote;
    bool was_idle_drop = task->is_reusing && !task->has_heard && error_is(error, ERROR_CONNECTION);
    if (was_idle_drop)
        pool_close_idle(remote);
    if (is_cancellation(error) || was_idle_drop || task->may_retry_at_once) {
        g_queue_push_head(&worker->queue, task);
        return true;
    }
    if (lane_is_optional(worker->lane))
        return false;
    if (error_is(error, ERROR_CONNECTION) && retry_later(task, error)) {
        g_queue_push_tail(&worker->queue, task);
        return true;
    }
    if (error_is(error, ERROR_CONNECTION))
        remote_report(remote, SERVER_FAILED, error, 0);
    return false;
}

static void run_task(Worker *worker, Task *task)
{
    Remote *remote = worker->remote;
    worker->running = task;
    worker->running_since = g_get_monotonic_time();
    task->cancellable = g_cancellable_new();
    task->is_reusing = task->has_heard = task->has_progressed = task->may_retry_at_once = false;

    g_mutex_unlock(&remote->sync->lock);
    g_autoptr(GError) error = NULL;
    bool worked = attempt(task, &error);
    g_mutex_lock(&remote->sync->lock);

    if (worked && task->has_heard)
        remote_report(remote, SERVER_ONLINE, NULL, 0);
    pool_release(task, worked);
    g_clear_object(&task->cancellable);
    worker->running = NULL;
    g_cond_broadcast(&remote->changed);
    g_autoptr(GError) verdict = g_steal_pointer(&task->verdict);
    if (!worked && !task->is_dismissed && !verdict && reschedule(worker, task, error))
        return;

    g_mutex_unlock(&remote->sync->lock);
    const GError *reason = verdict ? verdict : error;
    end_task(task, worked || task->is_dismissed ? NULL : reason);
    g_mutex_lock(&remote->sync->lock);
}

static void *work(void *data)
{
    Worker *worker = data;
    HOLD_LOCK(&worker->remote->sync->lock);
    for (Task *task; (task = await_task(worker));)
        run_task(worker, task);
    return NULL;
}

/* NULL is any. */
static bool is_of(const Task *task, const Job *job, const TaskKind *kind)
{
    return (!job || task->job == job) && (!kind || task->kind == kind);
}

static void take_waiting(Worker *worker, const Job *job, const TaskKind *kind, GQueue *taken)
{
    for (guint left = worker->queue.length; left > 0; left--) {
        Task *task = g_queue_pop_head(&worker->queue);
        g_queue_push_tail(is_of(task, job, kind) ? taken : &worker->queue, task);
    }
}

/* The user has asked for something, so no task waits out its back-off. */
static void end_back_off(Remote *remote)
{
    remote->retry_at = 0;
    for (Lane lane = 0; lane < LANE_COUNT; lane++)
        for (GList *link = remote->workers[lane].queue.head; link; link = link->next)
            ((Task *)link->data)->due_at = 0;
}

static void enqueue(Worker *worker, Task *task)
{
    if (!worker->thread)
        worker->thread = g_thread_new("sync", work, worker);
    if (!lane_is_optional(worker->lane))
        end_back_off(worker->remote);
    if (worker->lane != LANE_OPEN) {
        g_queue_push_tail(&worker->queue, task);
        return;
    }
    /* The article that was opened last is the one on the screen. */
    g_queue_push_head(&worker->queue, task);
    Task *slow = worker->has_connection ? worker->running : NULL;
    if (slow && g_get_monotonic_time() - worker->running_since > G_TIME_SPAN_SECOND) {
        slow->due_at = 1;
        g_cancellable_cancel(slow->cancellable);
    }
}

void remote_submit(Remote *remote, Job *job, const TaskKind *kind)
{
    Task *task = g_new(Task, 1);
    *task = (Task){.kind = kind, .job = job, .remote = remote, .server = remote->server};
    Worker *worker = &remote->workers[kind->lane];
    GQueue unwanted = G_QUEUE_INIT;

    g_mutex_lock(&remote->sync->lock);
    job->holds++;
    if (kind->is_replaceable)
        take_waiting(worker, NULL, kind, &unwanted);
    if (unwanted.length)
        task->failures = ((Task *)unwanted.head->data)->failures;
    if (remote->is_stopping || g_cancellable_is_cancelled(job->cancellable))
        g_queue_push_tail(&unwanted, task);
    else
        enqueue(worker, task);
    for (GList *link = unwanted.head; link; link = link->next)
        ((Task *)link->data)->job->is_cut_short = true;
    g_cond_broadcast(&remote->changed);
    g_mutex_unlock(&remote->sync->lock);
    end_tasks(&unwanted, NULL);
}

void remote_dismiss(Remote *remote, const Job *job, const TaskKind *kind)
{
    GQueue taken = G_QUEUE_INIT;
    g_mutex_lock(&remote->sync->lock);
    for (Worker *worker = remote->workers; worker < remote->workers + LANE_COUNT; worker++) {
        take_waiting(worker, job, kind, &taken);
        if (worker->running && is_of(worker->running, job, kind)) {
            worker->running->is_dismissed = true;
            g_cancellable_cancel(worker->running->cancellable);
        }
    }
    g_cond_broadcast(&remote->changed);
    g_mutex_unlock(&remote->sync->lock);
    end_tasks(&taken, NULL);
}

void remote_set_password(Remote *remote, const char *password)
{
    GQueue declined = G_QUEUE_INIT;
    g_mutex_lock(&remote->sync->lock);
    g_autoptr(GError) failure = g_steal_pointer(&remote->login_failure);
    if (failure && password) {
        Credentials *login = g_new(Credentials, 1);
        *login = (Credentials){g_strdup(remote->login->user), g_strdup(password)};
        credentials_free(remote->login);
        remote->login = login;
    } else if (failure) {
        g_clear_pointer(&remote->login, credentials_free);
        remote_report(remote, SERVER_FAILED, failure, 0);
        for (Worker *worker = remote->workers; worker < remote->workers + LANE_COUNT; worker++) {
            take_waiting(worker, NULL, NULL, &declined);
            if (worker->running && !worker->running->verdict)
                worker->running->verdict = g_error_copy(failure);
        }
    }
    g_cond_broadcast(&remote->changed);
    g_mutex_unlock(&remote->sync->lock);
    end_tasks(&declined, failure);
}

void remote_stop(Remote *remote)
{
    g_mutex_lock(&remote->sync->lock);
    remote->is_stopping = true;
    pool_close_idle(remote);
    for (Worker *worker = remote->workers; worker < remote->workers + LANE_COUNT; worker++) {
        if (worker->running)
            worker->running->job->is_cut_short = true;
        for (GList *link = worker->queue.head; link; link = link->next)
            ((Task *)link->data)->job->is_cut_short = true;
    }
    g_mutex_unlock(&remote->sync->lock);
    remote_dismiss(remote, NULL, NULL);
}

void remote_join(Remote *remote)
{
    for (Lane lane = 0; lane < LANE_COUNT; lane++)
        if (remote->workers[lane].thread)
            g_thread_join(remote->workers[lane].thread);
}

void remote_free(Remote *remote)
{
    for (int track = 0; track < TRACK_COUNT; track++)
        lazy_store_close(&remote->stores[track]);
    g_clear_pointer(&remote->login, credentials_free);
    g_clear_error(&remote->login_failure);
    g_cond_clear(&remote->changed);
    config_unref(remote->config);
    g_free(remote);
}
