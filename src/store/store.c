/* Opening and closing the store, and its chores. */
#include <errno.h>

#include <glib/gstdio.h>

#include "store/internal.h"
#include "store/match.h"
#include "tidings/error.h"
#include "tidings/i18n.h"

#include "store/news.sql.h"
#include "store/user.sql.h"

static GHashTable *copy_addresses(GHashTable *addresses)
{
    GHashTable *copy = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
    if (!addresses)
        return copy;
    GHashTableIter each;
    g_hash_table_iter_init(&each, addresses);
    for (void *name, *address; g_hash_table_iter_next(&each, &name, &address);)
        g_hash_table_insert(copy, g_strdup(name), g_strdup(address));
    return copy;
}

static bool open_file(Store *store, Db *db, const char *name, const char *schema, GError **error)
{
    g_autofree char *path = g_build_filename(store->folder, name, NULL);
    db_open(db, path);
    db_use_format(db, (const char *const[]){schema, NULL});
    return db_check(db, error);
}

Store *store_open(const StoreSetup *setup, GError **error)
{
    if (g_mkdir_with_parents(setup->folder, 0700) != 0) {
        fail(error, ERROR_STORE, _("cannot create %s: %s"), setup->folder, g_strerror(errno));
        return NULL;
    }
    g_autoptr(Store) store = g_new0(Store, 1);
    store->folder = g_strdup(setup->folder);
    store->rules_path = g_strdup(setup->rules_path);
    store->addresses = copy_addresses(setup->addresses);
    store->recent_marks = g_hash_table_new(NULL, NULL);
    store->user.is_precious = true;
    if (!open_file(store, &store->user, "user.db", user_sql, error) ||
        !open_file(store, &store->news, "news.db", news_sql, error))
        return NULL;
    store->matcher = matcher_new(store);
    return store_check(store, error) ? g_steal_pointer(&store) : NULL;
}

void store_close(Store *store)
{
    if (!store)
        return;
    if (store->last_own_mark > store->synced_mark)
        db_sync(&store->user, NULL);
    batch_free(store->batch);
    g_free(store->id_filter.words);
    scorer_free(store->scorer);
    sqlite3_finalize(store->thread_loader);
    db_close(&store->news);
    db_close(&store->index);
    db_close(&store->user);
    matcher_free(store->matcher);
    g_hash_table_unref(store->recent_marks);
    g_hash_table_unref(store->addresses);
    g_free(store->rules_path);
    g_free(store->folder);
    g_free(store);
}

bool store_check(Store *store, GError **error)
{
    /* Inside a batch the failure must stay, so that the commit keeps nothing. */
    if (store->batch) {
        const GError *failure = store->user.failure ? store->user.failure : store->news.failure;
        if (failure)
            g_propagate_error(error, g_error_copy(failure));
        return !failure;
    }
    bool ok = db_check(&store->user, error);
    ok = db_check(&store->index, ok ? error : NULL) && ok;
    return db_check(&store->news, ok ? error : NULL) && ok;
}

GArray *store_checked_array(Store *store, GArray *array, GError **error)
{
    if (!store_check(store, error))
        g_clear_pointer(&array, g_array_unref);
    return array;
}

GPtrArray *store_checked_pointers(Store *store, GPtrArray *array, GError **error)
{
    if (!store_check(store, error))
        g_clear_pointer(&array, g_ptr_array_unref);
    return array;
}

bool store_commit_user(Store *store, GError **error)
{
    if (store_check(store, error))
        return db_commit(&store->user, error);
    db_abandon(&store->user);
    return false;
}

bool store_commit_user_durably(Store *store, GError **error)
{
    return store_commit_user(store, error) && db_sync(&store->user, error);
}

int64_t store_version(Store *store)
{
    return db_get_int(&store->news, "SELECT version FROM main.state") +
           db_get_int(&store->user, "SELECT version FROM state");
}

void store_sync_ahead(Store *store)
{
    db_sync(&store->news, NULL);
}

void store_empty_log(Store *store)
{
    db_empty_log(&store->news);
}

void store_hold(Store *store)
{
    if (store->holds++ > 0)
        return;
    store->holder = db_query(&store->news, "SELECT 1 FROM main.state");
    db_next(&store->holder);
}

void store_release(Store *store)
{
    if (--store->holds == 0)
        db_end_rows(&store->holder);
}

void store_interrupt(Store *store)
{
    sqlite3_interrupt(store->news.handle);
}

static bool marks_do_chore(Store *store, bool *more, GError **error)
{
    /* A key press leaves this wait for the disk to the chore. */
    int64_t last = journal_end(store);
    if (last > store->synced_mark && (store->synced_mark || store->last_own_mark)) {
        if (!db_sync(&store->user, error))
            return false;
        db_trim_log(&store->user);
    }
    store->synced_mark = MAX(last, store->last_own_mark);

    if (journal_backlog(store) > 0) {
        *more = true;
        if (!store_begin(store, error))
            return false;
        while (!store_turn_is_over(store) && journal_fold(store))
            continue;
        return store_commit(store, COMMIT_ORDERED, error);
    }
    return store_check(store, error);
}

bool store_do_chore(Store *store, Chores chores, bool *more, GError **error)
{
    *more = false;
    if ((chores & CHORE_MARKS) && !marks_do_chore(store, more, error))
        return false;
    if ((chores & CHORE_SCORES) && !*more && !recoding_do_chore(store, more, error))
        return false;

    /* A mistake in the rules must not hold up the index. */
    g_autoptr(GError) rules_error = NULL;
    if ((chores & CHORE_SCORES) && !*more) {
        scores_do_chore(store, more, &rules_error);
        if (scores_need_index(store))
            chores |= CHORE_INDEX;
    }
    if ((chores & CHORE_INDEX) && !*more && !index_do_chore(store, more, error))
        return false;
    if (!rules_error || (*more && error_is(rules_error, ERROR_INPUT)))
        return store_check(store, error);
    g_propagate_error(error, g_steal_pointer(&rules_error));
    return false;
}

bool store_finish_chores(Store *store, Chores chores, GError **error)
{
    for (bool more = true; more;)
        if (!store_do_chore(store, chores, &more, error))
            return false;
    return true;
}

char *store_recall(Store *store, const char *key)
{
    return db_get_text(&store->user, "SELECT value FROM memo WHERE key = ?", DB_TEXT(key));
}

bool store_remember(Store *store, const char *key, const char *value, GError **error)
{
    db_begin(&store->user);
    if (value)
        db_run(&store->user, "REPLACE INTO memo VALUES (?, ?)", DB_TEXT(key), DB_TEXT(value));
    else
        db_run(&store->user, "DELETE FROM memo WHERE key = ?", DB_TEXT(key));
    return db_commit(&store->user, error);
}
