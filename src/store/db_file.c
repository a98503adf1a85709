/* A database's file: its format, taking turns to write it, and getting it onto the disk. */
#include <errno.h>
#include <fcntl.h>
#include <sys/file.h>
#include <unistd.h>

#include <glib/gstdio.h>

#include "store/db.h"
#include "tidings/error.h"
#include "tidings/i18n.h"
#include "tidings/lock.h"
#include "tidings/store.h"

enum {
    RETRY_MICROSECONDS = 500,
    PATIENCE_SECONDS = 60,
    BRIEF_ATTEMPTS = 100,
    LOG_PAGES_MAX = 4000,
    SHORT_LOG_BYTES = 2 << 20,
};

static struct {
    GMutex lock;
    GCond changed;
    int count;
    bool paused;
} writers;

static _Thread_local int own_transactions;

void store_pause_writers(void)
{
    HOLD_LOCK(&writers.lock);
    writers.paused = true;
    while (writers.count > 0)
        g_cond_wait(&writers.changed, &writers.lock);
}

void store_resume_writers(void)
{
    HOLD_LOCK(&writers.lock);
    writers.paused = false;
    g_cond_broadcast(&writers.changed);
}

static void set_writing(Db *db, bool is_writing)
{
    if (db->is_writing == is_writing)
        return;
    db->is_writing = is_writing;
    HOLD_LOCK(&writers.lock);
    /* A thread that is writing one file already may need another before it can finish. */
    while (is_writing && writers.paused && own_transactions == 0)
        g_cond_wait(&writers.changed, &writers.lock);
    writers.count += is_writing ? 1 : -1;
    own_transactions += is_writing ? 1 : -1;
    g_cond_broadcast(&writers.changed);
}

static int wait_a_moment(G_GNUC_UNUSED void *data, int attempts)
{
    g_usleep(RETRY_MICROSECONDS);
    return attempts < PATIENCE_SECONDS * (G_USEC_PER_SEC / RETRY_MICROSECONDS);
}

/* SQLite's lock is unfair: a bulk writer takes it again before a waiting one wakes. So whoever
 * waits holds the turnstile, which the bulk writer must pass too. */
static void turnstile(Db *db, int operation)
{
    if (db->turnstile < 0) {
        g_autofree char *path = g_strconcat(db->path, "-turn", NULL);
        db->turnstile = open(path, O_RDWR | O_CREAT | O_CLOEXEC, 0600);
    }
    /* It only makes things fair, so a holder that has been stopped is not waited for for ever. */
    for (int attempts = 0; flock(db->turnstile, operation | LOCK_NB) != 0 && errno == EWOULDBLOCK &&
                           wait_a_moment(NULL, attempts);)
        attempts++;
}

/* BEGIN IMMEDIATE would lock attached files too. */
static void take_write_lock(Db *db)
{
    db_run(db, "BEGIN");
    db_run(db, "UPDATE main.state SET version = version + 1");
}

void db_begin(Db *db)
{
    set_writing(db, true);
    turnstile(db, LOCK_EX);
    take_write_lock(db);
    turnstile(db, LOCK_UN);
}

bool db_try_begin(Db *db)
{
    set_writing(db, true);
    sqlite3_busy_handler(db->handle, NULL, NULL);
    take_write_lock(db);
    sqlite3_busy_handler(db->handle, wait_a_moment, NULL);
    return db_check(db, NULL);
}

void db_abandon(Db *db)
{
    db_drop_appended(db);
    if (db->handle && !sqlite3_get_autocommit(db->handle))
        sqlite3_exec(db->handle, "ROLLBACK", NULL, NULL, NULL);
    set_writing(db, false);
}

bool db_check(Db *db, GError **error)
{
    if (!db->failure)
        return true;
    db_abandon(db);
    g_propagate_error(error, g_steal_pointer(&db->failure));
    return false;
}

bool db_commit(Db *db, GError **error)
{
    db_run(db, "COMMIT");
    bool ok = db_check(db, error);
    set_writing(db, false);
    return ok;
}

static sqlite3_file *log_file(Db *db)
{
    sqlite3_file *log = NULL;
    sqlite3_file_control(db->handle, "main", SQLITE_FCNTL_JOURNAL_POINTER, (void *)&log);
    return log && log->pMethods ? log : NULL;
}

/* What PRAGMA synchronous = FULL would do in each commit, but without holding the lock. */
void db_sync_log(Db *db)
{
    sqlite3_file *log = log_file(db);
    if (log)
        db_note(db, log->pMethods->xSync(log, SQLITE_SYNC_NORMAL));
}

bool db_sync(Db *db, GError **error)
{
    db_sync_log(db);
    return db_check(db, error);
}

static int note_log_size(void *db, G_GNUC_UNUSED sqlite3 *handle, G_GNUC_UNUSED const char *name,
                         int pages)
{
    ((Db *)db)->log_pages = pages;
    return SQLITE_OK;
}

/* A failure loses nothing: the log stays, and is tried again. */
void db_checkpoint(Db *db, const char *name)
{
    sqlite3_wal_checkpoint_v2(db->handle, name, SQLITE_CHECKPOINT_PASSIVE, NULL, NULL);
}

bool db_has_long_log(Db *db)
{
    sqlite3_file *log = db->handle ? log_file(db) : NULL;
    sqlite3_int64 size = 0;
    return log && log->pMethods->xFileSize(log, &size) == SQLITE_OK && size >= SHORT_LOG_BYTES;
}

void db_trim_log(Db *db)
{
    if (db->log_pages < LOG_PAGES_MAX)
        return;
    db_checkpoint(db, "main");
    db->log_pages = 0;
}

static int wait_briefly(void *data, int attempts)
{
    return attempts < BRIEF_ATTEMPTS && wait_a_moment(data, attempts);
}

void db_empty_log(Db *db)
{
    if (!db_has_long_log(db))
        return;
    /* Most of the work first, as the second call keeps writers out. */
    db_checkpoint(db, "main");
    set_writing(db, true);
    sqlite3_busy_handler(db->handle, wait_briefly, NULL);
    sqlite3_wal_checkpoint_v2(db->handle, "main", SQLITE_CHECKPOINT_TRUNCATE, NULL, NULL);
    sqlite3_busy_handler(db->handle, wait_a_moment, NULL);
    set_writing(db, false);
}

static int64_t stored_format(Db *db, int64_t newest)
{
    int64_t format = db_get_int(db, "PRAGMA user_version");
    if (format > newest)
        fail(&db->failure, ERROR_STORE,
             _("%s is in format %d, from a newer tidings, and was left untouched; this one reads "
               "format %d"),
             db->path, (int)format, (int)newest);
    return format;
}

static void back_up(Db *db, int64_t format)
{
    g_autofree char *copy = g_strdup_printf("%s.format-%d", db->path, (int)format);
    g_unlink(copy);
    db_run(db, "VACUUM INTO ?", DB_TEXT(copy));
}

static void upgrade(Db *db, const char *const *formats, int64_t newest)
{
    set_writing(db, true);
    turnstile(db, LOCK_EX);
    int64_t format = stored_format(db, newest);
    if (format == 0)
        db_script(db, "PRAGMA auto_vacuum = INCREMENTAL; PRAGMA journal_mode = WAL");
    else if (format < newest)
        back_up(db, format);

    db_script(db, "BEGIN IMMEDIATE");
    for (; format < newest; format++)
        db_script(db, formats[format]);
    g_autofree char *finish = g_strdup_printf("PRAGMA user_version = %d; COMMIT", (int)newest);
    db_script(db, finish);
    turnstile(db, LOCK_UN);
    set_writing(db, false);
}

static void finalize(void *statement)
{
    sqlite3_finalize(statement);
}

void db_open(Db *db, const char *path)
{
    db_set_up_library();
    db->path = g_strdup(path);
    db->turnstile = -1;
    db->statements = g_hash_table_new_full(NULL, NULL, NULL, finalize);
    int flags = SQLITE_OPEN_READWRITE | SQLITE_OPEN_CREATE | SQLITE_OPEN_NOMUTEX;
    if (!db_note(db, sqlite3_open_v2(path, &db->handle, flags, NULL)))
        return;
    sqlite3_busy_handler(db->handle, wait_a_moment, NULL);
    /* Replaces automatic checkpoints, which could fall on a key press. */
    sqlite3_wal_hook(db->handle, note_log_size, db);
}

void db_use_format(Db *db, const char *const *formats)
{
    int64_t newest = g_strv_length((char **)formats);
    int64_t format = stored_format(db, newest);
    db_script(db, "PRAGMA synchronous = NORMAL; PRAGMA journal_size_limit = 33554432");
    /* Debian's SQLite would write zeros over every page that it frees. */
    if (!db->is_precious)
        db_script(db, "PRAGMA secure_delete = FAST");
    if (format < newest && !db->failure)
        upgrade(db, formats, newest);
}

/* Emptying it, and starting one next time, takes four waits for the disk. A precious file is always
 * left whole, so that it can be copied by itself. */
static void leave_short_log(Db *db)
{
    if (db->handle && !db->is_precious && !db->has_shrunk && !db_has_long_log(db))
        sqlite3_db_config(db->handle, SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, 1, NULL);
}

void db_close(Db *db)
{
    if (!db->path)
        return;
    g_hash_table_unref(db->statements);
    db_free_appended(db);
    leave_short_log(db);
    sqlite3_close(db->handle);
    set_writing(db, false);
    if (db->turnstile >= 0)
        close(db->turnstile);
    g_clear_error(&db->failure);
    g_free(db->path);
    *db = (Db){0};
}
