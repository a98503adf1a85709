/* One SQLite connection, with prepared statements kept and errors that stick.
 *
 * After a failure every call does nothing and yields no rows, until db_check() reports it. So a
 * caller writes its steps in a row and checks once. */
#pragma once

#include <glib.h>
#include <sqlite3.h>
#include <stdbool.h>
#include <stdint.h>

typedef struct Appended Appended;

typedef struct {
    sqlite3 *handle;
    char *path;
    GHashTable *statements; /* By the address of their SQL, which must be a literal. */
    Appended *appended;
    GError *failure;
    int turnstile;
    int log_pages;    /* The size of the write-ahead log after our last commit. */
    bool is_writing;  /* Between db_begin() and its end. */
    bool is_precious; /* It cannot be made anew if it is damaged. */
    bool has_shrunk;  /* The file system gets the space only when the log is emptied. */
} Db;

/* A value for a "?". Text and blobs are not copied, and must outlive the rows. */
typedef struct {
    int type;
    int64_t number; /* Or the size of a blob. */
    const void *data;
} DbValue;

#define DB_INT(value) ((DbValue){.type = SQLITE_INTEGER, .number = (value)})
#define DB_TEXT(value) ((DbValue){.type = SQLITE_TEXT, .data = (value)}) /* NULL binds NULL. */
#define DB_BLOB(value, size) ((DbValue){.type = SQLITE_BLOB, .data = (value), .number = (size)})
#define DB_ROOM(size) DB_BLOB(NULL, size) /* For db_fill_room(). */
#define DB_NULL ((DbValue){.type = SQLITE_NULL})
#define DB_ID(value) ((value) ? DB_INT(value) : DB_NULL)

/* Declare it with g_auto(Rows). */
typedef struct {
    Db *db;
    sqlite3_stmt *statement;
    bool is_private;
} Rows;

void db_end_rows(Rows *rows);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Rows, db_end_rows)

/* Each takes a connection, literal SQL, and then a DbValue for each "?". */
#define DB_VALUES(sql, ...) sql, ((const DbValue[]){__VA_ARGS__})
#define db_query(db, ...) db_query_values(db, DB_VALUES(__VA_ARGS__, {0}))
#define db_run(db, ...) db_run_values(db, DB_VALUES(__VA_ARGS__, {0}))
#define db_get_int(db, ...) db_get_int_values(db, DB_VALUES(__VA_ARGS__, {0}))
#define db_get_text(db, ...) db_get_text_values(db, DB_VALUES(__VA_ARGS__, {0}))

#define db_append(db, ...) db_append_values(db, DB_VALUES(__VA_ARGS__, {0}))
#define db_peek(db, ...) db_peek_values(db, DB_VALUES(__VA_ARGS__, {0}))
#define db_peek_int(db, ...) db_peek_int_values(db, DB_VALUES(__VA_ARGS__, {0}))
#define db_update_row(db, ...) db_update_row_values(db, DB_VALUES(__VA_ARGS__, {0}))

Rows db_query_values(Db *db, const char *sql, const DbValue *values);

/* A quicker db_run() for "INSERT OR FAIL ... VALUES (?, ...)" without blobs, in a transaction. The
 * row may wait, but goes in before any other statement; only db_peek() can miss it. */
void db_append_values(Db *db, const char *sql, const DbValue *values);
Rows db_peek_values(Db *db, const char *sql, const DbValue *values);
int64_t db_peek_int_values(Db *db, const char *sql, const DbValue *values);

/* These two are about one row, by its key. Waiting rows go in only if it is not found otherwise. */
bool db_find_peeked(Rows *rows);
void db_update_row_values(Db *db, const char *sql, const DbValue *values);

/* Returns how many rows it changed. */
int64_t db_run_values(Db *db, const char *sql, const DbValue *values);

/* The first column of the first row; 0 or NULL if there is none. Free the text. */
int64_t db_get_int_values(Db *db, const char *sql, const DbValue *values);
char *db_get_text_values(Db *db, const char *sql, const DbValue *values);

/* For SQL put together at run time; the caller binds any values. */
Rows db_query_once(Db *db, const char *sql);

/* The same with one value, keeping the statement in *kept for as long as its SQL stays the same.
 * The caller finalizes that before the connection closes. */
Rows db_query_again(Db *db, sqlite3_stmt **kept, const char *sql, DbValue value);

/* g_strdup_printf() with SQLite's %Q for a quoted literal. */
char *sql_format(const char *format, ...);

/* Several statements, without values or rows. */
void db_script(Db *db, const char *sql);

bool db_next(Rows *rows);

static inline int64_t db_int(const Rows *rows, int column)
{
    return sqlite3_column_int64(rows->statement, column);
}

/* Valid until the next row. NULL for NULL. */
static inline const char *db_text(const Rows *rows, int column)
{
    return (const char *)sqlite3_column_text(rows->statement, column);
}

static inline bool db_is_null(const Rows *rows, int column)
{
    return sqlite3_column_type(rows->statement, column) == SQLITE_NULL;
}

/* These two take a large value a piece at a time. */
void db_fill_room(Db *db, const char *table, const char *column, int64_t row, GBytes *bytes);
void db_read_blob(Db *db, const char *table, const char *column, int64_t row,
                  void (*take)(const char *piece, gsize size, void *data), void *data);

GBytes *db_copy_bytes(const Rows *rows, int column);

/* The first column of all remaining rows, as an array of int64_t. */
GArray *db_collect_ints(Rows *rows);

/* For json_each(). The values are not negative. */
char *db_json_array(const int64_t *values, gsize count);

/* Reports and forgets the first failure, rolling back any transaction. */
bool db_check(Db *db, GError **error);

/* A write transaction on the connection's main file; no rows may be open. db_commit() includes
 * db_check(), and what it keeps survives a crash of the program. */
void db_begin(Db *db);
bool db_commit(Db *db, GError **error);
void db_abandon(Db *db);

/* False, with no failure, if someone else is writing. */
bool db_try_begin(Db *db);

/* Makes all commits so far survive a power cut too. It waits for the disk. */
bool db_sync(Db *db, GError **error);
void db_sync_log(Db *db); /* The same without db_check(). */

/* Moves the log into the file if it has grown. It waits for the disk. */
void db_trim_log(Db *db);

/* Whether closing would have to do that. */
bool db_has_long_log(Db *db);

/* Does it now, as far as readers allow, for the file that is attached under this name. */
void db_checkpoint(Db *db, const char *name);

/* Does early what closing would do with a long log, if no one is in the way. */
void db_empty_log(Db *db);

void db_open(Db *db, const char *path);
void db_close(Db *db);

/* Brings the file to the last of `formats`, after a backup and in one transaction. The list ends
 * with NULL; each entry is the SQL that makes that format from the one before. */
void db_use_format(Db *db, const char *const *formats);

/* For the other db files. */
void db_set_up_library(void);
void db_insert_appended(Db *db);
void db_drop_appended(Db *db);
void db_free_appended(Db *db);

/* Keeps the connection's latest result code as its failure, unless it is a success. */
bool db_note(Db *db, int result);
