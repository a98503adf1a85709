/* Checkpoints and coverage, to and from their tables. */
#include "tidings/observation.h"

#include "store/internal.h"

#define COVERAGE_COLUMNS "SELECT name, state, refusal FROM coverage WHERE server = ?"

static Rows coverage_rows(Store *store, ServerId server, const char *group)
{
    if (group)
        return db_query(&store->news, COVERAGE_COLUMNS " AND name = ?", DB_INT(server),
                        DB_TEXT(group));
    return db_query(&store->news, COVERAGE_COLUMNS, DB_INT(server));
}

Coverage *coverage_of_row(Rows *rows, int column)
{
    const void *state = sqlite3_column_blob(rows->statement, column);
    return coverage_unpack(state, sqlite3_column_bytes(rows->statement, column));
}

GHashTable *store_load_coverage(Store *store, ServerId server, const char *group, GError **error)
{
    g_autoptr(GHashTable) groups =
        g_hash_table_new_full(g_str_hash, g_str_equal, g_free, (GDestroyNotify)coverage_free);
    g_auto(Rows) rows = coverage_rows(store, server, group);
    while (db_next(&rows)) {
        Coverage *coverage = coverage_of_row(&rows, 1);
        if (!coverage) {
            db_note(&store->news, SQLITE_CORRUPT);
            break;
        }
        coverage->refusal = g_strdup(db_text(&rows, 2));
        g_hash_table_insert(groups, g_strdup(db_text(&rows, 0)), coverage);
    }
    return db_check(&store->news, error) ? g_steal_pointer(&groups) : NULL;
}

static int64_t count_missed(const Coverage *coverage)
{
    int64_t count = 0;
    for (guint i = 0; i < coverage->losses->len; i++)
        count += g_array_index(coverage->losses, LostRange, i).loss.count;
    return count;
}

void store_save_coverage(Store *store, ServerId server, const char *group, GBytes *packed,
                         const char *refusal)
{
    gsize size;
    const void *state = g_bytes_get_data(packed, &size);
    g_autoptr(Coverage) coverage = coverage_unpack(state, size);
    if (coverage->bounds.started_at)
        store_source(store, server, group);
    db_update_row(
        &store->news,
        "INSERT INTO coverage VALUES (?1, ?2, ?3, ?4, ?5, ?6, ?7, ?8, ?9) ON CONFLICT DO UPDATE "
        "SET (outstanding, holes, missed, older, estimated, refusal, state) "
        "= (?3, ?4, ?5, ?6, ?7, ?8, ?9)",
        DB_INT(server), DB_TEXT(group), DB_INT(coverage_count_outstanding(coverage)),
        DB_INT(coverage_count_holes(coverage)), DB_INT(count_missed(coverage)),
        DB_INT(coverage_count_older(coverage)), DB_INT(coverage->bounds.is_estimated),
        DB_TEXT(refusal), DB_BLOB(state, size));
}

bool store_load_checkpoint(Store *store, ServerId server, const char *pattern,
                           Checkpoint *checkpoint, GError **error)
{
    *checkpoint = (Checkpoint){0};
    g_auto(Rows) rows =
        db_query(&store->news,
                 "SELECT method, time, observed_from, complete_to, completed_at, attempted_at, "
                 "duplicates, malformed, only_newnews, only_numbers, error FROM checkpoint "
                 "WHERE server = ? AND pattern = ?",
                 DB_INT(server), DB_TEXT(pattern));
    if (db_next(&rows))
        *checkpoint = (Checkpoint){
            .method = db_int(&rows, 0) ? METHOD_NEWNEWS : METHOD_NUMBERS,
            .time = db_int(&rows, 1),
            .observed_from = db_int(&rows, 2),
            .complete_to = db_int(&rows, 3),
            .completed_at = db_int(&rows, 4),
            .attempted_at = db_int(&rows, 5),
            .duplicates = db_int(&rows, 6),
            .malformed = db_int(&rows, 7),
            .only_newnews = db_int(&rows, 8),
            .only_numbers = db_int(&rows, 9),
            .error = g_strdup(db_text(&rows, 10)),
        };
    return db_check(&store->news, error);
}

void store_save_checkpoint(Store *store, ServerId server, const char *pattern,
                           const Checkpoint *checkpoint)
{
    db_run(&store->news, "REPLACE INTO checkpoint VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
           DB_INT(server), DB_TEXT(pattern), DB_INT(checkpoint->method), DB_INT(checkpoint->time),
           DB_INT(checkpoint->observed_from), DB_INT(checkpoint->complete_to),
           DB_INT(checkpoint->completed_at), DB_INT(checkpoint->attempted_at),
           DB_INT(checkpoint->duplicates), DB_INT(checkpoint->malformed),
           DB_INT(checkpoint->only_newnews), DB_INT(checkpoint->only_numbers),
           DB_TEXT(checkpoint->error));
}

int64_t store_poll_count(Store *store, ServerId server)
{
    return db_get_int(&store->news, "SELECT polls FROM poll_count WHERE server = ?",
                      DB_INT(server));
}

void store_set_poll_count(Store *store, ServerId server, int64_t polls)
{
    db_run(&store->news, "REPLACE INTO poll_count VALUES (?, ?)", DB_INT(server), DB_INT(polls));
}

ServerId store_named_server(Store *store, const char *name)
{
    const char *address = g_hash_table_lookup(store->addresses, name);
    return address ? store_find_server(store, address) : 0;
}

bool store_server_has_group(Store *store, ServerId server, const char *group)
{
    return server &&
           db_get_int(&store->news,
                      "SELECT EXISTS (SELECT 1 FROM source JOIN newsgroup ON newsgroup.id = "
                      "newsgroup WHERE server = ?1 AND name = ?2) OR "
                      "EXISTS (SELECT 1 FROM catalog WHERE server = ?1 AND name = ?2)",
                      DB_INT(server), DB_TEXT(group));
}

bool store_server_has_thread(Store *store, ServerId server, ArticleId member)
{
    return server && db_get_int(&store->news,
                                "SELECT 1 FROM article CROSS JOIN sighting ON article = article.id "
                                "CROSS JOIN source ON source.id = source WHERE server = ? AND "
                                "thread = (SELECT thread FROM article WHERE id = ?) LIMIT 1",
                                DB_INT(server), DB_INT(member));
}
