/* tidings sync */
#include <inttypes.h>
#include <string.h>

#include "cli/call.h"
#include "cli/jobs.h"
#include "cli/json.h"
#include "cli/output.h"
#include "cli/rows.h"
#include "cli/waiting.h"
#include "tidings/subscriptions.h"

enum { COUNT_WIDTH = 7 };

/* Each server keeps its own pace, so that a dead one delays no other. */
typedef struct {
    const char *server;
    JobId job;   /* 0 between polls. */
    int64_t due; /* By the monotonic clock. */
    bool is_lost;
} Poll;

typedef struct {
    Call *call;
    Sync *sync;
    GArray *polls;
    PollFlags flags;
    int64_t interval; /* In microseconds; 0 to poll once. */
    const char *on_arrival;
    GPtrArray *arrived; /* The Message-IDs that the command has not been told of yet. */
    SyncTotals totals;  /* Since the last summary. */
    bool failed;
} Run;

static void run_clear(Run *run)
{
    g_clear_pointer(&run->sync, sync_free);
    g_clear_pointer(&run->polls, g_array_unref);
    g_clear_pointer(&run->arrived, g_ptr_array_unref);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Run, run_clear)

static void note_arrivals(Run *run, const SyncEvent *event)
{
    for (guint i = 0; i < event->arrivals->len; i++) {
        const Arrival *arrival = &g_array_index(event->arrivals, Arrival, i);
        say("%*s  %s", COUNT_WIDTH, digits(arrival->count).text, arrival->group);
    }
    for (guint i = 0; event->message_ids && i < event->message_ids->len; i++)
        g_ptr_array_add(run->arrived, g_strdup(event->message_ids->pdata[i]));
}

static void say_totals(const SyncTotals *totals)
{
    if (totals->listed)
        say(ngettext("%s new article.", "%s new articles.", totals->listed),
            digits(totals->listed).text);
    say_downloads(totals);
    if (totals->older)
        say(ngettext("Up to %s older article is not listed; 'subscribe --since' reaches it.",
                     "Up to %s older articles are not listed; 'subscribe --since' reaches them.",
                     totals->older),
            digits(totals->older).text);
    if (totals->holes)
        say(ngettext("The server skipped %s number, which will be asked for again.",
                     "The server skipped %s numbers, which will be asked for again.",
                     totals->holes),
            digits(totals->holes).text);
    if (totals->missed)
        say_styled(STYLE_BAD,
                   ngettext("Missed %s article, which expired unseen; see 'tidings status'.",
                            "Missed %s articles, which expired unseen; see 'tidings status'.",
                            totals->missed),
                   digits(totals->missed).text);
}

typedef struct {
    GString *lines;
    int64_t count;
} Report;

static bool report_if_unread(const Match *match, void *data)
{
    Report *report = data;
    if (!match->info.status.read && !match->info.status.hidden) {
        g_autofree char *line = json_line(row_json(match));
        g_string_append(report->lines, line);
        report->count++;
    }
    return true;
}

static bool run_on_arrival(Run *run, GError **error)
{
    g_autoptr(GString) lines = g_string_new(NULL);
    Report report = {.lines = lines};
    for (guint i = 0; i < run->arrived->len; i++) {
        g_autofree char *term = query_quote("id", run->arrived->pdata[i]);
        g_autoptr(Query) query = query_parse(term, NULL);
        if (query && !store_each_match(run->call->store, query, DETAIL_THREAD, report_if_unread,
                                       &report, error))
            return false;
    }
    g_ptr_array_set_size(run->arrived, 0);
    g_autofree char *count = g_strdup_printf("%" PRId64, report.count);
    g_autoptr(GBytes) input = g_bytes_new_static(lines->str, lines->len);
    g_autoptr(GError) cause = NULL;
    return !report.count ||
           run_shell_command(run->on_arrival, input, "TIDINGS_COUNT", count, &cause) ||
           fail(error, ERROR_SYSTEM, _("the on-arrival command failed: %s"), cause->message);
}

/* What follows from the polls that have ended. The arrivals are reported whatever else fails. */
static void conclude(Run *run)
{
    bool has_news = run->totals.listed || run->totals.fetched || run->totals.missed;
    if (has_news || !run->interval)
        say_totals(&run->totals);
    /* Only a sync that went through may call it a quiet day. */
    if (!run->totals.listed && !run->failed && !run->interval)
        say(_("No new articles."));
    run->totals = (SyncTotals){0};
    output_flush();

    g_autoptr(GError) chores = NULL;
    g_autoptr(GError) command = NULL;
    if (!call_finish_storing(run->call, &chores))
        notice("%s", chores->message);
    if (!run_on_arrival(run, &command))
        notice("%s", command->message);
    run->failed |= chores || command;
}

static void note_server_state(Poll *poll, const SyncEvent *event)
{
    if (event->state == SERVER_WAITING && !poll->is_lost && event->error)
        notice(_("%s: %s; trying again"), poll->server, event->error->message);
    if (event->state == SERVER_ONLINE && poll->is_lost)
        notice(_("%s: connected again"), poll->server);
    if (event->state != SERVER_CONNECTING)
        poll->is_lost = event->state == SERVER_WAITING;
}

static void note_done(Run *run, Poll *poll, const SyncEvent *event)
{
    poll->job = 0;
    poll->due = run->interval ? g_get_monotonic_time() + run->interval : NO_DEADLINE;
    sync_totals_add(&run->totals, event->totals);
    run->failed |= event->error != NULL;
    if (run->interval)
        conclude(run);
}

/* This thread is idle while the sync ends, so it starts on what it would do afterwards. A failure
 * is left to be met again then. */
static void index_ahead(Store *store, const SyncEvent *progress)
{
    bool more;
    store_open_index(store);
    if (progress->task == TASK_LISTING && progress->total && progress->done == progress->total)
        store_do_chore(store, CHORE_INDEX, &more, NULL);
}

static void handle_event(Run *run, const SyncEvent *event)
{
    if (event->kind == SYNC_PROGRESS)
        index_ahead(run->call->store, event);
    if (event->kind == SYNC_ARRIVALS)
        note_arrivals(run, event);
    for (guint i = 0; i < run->polls->len; i++) {
        Poll *poll = &g_array_index(run->polls, Poll, i);
        if (event->kind == SYNC_DONE && event->job == poll->job)
            note_done(run, poll, event);
        if (event->kind == SYNC_SERVER && run->interval && strcmp(event->server, poll->server) == 0)
            note_server_state(poll, event);
    }
}

/* Starts the polls that are due, and says when the next one is. False if all is done. */
static bool start_polls(Run *run, int64_t *deadline)
{
    bool has_work = false;
    *deadline = NO_DEADLINE;
    for (guint i = 0; i < run->polls->len; i++) {
        Poll *poll = &g_array_index(run->polls, Poll, i);
        if (!poll->job && poll->due <= g_get_monotonic_time())
            poll->job = sync_poll(run->sync, poll->server, run->flags);
        if (!poll->job)
            *deadline = MIN(*deadline, poll->due);
        has_work |= poll->job || poll->due != NO_DEADLINE;
    }
    return has_work;
}

static bool read_options(Run *run, GError **error)
{
    char *const *options = run->call->options;
    const Config *config = run->call->config;
    const char *command = options[OPTION_ON_ARRIVAL];
    run->on_arrival = command ? command : config_text(config, SETTING_ON_ARRIVAL);
    run->flags = (options[OPTION_FETCH] ? POLL_FETCH_UNREAD : 0) |
                 (run->on_arrival && *run->on_arrival ? POLL_REPORT_IDS : 0);
    if (!options[OPTION_WATCH])
        return !options[OPTION_INTERVAL] || fail(error, ERROR_USAGE, _("--interval needs --watch"));

    int64_t seconds = config_number(config, SETTING_POLL_INTERVAL);
    if (options[OPTION_INTERVAL])
        setting_parse(SETTING_POLL_INTERVAL, options[OPTION_INTERVAL], &seconds, NULL);
    run->interval = seconds * G_USEC_PER_SEC;
    return seconds || fail(error, ERROR_USAGE, _("--watch needs an --interval such as 5m"));
}

/* A subscription that no poll will cover must not pass for a quiet one. */
static bool check_subscriptions(Run *run, GError **error)
{
    g_autoptr(GPtrArray) subscriptions = store_subscriptions(run->call->store, error);
    if (!subscriptions)
        return false;
    if (!subscriptions->len)
        notice(_("nothing is subscribed; run 'tidings subscribe PATTERN'"));
    for (guint i = 0; i < subscriptions->len && !run->call->options[OPTION_SERVER]; i++) {
        const Subscription *subscription = subscriptions->pdata[i];
        /* The store and the engine know a server by its exact name, case included. */
        if (g_hash_table_contains(config_store_setup(run->call->config)->addresses,
                                  subscription->server))
            continue;
        notice(_("%s is subscribed on %s, which is not set up; add that server, or unsubscribe"),
               subscription->pattern, subscription->server);
        run->failed = true;
    }
    return true;
}

bool run_sync(Call *call, GError **error)
{
    g_auto(Run) run = {.call = call};
    g_autoptr(GPtrArray) servers = read_options(&run, error) ? call_servers(call, error) : NULL;
    if (!servers || !call_open_store(call, 0, error) || !check_subscriptions(&run, error))
        return false;
    run.arrived = g_ptr_array_new_with_free_func(g_free);
    run.polls = g_array_new(FALSE, FALSE, sizeof(Poll));
    for (guint i = 0; i < servers->len; i++) {
        Poll poll = {.server = ((const ConfigServer *)servers->pdata[i])->name};
        g_array_append_val(run.polls, poll);
    }
    catch_interrupts();
    run.sync = sync_new(call->config, run.interval ? SYNC_PATIENT : SYNC_BRIEF);
    for (int64_t deadline = 0; !is_interrupted() && start_polls(&run, &deadline);) {
        g_autoptr(SyncEvent) event = jobs_next_event(run.sync, deadline);
        if (event)
            handle_event(&run, event);
    }
    /* The engine's indexer would only take turns with this thread, each with buffers of its own. */
    g_clear_pointer(&run.sync, sync_free);
    if (!is_interrupted())
        conclude(&run);
    return run.interval || (is_interrupted() ? fail_interrupted(error) : !run.failed);
}
