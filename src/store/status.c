/* Checkpoints and coverage, as the user is shown them. */
#include <string.h>

#include "store/internal.h"
#include "tidings/names.h"
#include "tidings/observation.h"

const char *sync_method_name(SyncMethod method)
{
    return method == METHOD_NEWNEWS ? "newnews" : "numbers";
}

void subscription_status_free(SubscriptionStatus *status)
{
    if (status)
        g_free(status->error);
    g_free(status);
}

/* The names that a pattern can match lie between two texts. */
typedef struct {
    char *first, *last;
} NameSpan;

static void name_span_clear(NameSpan *span)
{
    g_free(span->first);
    g_free(span->last);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(NameSpan, name_span_clear)

static NameSpan name_span(const char *pattern)
{
    gsize length = strcspn(pattern, "*?,");
    for (const char *part = strchr(pattern, ','); part; part = strchr(part + 1, ',')) {
        gsize shared = 0;
        while (shared < length && part[1 + shared] == pattern[shared])
            shared++;
        if (part[1] != '!')
            length = shared;
    }
    char *prefix = g_strndup(pattern, length);
    /* No UTF-8 text has the byte FF. */
    return (NameSpan){prefix, g_strconcat(prefix, pattern[length] ? "\xff" : "", NULL)};
}

static void add_groups(Store *store, ServerId server, const char *pattern,
                       SubscriptionStatus *status)
{
    g_auto(NameSpan) span = name_span(pattern);
    g_auto(Rows) rows = db_query(&store->news,
                                 "SELECT name, holes, missed, older, estimated, "
                                 "refusal FROM coverage WHERE server = ? AND name BETWEEN ? AND ?",
                                 DB_INT(server), DB_TEXT(span.first), DB_TEXT(span.last));
    while (db_next(&rows)) {
        if (!wildmat_match(pattern, db_text(&rows, 0)))
            continue;
        status->holes += db_int(&rows, 1);
        status->missed += db_int(&rows, 2);
        status->older += db_int(&rows, 3);
        status->estimated |= db_int(&rows, 4) != 0;
        status->refused += !db_is_null(&rows, 5);
        status->groups++;
    }
}

#define UNFINISHED                                                                                 \
    "SELECT 1 FROM coverage INDEXED BY coverage_unfinished WHERE server = ? AND outstanding AND "  \
    "refusal IS NULL"

static bool has_unfinished_group(Store *store, ServerId server, const char *pattern)
{
    g_auto(NameSpan) span = name_span(pattern);
    return db_get_int(&store->news, UNFINISHED " AND name BETWEEN ? AND ? AND wildmat(?, name)",
                      DB_INT(server), DB_TEXT(span.first), DB_TEXT(span.last), DB_TEXT(pattern));
}

/* Moves on to the pattern's row; false if it has none. */
static bool seek_checkpoint(Rows *checkpoints, const char *pattern)
{
    int order = -1;
    while (order < 0 && db_next(checkpoints))
        order = strcmp(db_text(checkpoints, 0), pattern);
    return order == 0;
}

/* There may be thousands, so the two tables are read side by side. INT64_MAX if there is none. */
static int64_t earliest_on_server(Store *store, const char *name, const char *group)
{
    ServerId server = store_named_server(store, name);
    bool has_unfinished = db_get_int(&store->news, UNFINISHED, DB_INT(server));
    g_auto(Rows) patterns =
        db_query(&store->user, "SELECT pattern FROM subscription WHERE server = ? ORDER BY 1",
                 DB_TEXT(name));
    g_auto(Rows) checkpoints = db_query(
        &store->news, "SELECT pattern, complete_to FROM checkpoint WHERE server = ? ORDER BY 1",
        DB_INT(server));
    int64_t earliest = INT64_MAX;
    while (db_next(&patterns)) {
        const char *pattern = db_text(&patterns, 0);
        if (group && !wildmat_match(pattern, group))
            continue;
        if (!seek_checkpoint(&checkpoints, pattern) ||
            (has_unfinished && has_unfinished_group(store, server, pattern)))
            return 0;
        earliest = MIN(earliest, db_int(&checkpoints, 1));
    }
    return earliest;
}

int64_t store_complete_to(Store *store, const char *group, bool *subscribed)
{
    int64_t earliest = INT64_MAX;
    store_hold(store);
    Rows servers = db_query(&store->user, "SELECT DISTINCT server FROM subscription");
    while (earliest > 0 && db_next(&servers)) {
        int64_t time = earliest_on_server(store, db_text(&servers, 0), group);
        earliest = MIN(earliest, time);
    }
    db_end_rows(&servers);
    store_release(store);
    if (subscribed)
        *subscribed = earliest != INT64_MAX;
    return store_check(store, NULL) && earliest != INT64_MAX ? earliest : 0;
}

SubscriptionStatus *store_subscription_status(Store *store, const Subscription *subscription,
                                              GError **error)
{
    ServerId server = store_named_server(store, subscription->server);
    Checkpoint checkpoint;
    bool loaded = store_load_checkpoint(store, server, subscription->pattern, &checkpoint, error);
    g_autoptr(SubscriptionStatus) status = g_new(SubscriptionStatus, 1);
    *status = (SubscriptionStatus){
        .method = checkpoint.method,
        .checkpoint = checkpoint.time,
        .observed_from = checkpoint.observed_from,
        .complete_to =
            has_unfinished_group(store, server, subscription->pattern) ? 0 : checkpoint.complete_to,
        .attempted_at = checkpoint.attempted_at,
        .error = checkpoint.error,
        .duplicates = checkpoint.duplicates,
        .malformed = checkpoint.malformed,
        .only_newnews = checkpoint.only_newnews,
        .only_numbers = checkpoint.only_numbers,
    };
    if (!loaded)
        return NULL;
    add_groups(store, server, subscription->pattern, status);
    return db_check(&store->news, error) ? g_steal_pointer(&status) : NULL;
}

/* Returns the sources, and adds up their counts. */
static GArray *add_sources(Store *store, ServerId server, const char *pattern,
                           SubscriptionStatus *status)
{
    GArray *sources = g_array_new(FALSE, FALSE, sizeof(SourceId));
    g_auto(NameSpan) span = name_span(pattern);
    g_auto(Rows) rows =
        db_query(&store->news,
                 "SELECT name, source.id, sighted, held FROM newsgroup CROSS JOIN source "
                 "ON newsgroup = newsgroup.id WHERE name BETWEEN ? AND ? AND server = ?",
                 DB_TEXT(span.first), DB_TEXT(span.last), DB_ID(server));
    while (db_next(&rows)) {
        if (!wildmat_match(pattern, db_text(&rows, 0)))
            continue;
        g_array_append_vals(sources, &(SourceId){db_int(&rows, 1)}, 1);
        status->listed += db_int(&rows, 2);
        status->fetched += db_int(&rows, 3);
    }
    return sources;
}

static void take_out_repeats(Store *store, const GArray *sources, SubscriptionStatus *status)
{
    g_autofree char *json = db_json_array((const SourceId *)sources->data, sources->len);
    g_auto(Rows) rows =
        db_query(&store->news,
                 "SELECT count(*) - 1, sighted, held FROM crosspost CROSS JOIN json_each(sources) "
                 "WHERE +value IN (SELECT value FROM json_each(?)) GROUP BY sources",
                 DB_TEXT(json));
    while (db_next(&rows)) {
        status->listed -= db_int(&rows, 0) * db_int(&rows, 1);
        status->fetched -= db_int(&rows, 0) * db_int(&rows, 2);
    }
}

bool store_count_subscription(Store *store, const Subscription *subscription,
                              SubscriptionStatus *status, GError **error)
{
    status->listed = status->fetched = 0;
    store_hold(store);
    g_autoptr(GArray) sources = add_sources(store, store_named_server(store, subscription->server),
                                            subscription->pattern, status);
    if (sources->len > 1)
        take_out_repeats(store, sources, status);
    store_release(store);
    return db_check(&store->news, error);
}

static void group_coverage_free(void *data)
{
    GroupCoverage *group = data;
    g_free(group->server);
    g_free(group->group);
    g_array_unref(group->outstanding);
    g_array_unref(group->holes);
    g_array_unref(group->missed);
    g_array_unref(group->losses);
    g_free(group->refusal);
    g_free(group);
}

static void add_loss(GroupCoverage *group, const LostRange *lost)
{
    ranges_add(group->missed, lost->range.first, lost->range.last);
    Loss *last =
        group->losses->len ? &g_array_index(group->losses, Loss, group->losses->len - 1) : NULL;
    if (last && last->noticed_at == lost->loss.noticed_at)
        last->count += lost->loss.count;
    else
        g_array_append_val(group->losses, lost->loss);
}

static GroupCoverage *describe(const char *server, const char *name, const Coverage *coverage)
{
    GroupCoverage *group = g_new(GroupCoverage, 1);
    *group = (GroupCoverage){
        .server = g_strdup(server),
        .group = g_strdup(name),
        .low = coverage->bounds.low,
        .high = coverage->bounds.high,
        .floor = coverage_bottom(coverage),
        .older = coverage_count_older(coverage),
        .outstanding = coverage_outstanding(coverage),
        .holes = ranges_new(),
        .missed = ranges_new(),
        .losses = g_array_new(FALSE, FALSE, sizeof(Loss)),
        .renumbered_at = coverage->bounds.renumbered_at,
        .refusal = g_strdup(coverage->refusal),
    };
    for (guint i = 0; i < coverage->holes->len; i++) {
        Range hole = g_array_index(coverage->holes, Hole, i).range;
        ranges_add(group->holes, hole.first, hole.last);
    }
    for (guint i = 0; i < coverage->losses->len; i++)
        add_loss(group, &g_array_index(coverage->losses, LostRange, i));
    return group;
}

static bool describe_server(Store *store, const char *server, const char *pattern,
                            GPtrArray *groups, GError **error)
{
    g_autoptr(GHashTable) loaded =
        store_load_coverage(store, store_named_server(store, server),
                            wildmat_is_literal(pattern) ? pattern : NULL, error);
    if (!loaded)
        return false;
    GHashTableIter each;
    g_hash_table_iter_init(&each, loaded);
    for (void *name, *coverage; g_hash_table_iter_next(&each, &name, &coverage);)
        if (wildmat_match(pattern, name))
            g_ptr_array_add(groups, describe(server, name, coverage));
    return true;
}

static int compare_groups(const void *a, const void *b)
{
    const GroupCoverage *left = *(GroupCoverage *const *)a;
    const GroupCoverage *right = *(GroupCoverage *const *)b;
    int order = strcmp(left->group, right->group);
    return order ? order : strcmp(left->server, right->server);
}

GPtrArray *store_group_coverage(Store *store, const char *server, const char *pattern,
                                GError **error)
{
    g_autoptr(GPtrArray) groups = g_ptr_array_new_with_free_func(group_coverage_free);
    GHashTableIter each;
    g_hash_table_iter_init(&each, store->addresses);
    for (void *name; g_hash_table_iter_next(&each, &name, NULL);)
        if ((!server || g_str_equal(server, name)) &&
            !describe_server(store, name, pattern, groups, error))
            return NULL;
    g_ptr_array_sort(groups, compare_groups);
    return g_steal_pointer(&groups);
}
