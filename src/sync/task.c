/* What a running task keeps, and how it writes. */
#include "sync/engine.h"

GHashTable *task_memory(Task *task, bool has_string_keys)
{
    if (!task->memory && has_string_keys)
        task->memory = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    else if (!task->memory)
        task->memory = g_hash_table_new(NULL, NULL);
    return task->memory;
}

void task_write(Task *task, Write *write)
{
    /* The lanes above serve a user who is waiting. */
    if (task->kind->lane >= LANE_FETCH)
        writer_yield_if_behind(task->job->sync->writer);
    write->receipt = &task->receipt;
    writer_submit(task->job->sync->writer, write);
}

bool task_flush(Task *task, GError **error)
{
    if (!writer_wait(task->job->sync->writer, &task->receipt, error))
        return false;
    if (!task->server_id)
        task->server_id = store_find_server(task->store, task->server->address);
    return true;
}

bool task_check(Task *task, GError **error)
{
    if (g_cancellable_is_cancelled(task->cancellable))
        return fail(error, ERROR_CANCELLED, _("cancelled"));
    return writer_check(task->job->sync->writer, &task->receipt, error);
}
