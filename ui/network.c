#include "network.h"

#include "bindings.h"
#include "handlers.h"
#include "login.h"
#include "outbox.h"
#include "prompt.h"
#include "threads_view.h"
#include "tidings/text.h"

typedef struct {
    JobId id;
    Listener listener;
    void *data;
    bool quiet; /* Nobody is left to hear of its errors. */
} Job;

/* For a server that has no user in the config. */
typedef enum {
    LOGIN_UNASKED,
    LOGIN_USER_DUE,
    LOGIN_CLEARTEXT_DUE,
    LOGIN_ASKED,    /* And not again, until the user checks for news. */
    LOGIN_HAS_USER, /* Perhaps from netrc. */
} LoginStep;

typedef struct {
    char *problem; /* Until it is online again. */
    bool failed;
    int64_t retry_at;
    char *password_request; /* The prompt's label, while that is still to be asked. */
    char *expected_password;
    LoginStep login;
} Server;

struct Network {
    GArray *jobs;
    GHashTable *servers;
    JobId poll;
    int64_t polled_at, heard_at, progressed_at, streams_since; /* By the monotonic clock. */
    SyncEvent *progress; /* The latest, while its job lasts. */
};

static void server_free(void *data)
{
    Server *server = data;
    g_free(server->problem);
    g_free(server->password_request);
    g_free(server->expected_password);
    g_free(server);
}

Network *network_new(void)
{
    Network *network = g_new0(Network, 1);
    network->jobs = g_array_new(FALSE, FALSE, sizeof(Job));
    network->servers = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, server_free);
    return network;
}

void network_free(Network *network)
{
    g_array_unref(network->jobs);
    g_hash_table_unref(network->servers);
    g_clear_pointer(&network->progress, sync_event_free);
    g_free(network);
}

static Server *find_server(const Network *network, const char *name)
{
    Server *server = g_hash_table_lookup(network->servers, name);
    if (!server) {
        server = g_new0(Server, 1);
        g_hash_table_insert(network->servers, g_strdup(name), server);
    }
    return server;
}

static Job *find_job(const Network *network, JobId id)
{
    for (guint i = 0; i < network->jobs->len; i++) {
        if (g_array_index(network->jobs, Job, i).id == id)
            return &g_array_index(network->jobs, Job, i);
    }
    return NULL;
}

JobId network_follow(Reader *reader, JobId job, Listener listener, void *data)
{
    Network *network = reader->network;
    if (network->jobs->len == 0)
        network->heard_at = g_get_monotonic_time();
    g_array_append_vals(network->jobs, &(Job){job, listener, data, false}, 1);
    return job;
}

void network_ignore(Reader *reader, JobId *job)
{
    Job *followed = find_job(reader->network, *job);
    if (followed)
        *followed = (Job){.id = *job, .quiet = true};
    *job = 0;
}

void network_abandon(Reader *reader, JobId *job)
{
    if (*job)
        sync_cancel(reader->sync, *job);
    network_ignore(reader, job);
}

static void start_poll(Reader *reader, Listener listener)
{
    reader->network->polled_at = g_get_monotonic_time();
    JobId job = sync_poll_with_group(reader->sync, threads_view_unsubscribed_group(reader));
    reader->network->poll = network_follow(reader, job, listener, NULL);
}

void network_poll(Reader *reader)
{
    if (config_servers(reader->config)->len > 0)
        start_poll(reader, NULL);
}

static void retry_view(Reader *reader)
{
    View *view = reader_view(reader);
    if (view->ops->retry)
        view->ops->retry(view);
}

void network_retry(Reader *reader)
{
    retry_view(reader);
    network_poll(reader);
}

static void warn_about(Reader *reader, const SyncEvent *event, const char *text)
{
    if (event->server)
        reader_warn(reader, "%s: %s", event->server, text);
    else
        reader_warn(reader, "%s", text);
}

void network_show_error(Reader *reader, const SyncEvent *event)
{
    if (event->kind == SYNC_ERROR && !error_is(event->error, ERROR_CANCELLED))
        warn_about(reader, event, event->error->message);
}

static void report_news(Reader *reader, const SyncEvent *event, G_GNUC_UNUSED void *data)
{
    long count = (long)event->totals.listed;
    network_show_error(reader, event);
    if (event->kind != SYNC_DONE || event->error || reader->message)
        return;
    if (count == 0)
        reader_say(reader, "%s", _("No new articles."));
    else
        reader_say(reader, ngettext("%s new article.", "%s new articles.", count),
                   digits(count).text);
}

static void allow_login_question(G_GNUC_UNUSED void *name, void *value, G_GNUC_UNUSED void *data)
{
    Server *server = value;
    if (server->login == LOGIN_ASKED)
        server->login = LOGIN_UNASKED;
}

void act_check_news(Reader *reader)
{
    g_autoptr(GError) error = NULL;
    /* The user may have followed an error's advice in another shell. */
    if (!config_is_current(reader->config))
        reader_reload_config(reader, &error);
    g_hash_table_foreach(reader->network->servers, allow_login_question, NULL);
    if (config_servers(reader->config)->len > 0) {
        retry_view(reader);
        start_poll(reader, report_news);
    } else if (!error) {
        config_server(reader->config, NULL, &error);
    }
    reader_check(reader, error);
}

static void report_fetched(Reader *reader, const SyncEvent *event, G_GNUC_UNUSED void *data)
{
    long fetched = (long)event->totals.fetched, lost = (long)event->totals.unavailable;
    network_show_error(reader, event);
    if (event->kind != SYNC_DONE || event->error)
        return;
    if (lost > 0)
        reader_warn(reader, _("Fetched: %s. No longer on the server: %s."), digits(fetched).text,
                    digits(lost).text);
    else if (fetched > 0)
        reader_say(reader, ngettext("Fetched %s article.", "Fetched %s articles.", fetched),
                   digits(fetched).text);
    else if (!reader->message)
        reader_say(reader, "%s", _("Nothing is marked for fetching."));
}

void act_fetch_marked(Reader *reader)
{
    g_autoptr(Query) marked = query_parse("is:marked", NULL);
    network_follow(reader, sync_fetch(reader->sync, marked), report_fetched, NULL);
}

void act_cancel(Reader *reader)
{
    View *view = reader_view(reader);
    if (view->ops->stop && view->ops->stop(view))
        return;
    if (network_is_busy(reader)) {
        sync_cancel(reader->sync, 0);
        reader_say(reader, "%s", _("Cancelled. What had arrived is kept."));
    } else {
        reader_advise(reader, _("Nothing to cancel. {quit} quits."));
    }
}

static void note_login_failure(Reader *reader, const SyncEvent *event)
{
    const ConfigServer *configured =
        event->server ? config_server(reader->config, event->server, NULL) : NULL;
    if (!configured)
        return;
    const NntpEndpoint *endpoint = &configured->endpoint;
    Server *server = find_server(reader->network, event->server);
    if (server->login == LOGIN_UNASKED && !endpoint->user && error_is(event->error, ERROR_LOGIN))
        server->login = LOGIN_USER_DUE;
    if (server->login == LOGIN_ASKED && endpoint->user && !endpoint->allow_cleartext_password &&
        error_is(event->error, ERROR_CLEARTEXT))
        server->login = LOGIN_CLEARTEXT_DUE;
}

static void note_server(Reader *reader, const SyncEvent *event)
{
    Server *server = find_server(reader->network, event->server);
    server->retry_at = event->state == SERVER_WAITING ? event->retry_at : 0;
    server->failed = event->state == SERVER_FAILED;
    if (event->state == SERVER_ONLINE && server->problem) {
        if (reader->message && g_str_has_suffix(reader->message, server->problem))
            g_clear_pointer(&reader->message, g_free);
        g_clear_pointer(&server->problem, g_free);
    }
    if (!event->error || g_strcmp0(server->problem, event->error->message) == 0)
        return;
    g_free(server->problem);
    server->problem = g_strdup(event->error->message);
    warn_about(reader, event, server->problem);
}

void network_expect_password(Reader *reader, const char *server, const char *password)
{
    find_server(reader->network, server)->expected_password = g_strdup(password);
}

static void note_password_request(Reader *reader, const SyncEvent *event)
{
    Server *server = find_server(reader->network, event->server);
    server->login = LOGIN_HAS_USER;
    g_autofree char *known = g_steal_pointer(&server->expected_password);
    if (known) {
        sync_set_password(reader->sync, event->server, known);
        return;
    }
    if (prompt_is_in_use(reader->prompt))
        reader_warn(reader, _("%s wants a password, which is asked for next."), event->server);
    g_free(server->password_request);
    server->password_request = g_strdup_printf(event->error ? _("Refused. Password for %s at %s:")
                                                            : _("Password for %s at %s:"),
                                               event->text, event->server);
}

static void end_job(Network *network, const Job *job)
{
    if (network->progress && network->progress->job == job->id)
        g_clear_pointer(&network->progress, sync_event_free);
    g_array_remove_index(network->jobs, job - (Job *)network->jobs->data);
}

static void pass_to_job(Reader *reader, const SyncEvent *event)
{
    const Job *found = find_job(reader->network, event->job);
    Job job = found ? *found : (Job){0};
    if (found && event->kind == SYNC_DONE)
        end_job(reader->network, found);
    if (job.listener)
        job.listener(reader, event, job.data);
    else if (!job.quiet)
        network_show_error(reader, event);
}

static bool is_only_progress(const Network *network, const SyncEvent *event)
{
    if (event->kind == SYNC_SERVER)
        return !event->error && !find_server(network, event->server)->problem;
    return event->kind == SYNC_PROGRESS;
}

bool network_handle_events(Reader *reader)
{
    Network *network = reader->network;
    bool is_news = false;
    for (SyncEvent *next; (next = sync_next_event(reader->sync));) {
        g_autoptr(SyncEvent) event = next;
        network->heard_at = g_get_monotonic_time();
        is_news |= !is_only_progress(network, event);
        if (event->kind == SYNC_SERVER) {
            note_server(reader, event);
            continue;
        }
        if (event->kind == SYNC_ERROR)
            note_login_failure(reader, event);
        if (event->kind == SYNC_PASSWORD)
            note_password_request(reader, event);
        else if (event->kind == SYNC_POSTED)
            outbox_announce(reader, event);
        else if (event->kind == SYNC_WARNING)
            warn_about(reader, event, event->text);
        else
            pass_to_job(reader, event);

        if (event->kind == SYNC_PROGRESS) {
            if (!network_is_streaming(reader))
                network->streams_since = network->heard_at;
            network->progressed_at = network->heard_at;
            g_clear_pointer(&network->progress, sync_event_free);
            network->progress = g_steal_pointer(&event);
        }
    }
    return is_news;
}

static void give_password(Reader *reader, const char *password, void *server)
{
    sync_set_password(reader->sync, server, password);
}

static void decline_password(Reader *reader, void *server)
{
    sync_set_password(reader->sync, server, NULL);
}

static void ask_what_is_due(Reader *reader, const ConfigServer *configured)
{
    Server *server = find_server(reader->network, configured->name);
    g_autofree char *label = g_steal_pointer(&server->password_request);
    if (label) {
        prompt_ask(reader, &(Question){.label = label,
                                       .secret = true,
                                       .accepted = give_password,
                                       .cancelled = decline_password,
                                       .data = g_strdup(configured->name),
                                       .free = g_free});
    } else if (server->login == LOGIN_USER_DUE) {
        server->login = LOGIN_ASKED;
        login_ask_for_user(reader, configured->name);
    } else if (server->login == LOGIN_CLEARTEXT_DUE) {
        server->login = LOGIN_ASKED;
        login_ask_about_cleartext(reader, configured);
    } else {
        return;
    }
    /* The question may have waited for another, and nothing else would draw it. */
    reader_reload_soon(reader);
}

void network_tend(Reader *reader)
{
    Network *network = reader->network;
    int64_t interval = config_number(reader->config, SETTING_POLL_INTERVAL) * G_TIME_SPAN_SECOND;
    if (interval && g_get_monotonic_time() - network->polled_at >= interval)
        network_poll(reader);

    const GPtrArray *servers = config_servers(reader->config);
    for (guint i = 0; i < servers->len && !prompt_is_in_use(reader->prompt) && !reader->menu; i++)
        ask_what_is_due(reader, servers->pdata[i]);
}

bool network_is_busy(const Reader *reader)
{
    return reader->network->jobs->len > 0;
}

bool network_is_streaming(const Reader *reader)
{
    return reader->network->progress &&
           g_get_monotonic_time() - reader->network->progressed_at < G_TIME_SPAN_SECOND;
}

GTimeSpan network_streaming_time(const Reader *reader)
{
    const Network *network = reader->network;
    return network_is_streaming(reader) ? network->progressed_at - network->streams_since : 0;
}

bool network_has_delivered(const Reader *reader)
{
    const SyncEvent *progress = reader->network->progress;
    return !network_is_busy(reader) || (progress && progress->done == progress->total);
}

static const ConfigServer *first_in_trouble(const Reader *reader)
{
    const GPtrArray *servers = config_servers(reader->config);
    for (guint i = 0; i < servers->len; i++) {
        const ConfigServer *server = servers->pdata[i];
        if (find_server(reader->network, server->name)->problem)
            return server;
    }
    return NULL;
}

const char *network_problem(const Reader *reader, const char *server)
{
    if (!server && !first_in_trouble(reader))
        return NULL;
    return find_server(reader->network, server ? server : first_in_trouble(reader)->name)->problem;
}

NetworkTrouble network_trouble(const Reader *reader)
{
    const ConfigServer *troubled = first_in_trouble(reader);
    if (!troubled)
        return (NetworkTrouble){0};
    const Server *server = find_server(reader->network, troubled->name);
    return (NetworkTrouble){troubled, server->failed, server->retry_at};
}

NetworkActivity network_activity(const Reader *reader)
{
    const Network *network = reader->network;
    return (NetworkActivity){g_get_monotonic_time() - network->heard_at, network->progress,
                             find_job(network, network->poll) != NULL};
}
