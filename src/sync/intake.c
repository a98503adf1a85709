#include "sync/intake.h"

#include <string.h>

enum { ROW_OVERHEAD = 256, REFERENCE_SIZE = 64 };

/* Rows for a step of the index. Steps shrink towards the end, as the last one is waited for. */
enum { LONGEST_INDEX_STEP = 15000, SHORTEST_INDEX_STEP = 3000 };

struct Intake {
    Task *task;
    int64_t done, total;
    int64_t unindexed_rows;
    bool is_used;

    /* The writer's, until it has finished. */
    GHashTable *counts; /* Group name -> number of arrivals. */
    GPtrArray *ids;     /* Or NULL. */
};

typedef struct {
    Write write;
    Intake *intake;
    char *group;
    GPtrArray *rows;
    GPtrArray *arrivals; /* Those of the rows that were new. */
    GBytes *coverage;
    char *refusal;
    bool forgets_numbers;
    int64_t done, total;
} Delivery;

Intake *intake_new(Task *task, bool keeps_ids)
{
    Intake *intake = g_new(Intake, 1);
    *intake = (Intake){
        .task = task,
        .counts = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL),
        .ids = keeps_ids ? g_ptr_array_new_with_free_func(g_free) : NULL,
    };
    return intake;
}

static void arrival_clear(void *arrival)
{
    g_free(((Arrival *)arrival)->group);
}

static int compare_arrivals(const void *a, const void *b)
{
    return strcmp(((const Arrival *)a)->group, ((const Arrival *)b)->group);
}

static void report_arrivals(Intake *intake)
{
    GArray *arrivals = g_array_new(FALSE, FALSE, sizeof(Arrival));
    g_array_set_clear_func(arrivals, arrival_clear);
    int64_t listed = 0;
    GHashTableIter each;
    g_hash_table_iter_init(&each, intake->counts);
    for (void *group, *count; g_hash_table_iter_next(&each, &group, &count);) {
        Arrival arrival = {g_strdup(group), GPOINTER_TO_UINT(count)};
        g_array_append_val(arrivals, arrival);
        listed += arrival.count;
    }
    g_array_sort(arrivals, compare_arrivals);
    const Task *task = intake->task;
    job_count(task->job, (SyncTotals){.listed = listed});
    job_post(task->job, task->server->name,
             (SyncEvent){.kind = SYNC_ARRIVALS,
                         .arrivals = arrivals,
                         .message_ids = g_steal_pointer(&intake->ids)});
}

void intake_free(Intake *intake)
{
    task_flush(intake->task, NULL);
    if (g_hash_table_size(intake->counts))
        report_arrivals(intake);
    g_hash_table_unref(intake->counts);
    g_clear_pointer(&intake->ids, g_ptr_array_unref);
    g_free(intake);
}

void intake_expect(Intake *intake, int64_t done, int64_t left)
{
    intake->done = done;
    intake->total = done + left;
}

bool intake_is_used(const Intake *intake)
{
    return intake->is_used;
}

static void apply(Write *write, Store *store)
{
    Delivery *delivery = (Delivery *)write;
    ServerId server = store_server(store, delivery->intake->task->server->address);
    if (delivery->forgets_numbers)
        store_forget_numbers(store, store_source(store, server, delivery->group));
    for (guint i = 0; delivery->rows && i < delivery->rows->len; i++) {
        Overview *row = delivery->rows->pdata[i];
        if (store_add_sighting(store, server, delivery->group, row, NULL) == SIGHTING_NEW)
            g_ptr_array_add(delivery->arrivals, row);
    }
    if (delivery->coverage)
        store_save_coverage(store, server, delivery->group, delivery->coverage, delivery->refusal);
}

static void count_arrivals(Intake *intake, const char *group, guint count)
{
    count += GPOINTER_TO_UINT(g_hash_table_lookup(intake->counts, group));
    g_hash_table_insert(intake->counts, g_strdup(group), GUINT_TO_POINTER(count));
}

static void note_commit(const Delivery *delivery)
{
    Intake *intake = delivery->intake;
    for (guint i = 0; i < delivery->arrivals->len; i++) {
        const Overview *row = delivery->arrivals->pdata[i];
        if (intake->ids)
            g_ptr_array_add(intake->ids, g_strdup(row->id));
        if (!delivery->group && row->filing_count)
            count_arrivals(intake, row->filings[0].group, 1);
    }
    if (delivery->group && delivery->arrivals->len)
        count_arrivals(intake, delivery->group, delivery->arrivals->len);
    job_post(intake->task->job, intake->task->server->name,
             (SyncEvent){.kind = SYNC_PROGRESS,
                         .task = TASK_LISTING,
                         .done = delivery->done,
                         .total = delivery->total});
}

static void finish(Write *write, const GError *failure)
{
    Delivery *delivery = (Delivery *)write;
    if (!failure)
        note_commit(delivery);
    g_free(delivery->group);
    g_ptr_array_unref(delivery->arrivals);
    g_clear_pointer(&delivery->rows, g_ptr_array_unref);
    g_bytes_unref(delivery->coverage);
    g_free(delivery->refusal);
    g_free(delivery);
}

static void deliver(Intake *intake, const char *group, Delivery delivery)
{
    delivery.write.apply = apply;
    delivery.write.finish = finish;
    delivery.intake = intake;
    delivery.group = g_strdup(group);
    delivery.arrivals = g_ptr_array_new();
    delivery.done = intake->done;
    delivery.total = intake->total;
    intake->is_used = true;
    task_write(intake->task, g_memdup2(&delivery, sizeof delivery));
}

static gsize row_size(const Overview *row)
{
    return ROW_OVERHEAD + strlen(row->subject) + strlen(row->author) +
           (row->extra ? strlen(row->extra) : 0) +
           (gsize)(row->reference_count + row->filing_count) * REFERENCE_SIZE;
}

void intake_add_rows(Intake *intake, const char *group, GPtrArray *rows)
{
    if (!rows->len) {
        g_ptr_array_unref(rows);
        return;
    }
    Delivery delivery = {.rows = rows};
    for (guint i = 0; i < rows->len; i++)
        delivery.write.size += row_size(rows->pdata[i]);
    intake->unindexed_rows += rows->len;
    int64_t step = CLAMP(intake->total - intake->done, SHORTEST_INDEX_STEP, LONGEST_INDEX_STEP);
    /* A command ends with the index complete; the reader sees to it when it is idle. */
    if (intake->unindexed_rows >= step && intake->task->job->sync->mode == SYNC_BRIEF) {
        delivery.write.starts_index = true;
        intake->unindexed_rows = 0;
    }
    deliver(intake, group, delivery);
}

void intake_save_coverage(Intake *intake, GroupState *group)
{
    g_autoptr(GBytes) packed = coverage_pack(group->coverage);
    const char *refusal = group->coverage->refusal;
    if (group->saved && g_bytes_equal(packed, group->saved) &&
        g_strcmp0(refusal, group->saved_refusal) == 0)
        return;
    g_bytes_unref(group->saved);
    group->saved = g_bytes_ref(packed);
    g_free(group->saved_refusal);
    group->saved_refusal = g_strdup(refusal);
    deliver(intake, group->name,
            (Delivery){.write.size = g_bytes_get_size(packed),
                       .coverage = g_bytes_ref(packed),
                       .refusal = g_strdup(refusal)});
}

void intake_forget_numbers(Intake *intake, const char *group)
{
    deliver(intake, group, (Delivery){.forgets_numbers = true});
}
