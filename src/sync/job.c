/* A request's life, and its reports. */
#include "sync/remote.h"

#include "tidings/lock.h"

enum { MAX_REPORTED_ERRORS = 20 };

Job *job_new(Sync *sync, void *data, GDestroyNotify free_data)
{
    Job *job = g_new(Job, 1);
    HOLD_LOCK(&sync->lock);
    *job = (Job){
        .sync = sync,
        .id = ++sync->last_job,
        .config = config_ref(sync->config),
        .cancellable = g_cancellable_new(),
        .holds = 1,
        .done = {.kind = SYNC_DONE},
        .reported = g_ptr_array_new_with_free_func(g_free),
        .data = data,
        .free_data = free_data,
    };
    g_hash_table_add(sync->jobs, job);
    return job;
}

void job_hold(Job *job)
{
    HOLD_LOCK(&job->sync->lock);
    job->holds++;
}

static void report_end(Job *job)
{
    if (job->is_cut_short || g_cancellable_is_cancelled(job->cancellable)) {
        g_clear_error(&job->done.error);
        fail(&job->done.error, ERROR_CANCELLED, _("cancelled"));
    } else if (job->conclude) {
        job->conclude(job);
    }
    if (job->unreported)
        job_warn(job, NULL,
                 ngettext("%d more error, the last being: %s", "%d more errors, the last being: %s",
                          job->unreported),
                 job->unreported, job->last_unreported);
    job_post(job, NULL, job->done);
}

JobId job_release(Job *job)
{
    g_mutex_lock(&job->sync->lock);
    JobId id = job->id;
    bool has_ended = --job->holds == 0;
    if (has_ended)
        g_hash_table_remove(job->sync->jobs, job);
    g_mutex_unlock(&job->sync->lock);
    if (!has_ended)
        return id;

    report_end(job);
    if (job->free_data)
        job->free_data(job->data);
    g_ptr_array_unref(job->reported);
    g_free(job->last_unreported);
    g_object_unref(job->cancellable);
    config_unref(job->config);
    g_free(job);
    return id;
}

void job_post(Job *job, const char *server, SyncEvent event)
{
    event.job = job->id;
    event.server = g_strdup(server);
    if (job->id)
        events_post(job->sync->events, event);
    else
        sync_event_free(g_memdup2(&event, sizeof event));
}

void job_warn(Job *job, const char *server, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    char *text = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    job_post(job, server, (SyncEvent){.kind = SYNC_WARNING, .text = text});
}

/* Returns whether to report it now. Several tasks of a job may fail for one reason. */
static bool note_error(Job *job, const char *server, const GError *error)
{
    g_autofree char *line =
        server ? g_strdup_printf("%s: %s", server, error->message) : g_strdup(error->message);
    if (g_ptr_array_find_with_equal_func(job->reported, line, g_str_equal, NULL))
        return false;
    if (job->reported->len < MAX_REPORTED_ERRORS) {
        g_ptr_array_add(job->reported, g_steal_pointer(&line));
        return true;
    }
    job->unreported++;
    g_free(job->last_unreported);
    job->last_unreported = g_steal_pointer(&line);
    return false;
}

void job_fail(Job *job, const char *server, const GError *error)
{
    g_mutex_lock(&job->sync->lock);
    if (!job->done.error)
        job->done.error = g_error_copy(error);
    bool is_reported = note_error(job, server, error);
    g_mutex_unlock(&job->sync->lock);
    if (is_reported)
        job_post(job, server, (SyncEvent){.kind = SYNC_ERROR, .error = g_error_copy(error)});
}

void sync_totals_add(SyncTotals *totals, SyncTotals more)
{
    totals->listed += more.listed;
    totals->duplicates += more.duplicates;
    totals->holes += more.holes;
    totals->missed += more.missed;
    totals->older += more.older;
    totals->fetched += more.fetched;
    totals->fetched_bytes += more.fetched_bytes;
    totals->unavailable += more.unavailable;
    totals->groups += more.groups;
    totals->lacking += more.lacking;
}

void job_count(Job *job, SyncTotals more)
{
    HOLD_LOCK(&job->sync->lock);
    sync_totals_add(&job->done.totals, more);
}

void job_dismiss(Job *job)
{
    Sync *sync = job->sync;
    g_mutex_lock(&sync->lock);
    g_autoptr(GPtrArray) remotes = g_ptr_array_copy(sync->remotes, NULL, NULL);
    g_mutex_unlock(&sync->lock);
    for (guint i = 0; i < remotes->len; i++)
        remote_dismiss(remotes->pdata[i], job, NULL);
}

void job_start(Job *job, const char *server, const TaskKind *kind)
{
    g_autoptr(GError) error = NULL;
    GPtrArray *remotes = job->sync->remotes;
    const ConfigServer *named = NULL;
    if ((server || !remotes->len) && !(named = config_server(job->config, server, &error))) {
        job_fail(job, NULL, error);
        return;
    }
    for (guint i = 0; i < remotes->len; i++) {
        Remote *remote = remotes->pdata[i];
        if (!named || g_str_equal(named->name, remote->server->name))
            remote_submit(remote, job, kind);
    }
}
