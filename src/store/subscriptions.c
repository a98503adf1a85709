/* The user's subscriptions. */
#include <string.h>

#include "store/internal.h"
#include "tidings/error.h"
#include "tidings/i18n.h"
#include "tidings/names.h"

void subscription_free(Subscription *subscription)
{
    if (!subscription)
        return;
    g_free(subscription->server);
    g_free(subscription->pattern);
    g_free(subscription);
}

static int compare_positions(const void *a, const void *b)
{
    const Subscription *left = *(Subscription *const *)a;
    const Subscription *right = *(Subscription *const *)b;
    if (left->position != right->position)
        return left->position < right->position ? -1 : 1;
    return strcmp(left->pattern, right->pattern);
}

/* Every launch reads them all, and SQLite's sorter would double the time. */
static GPtrArray *load_all(Store *store)
{
    GPtrArray *all = g_ptr_array_new_with_free_func((GDestroyNotify)subscription_free);
    g_auto(Rows) rows =
        db_query(&store->user, "SELECT server, pattern, since, position FROM subscription");
    while (db_next(&rows)) {
        Subscription subscription = {g_strdup(db_text(&rows, 0)), g_strdup(db_text(&rows, 1)),
                                     db_int(&rows, 2), db_int(&rows, 3)};
        g_ptr_array_add(all, g_memdup2(&subscription, sizeof subscription));
    }
    g_ptr_array_sort(all, compare_positions);
    return all;
}

GPtrArray *store_subscriptions(Store *store, GError **error)
{
    return store_checked_pointers(store, load_all(store), error);
}

static void add(Store *store, const Subscription *subscription, int64_t end)
{
    db_run(&store->user,
           "INSERT INTO subscription VALUES (?1, ?2, ?3, coalesce(?4, ?5)) ON CONFLICT DO UPDATE "
           "SET since = iif(?3 = ?6, since, ?3), position = coalesce(?4, position)",
           DB_TEXT(subscription->server), DB_TEXT(subscription->pattern),
           DB_INT(subscription->since), DB_ID(subscription->position), DB_INT(end),
           DB_INT(SINCE_NEWEST));
}

bool store_subscribe(Store *store, const Subscription *subscriptions, gsize count, GError **error)
{
    for (gsize i = 0; i < count; i++)
        if (!wildmat_check(subscriptions[i].pattern, error))
            return false;
    db_begin(&store->user);
    int64_t end = db_get_int(&store->user, "SELECT max(position) FROM subscription");
    for (gsize i = 0; i < count; i++)
        add(store, &subscriptions[i], ++end);
    return store_commit_user_durably(store, error);
}

static bool loses_a_group(Store *store, const char *pattern, const char *excluded)
{
    if (wildmat_is_literal(excluded))
        return wildmat_match(pattern, excluded);
    if (wildmat_is_literal(pattern))
        return wildmat_match(excluded, pattern);
    /* Taken for a name, "comp.lang.*" is within "comp.*" even if no group is known yet. */
    return wildmat_match(pattern, excluded) ||
           db_get_int(&store->news,
                      "SELECT 1 FROM newsgroup WHERE wildmat(?, name) AND wildmat(?, name)",
                      DB_TEXT(pattern), DB_TEXT(excluded));
}

static bool exclude(Store *store, const Subscription *old, const char *excluded)
{
    if (!loses_a_group(store, old->pattern, excluded))
        return false;
    db_run(&store->user, "DELETE FROM subscription WHERE server = ? AND pattern = ?",
           DB_TEXT(old->server), DB_TEXT(old->pattern));
    if (!wildmat_is_literal(old->pattern)) {
        g_autoptr(GString) exclusions = g_string_new(excluded);
        g_string_replace(exclusions, ",", ",!", 0);
        g_autofree char *pattern = g_strconcat(old->pattern, ",!", exclusions->str, NULL);
        add(store, &(Subscription){old->server, pattern, old->since, old->position}, 0);
    }
    return true;
}

static bool exclude_from_all(Store *store, const char *server, const char *excluded)
{
    bool changed = false;
    g_autoptr(GPtrArray) all = load_all(store);
    for (guint i = 0; i < all->len; i++) {
        const Subscription *each = all->pdata[i];
        if (!server || g_str_equal(server, each->server))
            changed |= exclude(store, each, excluded);
    }
    return changed;
}

bool store_unsubscribe(Store *store, const char *server, const char *pattern, GError **error)
{
    if (pattern && !wildmat_check(pattern, error))
        return false;
    db_begin(&store->user);
    bool changed = db_run(&store->user,
                          "DELETE FROM subscription WHERE server = coalesce(?, server) "
                          "AND pattern = coalesce(?, pattern)",
                          DB_TEXT(server), DB_TEXT(pattern));
    /* One group must go even if a wider pattern has it too. An exclusion cannot be excluded. */
    if (pattern && (!changed || wildmat_is_literal(pattern)) && !strchr(pattern, '!'))
        changed |= exclude_from_all(store, server, pattern);
    if (!store_commit_user_durably(store, error))
        return false;
    return changed || !pattern ||
           fail(error, ERROR_NOT_FOUND, _("no subscription has '%s'; 'tidings status' lists them"),
                pattern);
}

bool store_restore_subscriptions(Store *store, const GPtrArray *subscriptions, GError **error)
{
    db_begin(&store->user);
    db_run(&store->user, "DELETE FROM subscription");
    for (guint i = 0; i < subscriptions->len; i++)
        add(store, subscriptions->pdata[i], i + 1);
    return store_commit_user_durably(store, error);
}
