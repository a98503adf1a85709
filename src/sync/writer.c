#include "sync/writer.h"

#include "tidings/articles.h"
#include "tidings/limits.h"
#include "tidings/listing.h"
#include "tidings/lock.h"
#include "tidings/priority.h"

enum {
    MAX_WAITING_BYTES = 3 * MEBIBYTE,
    MAX_BATCH_BYTES = 6 * MEBIBYTE, /* Its writes are kept until it is committed. */
    /* A trickle of writes is gathered for this long after a commit, as each commit has its cost. */
    GATHERING_TIME = 15 * G_TIME_SPAN_MILLISECOND,
    /* After a pause it is less, and so is a batch: someone may be waiting for the first news. */
    FIRST_GATHERING = 2 * G_TIME_SPAN_MILLISECOND,
    /* Each step of the index waits for the disk, and makes a segment that has to be merged. */
    INDEX_STEP_MIN = 300,
};

struct Writer {
    GMutex lock;
    GCond has_work, has_progressed, has_text;
    Config *config;
    SyncMode mode;
    GQueue queue;
    gsize waiting_bytes;
    bool is_awaited; /* Someone needs what is in the queue written now. */
    bool is_stopping, has_stopped, is_index_behind;
    GThread *thread, *indexer;
};

Store *lazy_store_get(LazyStore *lazy, const Config *config, GError **error)
{
    if (!lazy->store || lazy->config != config) {
        lazy_store_close(lazy);
        lazy->config = config_ref(config);
        lazy->store = store_open(config_store_setup(config), error);
    }
    return lazy->store;
}

void lazy_store_close(LazyStore *lazy)
{
    g_clear_pointer(&lazy->store, store_close);
    g_clear_pointer(&lazy->config, config_unref);
}

static Store *current_store(Writer *writer, LazyStore *lazy, GError **error)
{
    g_mutex_lock(&writer->lock);
    g_autoptr(Config) config = config_ref(writer->config);
    g_mutex_unlock(&writer->lock);
    return lazy_store_get(lazy, config, error);
}

/* A failure is left for whoever finishes the chores to meet again, and to report. */
static void *index_text(void *data)
{
    Writer *writer = data;
    LazyStore lazy = {0};
    g_mutex_lock(&writer->lock);
    while (!writer->has_stopped) {
        if (!writer->is_index_behind) {
            g_cond_wait(&writer->has_text, &writer->lock);
            continue;
        }
        writer->is_index_behind = false;
        g_mutex_unlock(&writer->lock);
        Store *store = current_store(writer, &lazy, NULL);
        bool more = false;
        bool worked = store && store_search_gaps(store).unindexed >= INDEX_STEP_MIN &&
                      store_do_chore(store, CHORE_INDEX, &more, NULL);
        g_mutex_lock(&writer->lock);
        writer->is_index_behind |= worked && more;
    }
    g_mutex_unlock(&writer->lock);
    lazy_store_close(&lazy);
    return NULL;
}

static void wake_indexer(Writer *writer)
{
    if (!writer->indexer)
        writer->indexer = g_thread_new("index", index_text, writer);
    writer->is_index_behind = true;
    g_cond_signal(&writer->has_text);
}

static void finish_write(Writer *writer, Write *write, const GError *failure)
{
    Receipt *receipt = write->receipt;
    bool starts_index = write->starts_index && !failure;
    if (write->finish)
        write->finish(write, failure);

    HOLD_LOCK(&writer->lock);
    if (starts_index)
        wake_indexer(writer);
    if (!receipt)
        return;
    if (failure && !receipt->failure)
        receipt->failure = g_error_copy(failure);
    if (--receipt->pending == 0)
        g_cond_broadcast(&writer->has_progressed);
}

static bool is_doomed(const Write *write)
{
    return write->receipt && write->receipt->failure;
}

/* The first in the queue, if `is_wanted` is NULL or says so. */
static Write *take_write(Writer *writer, bool (*is_wanted)(const Write *))
{
    HOLD_LOCK(&writer->lock);
    Write *write = g_queue_peek_head(&writer->queue);
    if (!write || (is_wanted && !is_wanted(write)))
        return NULL;
    g_queue_pop_head(&writer->queue);
    writer->waiting_bytes -= write->size;
    writer->is_awaited &= writer->queue.length > 0;
    if (writer->waiting_bytes + write->size > MAX_WAITING_BYTES)
        g_cond_broadcast(&writer->has_progressed);
    return write;
}

static bool is_same_run(const Write *write, const Write *next)
{
    return next->finish == write->finish && next->receipt == write->receipt;
}

static void write_batch(Writer *writer, LazyStore *lazy, gsize most_bytes)
{
    /* Whatever is bound to fail does so at once, or each would wait anew for a locked store. */
    Write *write = take_write(writer, is_doomed);
    if (write) {
        finish_write(writer, write, write->receipt->failure);
        return;
    }
    g_autoptr(GError) error = NULL;
    Store *store = current_store(writer, lazy, &error);
    if (!store || !store_begin(store, &error)) {
        while ((write = take_write(writer, NULL)))
            finish_write(writer, write, error);
        return;
    }
    g_autoptr(GPtrArray) batch = g_ptr_array_new();
    bool is_durable = false;
    gsize size = 0;
    while ((write = take_write(writer, NULL))) {
        if (is_doomed(write)) {
            finish_write(writer, write, write->receipt->failure);
            continue;
        }
        if (write->apply)
            write->apply(write, store);
        g_ptr_array_add(batch, write);
        is_durable |= write->is_durable;
        size += write->size;
        if (write->is_urgent || size > most_bytes || store_turn_is_over(store))
            break;
    }
    store_commit(store, is_durable ? COMMIT_DURABLE : COMMIT_ORDERED, &error);
    for (guint i = 0; i < batch->len; i++) {
        write = batch->pdata[i];
        write->ends_run = i + 1 == batch->len || !is_same_run(write, batch->pdata[i + 1]);
        finish_write(writer, write, error);
    }
}

static bool await_work(Writer *writer, int64_t gather_until)
{
    HOLD_LOCK(&writer->lock);
    while (!writer->is_awaited && !writer->is_stopping &&
           g_cond_wait_until(&writer->has_work, &writer->lock, gather_until))
        continue;
    while (!writer->queue.length && !writer->is_stopping)
        g_cond_wait(&writer->has_work, &writer->lock);
    return writer->queue.length > 0;
}

/* Under the lock. There is more to write than time for it. */
static bool is_behind(const Writer *writer)
{
    return writer->waiting_bytes > MAX_WAITING_BYTES / 2;
}

void writer_yield_if_behind(Writer *writer)
{
    HOLD_LOCK(&writer->lock);
    if (writer->mode == SYNC_PATIENT && is_behind(writer))
        priority_yield_to_keys();
}

static void *write_news(void *data)
{
    Writer *writer = data;
    LazyStore lazy = {0};
    /* Opened now, while the first connection is still being made. A failure shows at a write. */
    current_store(writer, &lazy, NULL);
    for (int64_t until = 0, gathering = 0; await_work(writer, until);
         until = g_get_monotonic_time() + gathering) {
        bool follows_pause = g_get_monotonic_time() > until + GATHERING_TIME;
        gathering = follows_pause ? FIRST_GATHERING : MIN(gathering * 2, GATHERING_TIME);
        write_batch(writer, &lazy, MAX_BATCH_BYTES * gathering / GATHERING_TIME);
        writer_yield_if_behind(writer);
    }
    if (lazy.store && writer->indexer)
        store_empty_log(lazy.store);
    lazy_store_close(&lazy);
    return NULL;
}

Writer *writer_new(const Config *config, SyncMode mode)
{
    Writer *writer = g_new0(Writer, 1);
    g_mutex_init(&writer->lock);
    g_cond_init(&writer->has_work);
    g_cond_init(&writer->has_progressed);
    g_cond_init(&writer->has_text);
    writer->config = config_ref(config);
    writer->mode = mode;
    writer->thread = g_thread_new("write", write_news, writer);
    return writer;
}

void writer_reconfigure(Writer *writer, const Config *config)
{
    HOLD_LOCK(&writer->lock);
    G_GNUC_UNUSED g_autoptr(Config) former = writer->config;
    writer->config = config_ref(config);
}

void writer_free(Writer *writer)
{
    g_mutex_lock(&writer->lock);
    writer->is_stopping = true;
    g_cond_signal(&writer->has_work);
    g_mutex_unlock(&writer->lock);
    g_thread_join(writer->thread);
    g_mutex_lock(&writer->lock);
    writer->has_stopped = true;
    g_cond_signal(&writer->has_text);
    g_mutex_unlock(&writer->lock);
    if (writer->indexer)
        g_thread_join(writer->indexer);
    config_unref(writer->config);
    g_cond_clear(&writer->has_work);
    g_cond_clear(&writer->has_progressed);
    g_cond_clear(&writer->has_text);
    g_mutex_clear(&writer->lock);
    g_free(writer);
}

void writer_submit(Writer *writer, Write *write)
{
    HOLD_LOCK(&writer->lock);
    while (!write->is_urgent && writer->waiting_bytes > MAX_WAITING_BYTES)
        g_cond_wait(&writer->has_progressed, &writer->lock);
    (write->is_urgent ? g_queue_push_head : g_queue_push_tail)(&writer->queue, write);
    writer->waiting_bytes += write->size;
    if (write->receipt)
        write->receipt->pending++;
    writer->is_awaited |= write->is_urgent || is_behind(writer);
    if (writer->queue.length == 1 || writer->is_awaited)
        g_cond_signal(&writer->has_work);
}

bool writer_check(Writer *writer, Receipt *receipt, GError **error)
{
    HOLD_LOCK(&writer->lock);
    if (receipt->failure)
        g_propagate_error(error, g_error_copy(receipt->failure));
    return !receipt->failure;
}

bool writer_wait(Writer *writer, Receipt *receipt, GError **error)
{
    g_mutex_lock(&writer->lock);
    if (receipt->pending && writer->queue.length) {
        writer->is_awaited = true;
        g_cond_signal(&writer->has_work);
    }
    while (receipt->pending)
        g_cond_wait(&writer->has_progressed, &writer->lock);
    g_mutex_unlock(&writer->lock);
    return writer_check(writer, receipt, error);
}
