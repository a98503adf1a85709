/* The engine as a whole: its start, its end and its servers. Each request is with its work. */
#include "sync/remote.h"

static bool same_text(const char *a, const char *b)
{
    return g_strcmp0(a, b) == 0;
}

static gboolean is_remote_for(const void *remote, const void *server)
{
    const ConfigServer *old = ((const Remote *)remote)->server;
    const ConfigServer *now = server;
    const NntpEndpoint *a = &old->endpoint;
    const NntpEndpoint *b = &now->endpoint;
    return same_text(old->name, now->name) && same_text(old->address, now->address) &&
           same_text(old->password_command, now->password_command) &&
           old->connections == now->connections && same_text(a->user, b->user) &&
           same_text(a->ca_file, b->ca_file) && same_text(a->fingerprint, b->fingerprint) &&
           same_text(a->proxy, b->proxy) && a->security == b->security &&
           a->timeout == b->timeout && a->compress == b->compress &&
           a->allow_cleartext_password == b->allow_cleartext_password;
}

/* Takes from `former` the remotes whose servers have not changed. */
static void add_remotes(Sync *sync, GPtrArray *former)
{
    const GPtrArray *servers = config_servers(sync->config);
    sync->remotes = g_ptr_array_new();
    for (guint i = 0; i < servers->len; i++) {
        guint at;
        if (g_ptr_array_find_with_equal_func(former, servers->pdata[i], is_remote_for, &at))
            g_ptr_array_add(sync->remotes, g_ptr_array_steal_index(former, at));
        else
            g_ptr_array_add(sync->remotes, remote_new(sync, servers->pdata[i]));
    }
}

Sync *sync_new(const Config *config, SyncMode mode)
{
    Sync *sync = g_new0(Sync, 1);
    g_mutex_init(&sync->lock);
    sync->mode = mode;
    sync->config = config_ref(config);
    sync->events = events_new();
    sync->writer = writer_new(config, mode);
    sync->retired = g_ptr_array_new_with_free_func((GDestroyNotify)remote_free);
    sync->probes = g_ptr_array_new();
    sync->jobs = g_hash_table_new(NULL, NULL);
    sync->shelf =
        g_hash_table_new_full(g_int64_hash, g_int64_equal, g_free, (GDestroyNotify)g_bytes_unref);
    g_autoptr(GPtrArray) none = g_ptr_array_new();
    add_remotes(sync, none);
    return sync;
}

static void retire(Sync *sync, const GPtrArray *remotes)
{
    for (guint i = 0; i < remotes->len; i++) {
        remote_stop(remotes->pdata[i]);
        g_ptr_array_add(sync->retired, remotes->pdata[i]);
    }
}

void sync_reconfigure(Sync *sync, const Config *config)
{
    g_mutex_lock(&sync->lock);
    G_GNUC_UNUSED g_autoptr(Config) former_config = sync->config;
    g_autoptr(GPtrArray) former = sync->remotes;
    sync->config = config_ref(config);
    add_remotes(sync, former);
    g_mutex_unlock(&sync->lock);
    writer_reconfigure(sync->writer, config);
    retire(sync, former);
}

void sync_free(Sync *sync)
{
    if (!sync)
        return;
    sync_cancel(sync, 0);
    retire(sync, sync->remotes);
    /* A task that is ending may still look at any remote. */
    for (guint i = 0; i < sync->retired->len; i++)
        remote_join(sync->retired->pdata[i]);
    for (guint i = 0; i < sync->probes->len; i++)
        g_thread_join(sync->probes->pdata[i]);
    writer_free(sync->writer);
    g_ptr_array_unref(sync->retired);
    g_ptr_array_unref(sync->remotes);
    g_ptr_array_unref(sync->probes);
    g_hash_table_unref(sync->jobs);
    g_hash_table_unref(sync->shelf);
    events_free(sync->events);
    config_unref(sync->config);
    g_mutex_clear(&sync->lock);
    g_free(sync);
}

int sync_event_fd(const Sync *sync)
{
    return events_fd(sync->events);
}

SyncEvent *sync_next_event(Sync *sync)
{
    return events_next(sync->events);
}

void sync_set_password(Sync *sync, const char *server, const char *password)
{
    for (guint i = 0; i < sync->remotes->len; i++) {
        Remote *remote = sync->remotes->pdata[i];
        if (g_str_equal(remote->server->name, server))
            remote_set_password(remote, password);
    }
}

void sync_cancel(Sync *sync, JobId id)
{
    g_autoptr(GPtrArray) held = g_ptr_array_new();
    g_mutex_lock(&sync->lock);
    GHashTableIter each;
    g_hash_table_iter_init(&each, sync->jobs);
    for (Job *job; g_hash_table_iter_next(&each, (void **)&job, NULL);)
        if (!id || job->id == id) {
            job->holds++;
            g_cancellable_cancel(job->cancellable);
            g_ptr_array_add(held, job);
        }
    g_mutex_unlock(&sync->lock);
    for (guint i = 0; i < held->len; i++) {
        job_dismiss(held->pdata[i]);
        job_release(held->pdata[i]);
    }
}
