/* The counts of groups and the summaries of threads. Changes add up in memory, and each row is
 * written once in a batch. */
#include <string.h>
#include <time.h>

#include "store/internal.h"

typedef struct {
    ArticleId thread;
    int64_t group;
    int64_t listed, shown, unread;
    int64_t latest, earliest, first;
} Summary;

#define ADD_TO_SUMMARY                                                                             \
    " ON CONFLICT DO UPDATE SET listed = listed + excluded.listed, "                               \
    "shown = shown + excluded.shown, unread = unread + excluded.unread, "                          \
    "latest = max(latest, excluded.latest), earliest = min(earliest, excluded.earliest), "         \
    "first = iif(excluded.earliest < earliest, excluded.first, first)"

static guint hash_summary(const void *data)
{
    const Summary *summary = data;
    return (guint)(summary->thread * 31 + summary->group);
}

static int compare_summaries(const void *a, const void *b)
{
    const Summary *left = a;
    const Summary *right = b;
    int64_t order =
        left->thread != right->thread ? left->thread - right->thread : left->group - right->group;
    return (order > 0) - (order < 0);
}

static gboolean summaries_equal(const void *a, const void *b)
{
    return compare_summaries(a, b) == 0;
}

GHashTable *tally_summaries_new(void)
{
    return g_hash_table_new_full(hash_summary, summaries_equal, g_free, NULL);
}

static Summary *summary_of(Store *store, const Group *group, const ArticleRow *row)
{
    Summary blank = {
        .thread = row->thread, .group = group->id, .latest = INT64_MIN, .earliest = INT64_MAX};
    Summary *summary = g_hash_table_lookup(store->batch->summaries, &blank);
    if (!summary) {
        summary = g_memdup2(&blank, sizeof blank);
        g_hash_table_add(store->batch->summaries, summary);
    }
    return summary;
}

/* Counts a listed article into a group, or with the sign -1 out of it. */
static void tally_add(Store *store, Group *group, const ArticleRow *row, int sign)
{
    if (!row->listing)
        return;
    int shown = row->flags & FLAG_HIDDEN ? 0 : sign;
    int unread = row->flags & FLAG_READ ? 0 : shown;

    GroupCounts *counts = &group->change;
    counts->listed += sign;
    counts->hidden += sign - shown;
    counts->unread += unread;
    counts->fresh += row->listing > group->left_at ? unread : 0;
    counts->marked += article_row_state(row) == STATE_MARKED ? shown : 0;
    counts->fetched += row->has_body ? sign : 0;

    Summary *summary = summary_of(store, group, row);
    summary->listed += sign;
    summary->shown += shown;
    summary->unread += unread;
    summary->latest = MAX(summary->latest, row->sort_date);
    if (row->sort_date < summary->earliest) {
        summary->earliest = row->sort_date;
        summary->first = row->listing;
    }
}

static void flush_arrivals(Store *store, Group *group)
{
    if (group->arrivals > 0)
        db_run(
            &store->news,
            "INSERT INTO arrival VALUES (?1, ?2, ?3) ON CONFLICT DO UPDATE SET count = count + ?3",
            DB_INT(group->id), DB_INT(group->arrival_day), DB_INT(group->arrivals));
    group->arrivals = 0;
}

void tally_arrival(Store *store, Group *group, const ArticleRow *row)
{
    enum { DAYS_KEPT = 366 };
    tally_add(store, group, row, +1);
    int64_t day = row->sort_date / DAY_SECONDS;
    if (day < time(NULL) / DAY_SECONDS - DAYS_KEPT)
        return;
    if (day != group->arrival_day)
        flush_arrivals(store, group);
    group->arrival_day = day;
    group->arrivals++;
}

void tally_change(Store *store, const ArticleRow *before, const ArticleRow *after)
{
    if (after->flags != before->flags || after->score != before->score)
        db_run(&store->news, "UPDATE article SET flags = ?, score = ? WHERE id = ?",
               DB_INT(after->flags), DB_INT(after->score), DB_INT(after->id));
    int listed = (after->listing != 0) - (before->listing != 0);
    int fetched = after->has_body - before->has_body;
    store->batch->listed += listed;
    store->batch->fetched += fetched;
    if (listed || fetched)
        filings_count(store, after->id, listed, fetched);

    /* Several servers may have it in one group. DISTINCT would cost a temporary table each time. */
    int64_t change = ++store->batch->changes;
    g_auto(Rows) groups = db_query(
        &store->news,
        "SELECT newsgroup FROM sighting CROSS JOIN source ON id = source WHERE article = ?",
        DB_INT(after->id));
    while (db_next(&groups)) {
        Group *group = batch_group(store, db_int(&groups, 0));
        if (group->last_change == change)
            continue;
        group->last_change = change;
        tally_add(store, group, before, -1);
        tally_add(store, group, after, +1);
    }
}

static void flush_summaries(Store *store)
{
    GList *changes = g_list_sort(g_hash_table_get_keys(store->batch->summaries), compare_summaries);
    for (const GList *each = changes; each; each = each->next) {
        const Summary *change = each->data;
        if (!change->listed && !change->shown && !change->unread)
            continue;
        db_run(&store->news, "INSERT INTO summary VALUES (?, ?, ?, ?, ?, ?, ?, ?)" ADD_TO_SUMMARY,
               DB_INT(change->thread), DB_INT(change->group), DB_INT(change->listed),
               DB_INT(change->shown), DB_INT(change->unread), DB_INT(change->latest),
               DB_INT(change->earliest), DB_INT(change->first));
        if (change->listed < 0)
            db_run(&store->news,
                   "DELETE FROM summary WHERE thread = ? AND newsgroup = ? AND listed = 0",
                   DB_INT(change->thread), DB_INT(change->group));
    }
    g_list_free(changes);
    g_hash_table_remove_all(store->batch->summaries);
}

void tally_merge_threads(Store *store, ArticleId from, ArticleId into)
{
    flush_summaries(store);
    db_run(&store->news,
           "INSERT INTO summary SELECT ?, newsgroup, listed, shown, unread, latest, earliest, "
           "first FROM summary WHERE thread = ?" ADD_TO_SUMMARY,
           DB_INT(into), DB_INT(from));
    db_run(&store->news, "DELETE FROM summary WHERE thread = ?", DB_INT(from));
}

void tally_flush(Store *store)
{
    flush_summaries(store);
    GHashTableIter each;
    g_hash_table_iter_init(&each, store->batch->groups);
    for (Group *group; g_hash_table_iter_next(&each, (void **)&group, NULL);) {
        flush_arrivals(store, group);
        GroupCounts change = group->change;
        group->change = (GroupCounts){0};
        if (memcmp(&change, &group->change, sizeof change) != 0)
            db_run(&store->news,
                   "UPDATE newsgroup SET listed = listed + ?, unread = unread + ?, "
                   "fresh = fresh + ?, marked = marked + ?, fetched = fetched + ?, "
                   "hidden = hidden + ? WHERE id = ?",
                   DB_INT(change.listed), DB_INT(change.unread), DB_INT(change.fresh),
                   DB_INT(change.marked), DB_INT(change.fetched), DB_INT(change.hidden),
                   DB_INT(group->id));
    }
}
