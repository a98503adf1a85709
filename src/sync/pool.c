/* A server's connections: how many there may be, and how one is made. */
#include "sync/remote.h"

#include "tidings/lock.h"

/* Connections: the task's own, the spare one, and one left for the user. */
enum { LEAST_WITH_SPARE = 3 };

static const int64_t OBJECTION_LASTS = 30 * G_TIME_SPAN_MINUTE;

static int connection_limit(const Remote *remote)
{
    bool objects =
        remote->objected_at && g_get_monotonic_time() - remote->objected_at < OBJECTION_LASTS;
    return objects ? remote->tolerated : remote->server->connections;
}

static void close_connection(Remote *remote, Nntp *nntp)
{
    nntp_close(nntp);
    remote->open--;
}

void pool_close_idle(Remote *remote)
{
    while (remote->idle.length)
        close_connection(remote, g_queue_pop_head(&remote->idle));
}

static void take_back(Remote *remote, Nntp *nntp, bool is_fit)
{
    nntp_set_cancellable(nntp, NULL);
    if (is_fit && !remote->is_stopping && !nntp_pending(nntp) && nntp_is_alive(nntp))
        g_queue_push_head(&remote->idle, nntp);
    else
        close_connection(remote, nntp);
}

void pool_release(Task *task, bool is_fit)
{
    task->remote->workers[task->kind->lane].has_connection = false;
    if (task->nntp)
        take_back(task->remote, g_steal_pointer(&task->nntp), is_fit);
}

static Nntp *take_idle(Remote *remote)
{
    for (Nntp *nntp; (nntp = g_queue_pop_head(&remote->idle));) {
        if (nntp_is_alive(nntp))
            return nntp;
        close_connection(remote, nntp);
    }
    return NULL;
}

/* One at a time, so that a refusal can be told from an objection to the number. */
static bool may_connect(const Remote *remote)
{
    return !remote->connecting && remote->open < connection_limit(remote);
}

static bool has_one_to_spare(const Remote *remote)
{
    int busy = remote->open - (int)remote->idle.length;
    return busy + 1 < connection_limit(remote);
}

static bool take_turn(Task *task)
{
    Remote *remote = task->remote;
    if (task->kind->lane == LANE_SPARE && !has_one_to_spare(remote))
        return false;
    return (task->nntp = take_idle(remote)) || may_connect(remote);
}

static void displace_lower_rank(Remote *remote, Lane lane)
{
    for (Lane lower = LANE_COUNT - 1; lower > lane; lower--)
        if (remote->workers[lower].has_connection) {
            g_cancellable_cancel(remote->workers[lower].running->cancellable);
            return;
        }
}

/* For a spare task, which nobody is to wait for and which is to wait for nothing in vain. */
static void give_way(Task *spare)
{
    spare->is_dismissed = true;
    g_cancellable_cancel(spare->cancellable);
}

/* Ends with an idle connection taken, or with leave to make one. */
static bool await_turn(Task *task, GError **error)
{
    Remote *remote = task->remote;
    int64_t deadline = g_get_monotonic_time() + PATIENCE;
    if (task->kind->lane == LANE_SPARE && connection_limit(remote) < LEAST_WITH_SPARE)
        give_way(task);
    while (!g_cancellable_is_cancelled(task->cancellable) && !remote->login_failure &&
           !task->verdict) {
        if (take_turn(task))
            return true;
        if (g_cond_wait_until(&remote->changed, &remote->sync->lock, deadline))
            continue;
        if (!remote->connecting && task->kind->lane <= LANE_ASKED)
            displace_lower_rank(remote, task->kind->lane);
        if (remote->connecting && remote->connecting->kind->lane == LANE_SPARE &&
            !lane_is_optional(task->kind->lane))
            give_way(remote->connecting);
        deadline += PATIENCE;
    }
    return fail(error, ERROR_CANCELLED, _("cancelled"));
}

/* Only the thread that is connecting touches `login`, unless the user is being asked. */
static Nntp *dial(Task *task, GError **error)
{
    Remote *remote = task->remote;
    if (!remote->login &&
        !(remote->login = credentials_find(remote->server, task->cancellable, error)))
        return NULL;
    NntpEndpoint endpoint = remote->server->endpoint;
    endpoint.user = remote->login->user;
    endpoint.password = remote->login->password;

    /* Someone in between could hide the offer of STARTTLS, so one that was made stands. */
    g_autofree char *key = g_strconcat("starttls ", remote->server->address, NULL);
    g_autofree char *was_offered = store_recall(task->store, key);
    if (was_offered && endpoint.security == NNTP_SECURITY_IF_OFFERED)
        endpoint.security = NNTP_SECURITY_STARTTLS;

    g_autoptr(Nntp) nntp = nntp_connect(&endpoint, task->cancellable, error);
    if (nntp && endpoint.security == NNTP_SECURITY_IF_OFFERED && nntp_uses_tls(nntp) &&
        !store_remember(task->store, key, "yes", error))
        return NULL;
    return g_steal_pointer(&nntp);
}

static void ask_for_password(Remote *remote, const GError *error)
{
    remote->login_failure = g_error_copy(error);
    events_post(remote->sync->events,
                (SyncEvent){
                    .kind = SYNC_PASSWORD,
                    .server = g_strdup(remote->server->name),
                    .text = g_strdup(remote->login->user),
                    .error = remote->login->password ? g_error_copy(error) : NULL,
                });
}

/* Returns whether something was done about it, so that trying again makes sense. */
static bool meet_refusal(Task *task, const GError *error)
{
    Remote *remote = task->remote;
    bool is_login = error_is(error, ERROR_LOGIN);
    if (remote->open > 0 &&
        (is_login || error_is(error, ERROR_CONNECTION) || error_is(error, ERROR_REFUSED))) {
        remote->tolerated = remote->open;
        remote->objected_at = g_get_monotonic_time();
        return true;
    }
    if (is_login && remote->login && remote->login->user && !lane_is_optional(task->kind->lane)) {
        ask_for_password(remote, error);
        return true;
    }
    return false;
}

static void connect_anew(Task *task, GError **error)
{
    Remote *remote = task->remote;
    if (remote->state != SERVER_ONLINE)
        remote_report(remote, SERVER_CONNECTING, NULL, 0);
    remote->connecting = task;
    g_mutex_unlock(&remote->sync->lock);
    g_autoptr(GError) failure = NULL;
    task->nntp = dial(task, &failure);
    g_mutex_lock(&remote->sync->lock);
    remote->connecting = NULL;
    g_cond_broadcast(&remote->changed);

    if (task->nntp) {
        remote->open++;
        remote_report(remote, SERVER_ONLINE, NULL, 0);
        return;
    }
    task->may_retry_at_once = meet_refusal(task, failure);
    /* The scheduler reports a lost connection, as it knows when it will try again. */
    if (!task->may_retry_at_once && !is_cancellation(failure) &&
        !error_is(failure, ERROR_CONNECTION))
        remote_report(remote, SERVER_FAILED, failure, 0);
    g_propagate_error(error, g_steal_pointer(&failure));
}

Nntp *task_connect(Task *task, GError **error)
{
    if (task->nntp)
        return task->nntp;
    Remote *remote = task->remote;
    HOLD_LOCK(&remote->sync->lock);
    if (!await_turn(task, error))
        return NULL;
    task->is_reusing = task->nntp != NULL;
    if (task->is_reusing)
        nntp_set_cancellable(task->nntp, task->cancellable);
    else
        connect_anew(task, error);
    remote->workers[task->kind->lane].has_connection = task->nntp != NULL;
    return task->nntp;
}

Nntp *task_borrow_connection(const Task *task)
{
    Remote *remote = task->remote;
    HOLD_LOCK(&remote->sync->lock);
    Nntp *nntp = has_one_to_spare(remote) ? take_idle(remote) : NULL;
    if (nntp)
        nntp_set_cancellable(nntp, task->cancellable);
    return nntp;
}

void task_return_connection(const Task *task, Nntp *nntp, bool is_fit)
{
    Remote *remote = task->remote;
    HOLD_LOCK(&remote->sync->lock);
    take_back(remote, nntp, is_fit);
    g_cond_broadcast(&remote->changed);
}
