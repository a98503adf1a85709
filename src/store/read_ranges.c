#include "tidings/read_ranges.h"

#include "store/internal.h"

static Ranges *load(Store *store, const char *address, const char *group, bool only_bounded)
{
    g_autofree char *text = db_get_text(
        &store->user,
        "SELECT ranges FROM read_range WHERE address = ? AND newsgroup = ? AND bounded >= ?",
        DB_TEXT(address), DB_TEXT(group), DB_INT(only_bounded));
    return text ? ranges_parse(text, NULL) : NULL;
}

Ranges *store_read_ranges(Store *store, const char *address, const char *group)
{
    return load(store, address, group, false);
}

/* One row: the source's address and group. */
static Rows names_of(Store *store, SourceId source)
{
    return db_peek(&store->news,
                   "SELECT address, name FROM source JOIN server ON server.id = server "
                   "JOIN newsgroup ON newsgroup.id = newsgroup WHERE source.id = ?",
                   DB_INT(source));
}

bool read_ranges_cover(Store *store, Source *source, int64_t number)
{
    if (!source->read) {
        g_auto(Rows) names = names_of(store, source->id);
        if (db_next(&names))
            source->read = load(store, db_text(&names, 0), db_text(&names, 1), true);
        if (!source->read)
            source->read = ranges_new();
    }
    return ranges_contain(source->read, number);
}

/* A failure stays for the next check, and the batch reads the ranges anew. */
static void commit_beside(Store *store)
{
    g_autoptr(GError) error = NULL;
    if (!db_commit(&store->user, &error))
        store->user.failure = g_steal_pointer(&error);
    if (store->batch)
        g_hash_table_remove_all(store->batch->servers);
}

void read_ranges_forget(Store *store, SourceId source)
{
    g_auto(Rows) names = names_of(store, source);
    if (!db_next(&names))
        return;
    db_begin(&store->user);
    db_run(&store->user, "DELETE FROM read_range WHERE address = ? AND newsgroup = ?",
           DB_TEXT(db_text(&names, 0)), DB_TEXT(db_text(&names, 1)));
    commit_beside(store);
}

/* The last number that earlier syncs of the group listed, or `high` if this is the first. */
static int64_t last_synced(Store *store, const char *address, const char *group, int64_t high)
{
    if (!db_get_int(&store->news, "SELECT 1 FROM coverage WHERE name = ? AND server = ?",
                    DB_TEXT(group), DB_INT(store_find_server(store, address))))
        return high;
    return db_get_int(&store->news,
                      "SELECT min(?2, max(number)) FROM sighting WHERE source = ?1 "
                      "AND article IN (" SOURCE_ARTICLES ")",
                      DB_INT(store_find_source(store, address, group)), DB_INT(high));
}

bool store_bound_read_ranges(Store *store, const char *address, const char *group, int64_t high)
{
    g_autofree char *text = db_get_text(
        &store->user,
        "SELECT ranges FROM read_range WHERE address = ? AND newsgroup = ? AND NOT bounded",
        DB_TEXT(address), DB_TEXT(group));
    g_autoptr(Ranges) ranges = text ? ranges_parse(text, NULL) : NULL;
    if (!ranges)
        return false;
    int64_t count = ranges_count(ranges);
    /* Ranges that claim too much say nothing of what has come since. */
    if (ranges->len && ranges_at(ranges, ranges->len - 1).last > high)
        ranges_remove(ranges, last_synced(store, address, group, high) + 1, INT64_MAX);
    g_autofree char *bounded = ranges_format(ranges);
    db_begin(&store->user);
    db_run(&store->user,
           "UPDATE read_range SET ranges = ?, bounded = 1 WHERE address = ? AND newsgroup = ?",
           DB_TEXT(bounded), DB_TEXT(address), DB_TEXT(group));
    commit_beside(store);
    return ranges_count(ranges) < count;
}

static void mark_listed(Store *store, SourceId source, const Ranges *ranges)
{
    g_autoptr(GArray) read = g_array_new(FALSE, FALSE, sizeof(ArticleId));
    g_auto(Rows) rows =
        db_query(&store->news,
                 "SELECT article, number FROM sighting JOIN article ON id = article "
                 "WHERE source = ?1 AND number > 0 AND flags & " FLAG_SQL(
                     FLAG_READ_CHOSEN) " = 0 "
                                       "AND article IN (" SOURCE_ARTICLES ")",
                 DB_INT(source));
    while (db_next(&rows))
        if (ranges_contain(ranges, db_int(&rows, 1)))
            g_array_append_vals(read, &(ArticleId){db_int(&rows, 0)}, 1);
    journal_append(store, (const ArticleId *)read->data, read->len, MARK_READ, true, AT_UNKNOWN);
}

static Ranges *joined(const char *one, const char *other)
{
    g_autofree char *both = g_strconcat(one, ",", other, NULL);
    return ranges_parse(both, NULL);
}

/* What a sync has cut off as past the server's end must not come back with a second import. */
static Ranges *add_to_earlier(Store *store, const char *address, const char *group,
                              const Ranges *ranges)
{
    g_auto(Rows) old = db_query(
        &store->user, "SELECT ranges, imported FROM read_range WHERE address = ? AND newsgroup = ?",
        DB_TEXT(address), DB_TEXT(group));
    g_autoptr(Ranges) imported = db_next(&old) ? ranges_parse(db_text(&old, 1), NULL) : NULL;
    Ranges *added = ranges_new();
    for (guint i = 0; imported && i < ranges->len; i++) {
        g_autoptr(Ranges) gaps =
            ranges_gaps(imported, ranges_at(ranges, i).first, ranges_at(ranges, i).last);
        g_array_append_vals(added, gaps->data, gaps->len);
    }
    if (added->len == 0)
        return added;

    g_autofree char *text = ranges_format(added);
    g_autoptr(Ranges) in_force = joined(db_text(&old, 0), text);
    g_autoptr(Ranges) ever = joined(db_text(&old, 1), text);
    g_autofree char *in_force_text = ranges_format(in_force);
    g_autofree char *ever_text = ranges_format(ever);
    db_run(&store->user,
           "UPDATE read_range SET ranges = ?, imported = ?, bounded = 0 "
           "WHERE address = ? AND newsgroup = ?",
           DB_TEXT(in_force_text), DB_TEXT(ever_text), DB_TEXT(address), DB_TEXT(group));
    return added;
}

bool read_ranges_import(Store *store, const char *address, const char *group, const char *ranges,
                        int64_t position)
{
    bool is_first =
        db_run(&store->user,
               "INSERT OR IGNORE INTO read_range (address, newsgroup, ranges, imported, "
               "position) VALUES (?1, ?2, ?3, ?3, ?4)",
               DB_TEXT(address), DB_TEXT(group), DB_TEXT(ranges), DB_INT(position));
    SourceId source = *ranges ? store_find_source(store, address, group) : 0;
    if (!*ranges || (is_first && !source))
        return *ranges;
    g_autoptr(Ranges) offered = ranges_parse(ranges, NULL);
    g_autoptr(Ranges) added =
        is_first ? g_array_ref(offered) : add_to_earlier(store, address, group, offered);
    if (source && added->len > 0)
        mark_listed(store, source, added);
    return added->len > 0;
}
