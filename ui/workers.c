#include "workers.h"

#include "terminal.h"
#include "tidings/lock.h"

#include <glib-unix.h>
#include <poll.h>
#include <unistd.h>

enum { AWAIT_TIME = 6 * G_TIME_SPAN_MILLISECOND, LONGEST_HOLD = G_TIME_SPAN_SECOND };

typedef struct {
    Workers *workers;
    GThreadPool *thread;
    Store *store;
    Config *config;  /* That the store was opened with. */
    Errand *running; /* Under the lock. */
} Worker;

struct Workers {
    Reader *reader;
    Worker lanes[LANE_COUNT];
    GMutex lock;
    GAsyncQueue *finished;
    GQueue started; /* All that are not yet freed; for the screen's thread. */
    int wake[2];
    const Errand *holding_keys;
    int64_t held_until;
};

struct Errand {
    Worker *worker;
    const ErrandKind *kind;
    void *data;
    Config *config;
    Errand **slot;
    bool cancelled; /* Set under the lock. */
    GError *error;
};

static bool open_store(Worker *worker, Errand *errand)
{
    if (worker->store && worker->config == errand->config)
        return true;
    g_clear_pointer(&worker->store, store_close);
    g_clear_pointer(&worker->config, config_unref);
    worker->config = config_ref(errand->config);
    worker->store = store_open(config_store_setup(worker->config), &errand->error);
    return worker->store != NULL;
}

/* Returns whether the errand is still wanted. */
static bool set_running(Worker *worker, Errand *errand)
{
    HOLD_LOCK(&worker->workers->lock);
    worker->running = errand;
    return errand && !errand->cancelled;
}

static void work(void *item, void *data)
{
    Errand *errand = item;
    Worker *worker = data;
    if (open_store(worker, errand) && set_running(worker, errand))
        errand->kind->run(worker->store, errand->data, &errand->error);
    set_running(worker, NULL);
    /* An interruption that this errand did not notice must not fail the next. */
    if (worker->store)
        store_check(worker->store, errand->error ? NULL : &errand->error);
    g_async_queue_push(worker->workers->finished, errand);
    ssize_t written = write(worker->workers->wake[1], "", 1);
    g_warn_if_fail(written == 1);
}

Workers *workers_new(Reader *reader, GError **error)
{
    int wake[2];
    if (!g_unix_open_pipe(wake, FD_CLOEXEC, error))
        return NULL;
    Workers *workers = g_new0(Workers, 1);
    workers->reader = reader;
    g_mutex_init(&workers->lock);
    workers->finished = g_async_queue_new();
    for (int end = 0; end < 2; end++) {
        workers->wake[end] = wake[end];
        g_unix_set_fd_nonblocking(wake[end], TRUE, NULL);
    }
    for (Worker *worker = workers->lanes; worker < workers->lanes + LANE_COUNT; worker++) {
        worker->workers = workers;
        worker->thread = g_thread_pool_new(work, worker, 1, TRUE, NULL);
    }
    return workers;
}

static void vacate(Errand *errand)
{
    if (errand->worker->workers->holding_keys == errand)
        errand->worker->workers->holding_keys = NULL;
    if (errand->slot)
        *errand->slot = NULL;
    errand->slot = NULL;
}

static void errand_free(void *item)
{
    Errand *errand = item;
    vacate(errand);
    errand->kind->free(errand->data);
    config_unref(errand->config);
    g_clear_error(&errand->error);
    g_free(errand);
}

void workers_free(Workers *workers)
{
    workers_cancel_reading(workers);
    for (Worker *worker = workers->lanes; worker < workers->lanes + LANE_COUNT; worker++) {
        g_thread_pool_free(worker->thread, FALSE, TRUE);
        g_clear_pointer(&worker->store, store_close);
        g_clear_pointer(&worker->config, config_unref);
    }
    g_queue_clear_full(&workers->started, errand_free);
    g_async_queue_unref(workers->finished);
    g_mutex_clear(&workers->lock);
    close(workers->wake[0]);
    close(workers->wake[1]);
    g_free(workers);
}

int workers_fd(const Workers *workers)
{
    return workers->wake[0];
}

bool workers_collect(Workers *workers)
{
    bool changed = false;
    for (char byte; read(workers->wake[0], &byte, 1) == 1;) {
        Errand *errand = g_async_queue_try_pop(workers->finished);
        g_queue_remove(&workers->started, errand);
        bool chore = errand->slot == &workers->reader->chore;
        const char *message = workers->reader->message;
        vacate(errand);
        if (!errand->cancelled && reader_check(workers->reader, errand->error))
            errand->kind->done(workers->reader, errand->data);
        errand_free(errand);
        changed |= !chore || workers->reader->message != message;
    }
    return changed;
}

static void cancel(Errand *errand)
{
    Worker *worker = errand->worker;
    vacate(errand);
    HOLD_LOCK(&worker->workers->lock);
    errand->cancelled = true;
    if (worker->running == errand)
        store_interrupt(worker->store);
}

void errand_cancel(Errand **slot)
{
    if (*slot)
        cancel(*slot);
}

void workers_cancel_reading(Workers *workers)
{
    for (GList *link = workers->started.head; link; link = link->next) {
        Errand *errand = link->data;
        if (errand->kind->lane != LANE_WRITING)
            cancel(errand);
    }
}

void errand_start(Reader *reader, const ErrandKind *kind, void *data, Errand **slot)
{
    Errand *errand = g_new(Errand, 1);
    *errand = (Errand){.worker = &reader->workers->lanes[kind->lane],
                       .kind = kind,
                       .data = data,
                       .config = config_ref(reader->config),
                       .slot = slot};
    if (slot) {
        errand_cancel(slot);
        *slot = errand;
    }
    g_queue_push_tail(&reader->workers->started, errand);
    g_thread_pool_push(errand->worker->thread, errand, NULL);
}

void errand_await(Reader *reader, Errand **slot)
{
    int64_t deadline = g_get_monotonic_time() + AWAIT_TIME;
    struct pollfd wake = {.fd = workers_fd(reader->workers), .events = POLLIN};
    for (int64_t left = AWAIT_TIME; *slot && left > 0; left = deadline - g_get_monotonic_time()) {
        if (poll(&wake, 1, (int)(left / G_TIME_SPAN_MILLISECOND) + 1) > 0)
            workers_collect(reader->workers);
    }
}

void errand_run_here(Reader *reader, const ErrandKind *kind, void *data)
{
    g_autoptr(GError) error = NULL;
    kind->run(reader->store, data, &error);
    if (reader_check(reader, error))
        kind->done(reader, data);
    kind->free(data);
}

void errand_hold_keys(Errand *errand)
{
    if (!errand)
        return;
    errand->worker->workers->holding_keys = errand;
    errand->worker->workers->held_until = g_get_monotonic_time() + LONGEST_HOLD;
}

int64_t workers_keys_held_until(Workers *workers)
{
    if (workers->holding_keys && g_get_monotonic_time() >= workers->held_until) {
        workers->holding_keys = NULL;
        terminal_drop_input();
    }
    return workers->holding_keys ? workers->held_until : 0;
}
