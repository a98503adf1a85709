/* Statements and their failures. */
#include "store/db.h"

#include <string.h>

#include "tidings/error.h"
#include "tidings/i18n.h"
#include "tidings/spool.h"

void db_set_up_library(void)
{
    static gsize done;
    if (g_once_init_enter(&done)) {
        /* The statistics put one lock around every allocation of every thread. */
        sqlite3_config(SQLITE_CONFIG_MEMSTATUS, 0);
        /* Otherwise each temporary table starts by allocating twenty pages. */
        sqlite3_config(SQLITE_CONFIG_PAGECACHE, NULL, 0, 0);
        g_once_init_leave(&done, 1);
    }
}

char *sql_format(const char *format, ...)
{
    db_set_up_library();
    va_list arguments;
    va_start(arguments, format);
    char *formatted = sqlite3_vmprintf(format, arguments);
    va_end(arguments);
    char *sql = g_strdup(formatted);
    sqlite3_free(formatted);
    return sql;
}

static void describe_damage(Db *db)
{
    if (db->is_precious)
        fail(&db->failure, ERROR_STORE,
             _("%s is damaged; it holds your marks and was left as it is: restore it from a "
               "backup, or move it away to start anew"),
             db->path);
    else
        fail(&db->failure, ERROR_DAMAGED,
             _("%s is damaged; 'tidings check --rebuild' mends the store and keeps your marks"),
             db->path);
}

bool db_note(Db *db, int result)
{
    if (result == SQLITE_OK || result == SQLITE_ROW || result == SQLITE_DONE)
        return true;
    if (db->failure)
        return false;

    int cause = sqlite3_system_errno(db->handle);
    switch (result & 0xFF) {
    case SQLITE_INTERRUPT:
        return fail(&db->failure, ERROR_CANCELLED, _("cancelled"));
    case SQLITE_CORRUPT:
    case SQLITE_NOTADB:
        describe_damage(db);
        return false;
    case SQLITE_BUSY:
        return fail(&db->failure, ERROR_STORE,
                    _("another program keeps %s locked; is one suspended?"), db->path);
    case SQLITE_FULL:
        return fail(&db->failure, ERROR_STORE,
                    _("cannot write %s: the disk is full; what was stored before is kept"),
                    db->path);
    case SQLITE_IOERR:
    case SQLITE_CANTOPEN:
        return fail(&db->failure, ERROR_STORE, _("cannot use %s: %s"), db->path,
                    cause ? g_strerror(cause) : sqlite3_errstr(result));
    default:
        return fail(&db->failure, ERROR_STORE, _("cannot use %s: %s"), db->path,
                    sqlite3_errmsg(db->handle));
    }
}

static int bind_value(sqlite3_stmt *statement, int index, const DbValue *value)
{
    switch (value->type) {
    case SQLITE_INTEGER:
        return sqlite3_bind_int64(statement, index, value->number);
    case SQLITE_TEXT:
        return sqlite3_bind_text(statement, index, value->data, -1, SQLITE_STATIC);
    case SQLITE_BLOB:
        return value->data ? sqlite3_bind_blob64(statement, index, value->data, value->number,
                                                 SQLITE_STATIC)
                           : sqlite3_bind_zeroblob64(statement, index, value->number);
    default:
        return sqlite3_bind_null(statement, index);
    }
}

static Rows prepare_private(Db *db, const char *sql)
{
    Rows rows = {.db = db, .is_private = true};
    if (!db->failure)
        db_note(db, sqlite3_prepare_v2(db->handle, sql, -1, &rows.statement, NULL));
    return rows;
}

Rows db_query_once(Db *db, const char *sql)
{
    db_insert_appended(db);
    return prepare_private(db, sql);
}

Rows db_query_again(Db *db, sqlite3_stmt **kept, const char *sql, DbValue value)
{
    db_insert_appended(db);
    if (!*kept || strcmp(sqlite3_sql(*kept), sql) != 0) {
        sqlite3_finalize(*kept);
        *kept = db_query_once(db, sql).statement;
    }
    if (*kept)
        db_note(db, bind_value(*kept, 1, &value));
    return (Rows){.db = db, .statement = *kept};
}

Rows db_peek_values(Db *db, const char *sql, const DbValue *values)
{
    Rows rows = {.db = db};
    if (db->failure)
        return rows;

    rows.statement = g_hash_table_lookup(db->statements, sql);
    if (!rows.statement) {
        if (!db_note(db, sqlite3_prepare_v3(db->handle, sql, -1, SQLITE_PREPARE_PERSISTENT,
                                            &rows.statement, NULL)))
            return rows;
        g_hash_table_insert(db->statements, (char *)sql, rows.statement);
    } else if (sqlite3_stmt_busy(rows.statement)) {
        rows = prepare_private(db, sql);
    }
    int count = sqlite3_bind_parameter_count(rows.statement);
    for (int i = 0; i < count && values[i].type; i++)
        db_note(db, bind_value(rows.statement, i + 1, &values[i]));
    return rows;
}

Rows db_query_values(Db *db, const char *sql, const DbValue *values)
{
    db_insert_appended(db);
    return db_peek_values(db, sql, values);
}

bool db_next(Rows *rows)
{
    if (rows->db->failure)
        return false;
    int result = sqlite3_step(rows->statement);
    return db_note(rows->db, result) && result == SQLITE_ROW;
}

void db_end_rows(Rows *rows)
{
    if (rows->is_private)
        sqlite3_finalize(rows->statement);
    else
        sqlite3_reset(rows->statement);
    rows->statement = NULL;
}

int64_t db_run_values(Db *db, const char *sql, const DbValue *values)
{
    g_auto(Rows) rows = db_query_values(db, sql, values);
    while (db_next(&rows))
        continue;
    return db->failure ? 0 : sqlite3_changes64(db->handle);
}

int64_t db_peek_int_values(Db *db, const char *sql, const DbValue *values)
{
    g_auto(Rows) rows = db_peek_values(db, sql, values);
    return db_next(&rows) ? db_int(&rows, 0) : 0;
}

int64_t db_get_int_values(Db *db, const char *sql, const DbValue *values)
{
    db_insert_appended(db);
    return db_peek_int_values(db, sql, values);
}

char *db_get_text_values(Db *db, const char *sql, const DbValue *values)
{
    g_auto(Rows) rows = db_query_values(db, sql, values);
    return db_next(&rows) ? g_strdup(db_text(&rows, 0)) : NULL;
}

void db_script(Db *db, const char *sql)
{
    db_insert_appended(db);
    if (!db->failure)
        db_note(db, sqlite3_exec(db->handle, sql, NULL, NULL, NULL));
}

static sqlite3_blob *open_blob(Db *db, const char *table, const char *column, int64_t row,
                               bool writes)
{
    sqlite3_blob *blob = NULL;
    if (!db->failure)
        db_note(db, sqlite3_blob_open(db->handle, "main", table, column, row, writes, &blob));
    return blob;
}

void db_fill_room(Db *db, const char *table, const char *column, int64_t row, GBytes *bytes)
{
    const char *data = g_bytes_get_data(bytes, NULL);
    sqlite3_blob *blob = open_blob(db, table, column, row, true);
    for (int at = 0, size = (int)g_bytes_get_size(bytes); at < size && !db->failure;
         at += SPOOL_STRIDE) {
        db_note(db, sqlite3_blob_write(blob, data + at, MIN(size - at, SPOOL_STRIDE), at));
        spool_unload(data);
    }
    db_note(db, sqlite3_blob_close(blob));
}

void db_read_blob(Db *db, const char *table, const char *column, int64_t row,
                  void (*take)(const char *piece, gsize size, void *data), void *data)
{
    g_autofree char *piece = g_malloc(SPOOL_STRIDE);
    sqlite3_blob *blob = open_blob(db, table, column, row, false);
    for (int at = 0, size = sqlite3_blob_bytes(blob); at < size && !db->failure;
         at += SPOOL_STRIDE) {
        int length = MIN(size - at, SPOOL_STRIDE);
        if (db_note(db, sqlite3_blob_read(blob, piece, length, at)))
            take(piece, length, data);
    }
    db_note(db, sqlite3_blob_close(blob));
}

GBytes *db_copy_bytes(const Rows *rows, int column)
{
    const void *data = sqlite3_column_blob(rows->statement, column);
    return g_bytes_new(data, sqlite3_column_bytes(rows->statement, column));
}

GArray *db_collect_ints(Rows *rows)
{
    GArray *values = g_array_new(FALSE, FALSE, sizeof(int64_t));
    while (db_next(rows)) {
        int64_t value = db_int(rows, 0);
        g_array_append_val(values, value);
    }
    return values;
}

char *db_json_array(const int64_t *values, gsize count)
{
    enum { LONGEST_NUMBER = 20 };
    /* Written backwards by hand, as printf would cost more than storing the article. */
    gsize size = count * (LONGEST_NUMBER + 1) + sizeof "[]";
    char *json = g_malloc(size);
    char *at = json + size;
    *--at = '\0';
    *--at = ']';
    for (gsize i = count; i-- > 0;) {
        uint64_t value = values[i];
        do
            *--at = (char)('0' + value % 10);
        while (value /= 10);
        if (i > 0)
            *--at = ',';
    }
    *--at = '[';
    return memmove(json, at, json + size - at);
}
