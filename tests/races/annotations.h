/* `scripts/test races` puts this before every source file.
 *
 * ThreadSanitizer sees only code that was compiled for it, which the system's GLib and SQLite were
 * not. So each of our calls tells it what the library is about to do: which lock it takes, what it
 * hands to another thread, and which container it reads or changes. */
#pragma once

#include <glib.h>
#include <sanitizer/tsan_interface.h>
#include <sqlite3.h>
#include <stdlib.h>

void __tsan_read_range(void *address, long size);
void __tsan_write_range(void *address, long size);

/* Locks */

static inline void seen_lock(GMutex *mutex)
{
    __tsan_mutex_pre_lock(mutex, 0);
    g_mutex_lock(mutex);
    __tsan_mutex_post_lock(mutex, 0, 0);
}

static inline void seen_unlock(GMutex *mutex)
{
    __tsan_mutex_pre_unlock(mutex, 0);
    g_mutex_unlock(mutex);
    __tsan_mutex_post_unlock(mutex, 0);
}

static inline gboolean seen_wait_until(GCond *condition, GMutex *mutex, gint64 deadline)
{
    __tsan_mutex_pre_unlock(mutex, 0);
    __tsan_mutex_post_unlock(mutex, 0);
    gboolean was_signalled = g_cond_wait_until(condition, mutex, deadline);
    __tsan_mutex_pre_lock(mutex, 0);
    __tsan_mutex_post_lock(mutex, 0, 0);
    return was_signalled;
}

static inline GMutexLocker *seen_locker_new(GMutex *mutex)
{
    seen_lock(mutex);
    return mutex;
}

static inline void seen_locker_free(GMutexLocker **locker)
{
    if (*locker)
        seen_unlock(*locker);
}

#define g_mutex_lock seen_lock
#define g_mutex_unlock seen_unlock
#define g_cond_wait_until seen_wait_until
#define g_cond_wait(condition, mutex) seen_wait_until(condition, mutex, G_MAXINT64)
#define g_mutex_locker_new seen_locker_new
#define glib_autoptr_cleanup_GMutexLocker seen_locker_free

/* Handing over */

static inline void *given(void *item)
{
    __tsan_release(item);
    return item;
}

static inline void *taken(void *item)
{
    if (item)
        __tsan_acquire(item);
    return item;
}

typedef struct {
    GFunc function;
    void *data;
} SeenPool;

static inline void seen_pool_work(void *item, void *data)
{
    SeenPool *pool = taken(data);
    pool->function(taken(item), pool->data);
    given(pool);
}

static inline GThreadPool *seen_pool_new(GFunc function, void *data, int threads,
                                         gboolean is_exclusive, GError **error)
{
    SeenPool *pool = g_memdup2(&(SeenPool){function, data}, sizeof *pool);
    return g_thread_pool_new(seen_pool_work, given(pool), threads, is_exclusive, error);
}

static inline void seen_pool_free(GThreadPool *threads, gboolean at_once, gboolean waits)
{
    SeenPool *pool = threads->user_data;
    g_thread_pool_free(threads, at_once, waits);
    g_free(taken(pool));
}

static _Thread_local GDestroyNotify seen_clear;

/* Whoever lets go last comes after all the others. */
static inline void seen_box_clear(void *box)
{
    seen_clear(taken(box));
}

static inline void seen_box_release(void *box, GDestroyNotify clear)
{
    seen_clear = clear;
    g_atomic_rc_box_release_full(given(box), seen_box_clear);
}

#define g_thread_pool_new seen_pool_new
#define g_thread_pool_free seen_pool_free
#define g_thread_pool_push(pool, item, error) g_thread_pool_push(pool, given(item), error)
#define g_async_queue_push(queue, item) g_async_queue_push(queue, given(item))
#define g_async_queue_pop(queue) taken(g_async_queue_pop(queue))
#define g_async_queue_try_pop(queue) taken(g_async_queue_try_pop(queue))
#define g_atomic_rc_box_release_full seen_box_release
#undef g_once_init_leave
#define g_once_init_leave(flag, value) (given(flag), g_once_init_leave(flag, (gsize)(value)))

/* Containers and database connections. Of one that is opaque, the first bytes stand for all. */

static inline void *being_read(const void *object)
{
    __tsan_read_range((void *)object, 2 * sizeof(void *));
    return (void *)object;
}

static inline void *being_changed(void *object)
{
    __tsan_write_range(object, 2 * sizeof(void *));
    return object;
}

#define g_hash_table_contains(table, key) g_hash_table_contains(being_read(table), key)
#define g_hash_table_iter_init(each, table) g_hash_table_iter_init(each, being_read(table))
#define g_hash_table_lookup(table, key) g_hash_table_lookup(being_read(table), key)
#define g_hash_table_size(table) g_hash_table_size(being_read(table))
#define g_hash_table_add(table, ...) g_hash_table_add(being_changed(table), __VA_ARGS__)
#define g_hash_table_insert(table, ...) g_hash_table_insert(being_changed(table), __VA_ARGS__)
#define g_hash_table_remove(table, ...) g_hash_table_remove(being_changed(table), __VA_ARGS__)
#define g_hash_table_iter_remove(each)                                                             \
    (being_changed(g_hash_table_iter_get_hash_table(each)), g_hash_table_iter_remove(each))
#define g_queue_push_head(queue, item) g_queue_push_head(being_changed(queue), item)
#define g_queue_push_tail(queue, item) g_queue_push_tail(being_changed(queue), item)
#define g_queue_pop_head(queue) g_queue_pop_head(being_changed(queue))
#define g_queue_remove(queue, item) g_queue_remove(being_changed(queue), item)
#define g_ptr_array_add(array, ...) g_ptr_array_add(being_changed(array), __VA_ARGS__)
#define g_array_append_vals(array, ...) g_array_append_vals(being_changed(array), __VA_ARGS__)

static inline int seen_step(sqlite3_stmt *statement)
{
    if (statement)
        being_changed(sqlite3_db_handle(statement));
    return sqlite3_step(statement);
}

#define sqlite3_step seen_step

/* A call from GLib would not be watched; see libraries.txt. */
static inline void seen_free(void *memory)
{
    free(memory);
}

#define g_free seen_free
