/* The store: what was listed and fetched, the user's own marks, and the search index.
 *
 * A handle belongs to one thread at a time; any number of handles and processes may share a
 * folder. Reading never waits. Nor does writing what is the user's own (marks.h, subscriptions.h),
 * which has a file to itself. Writing news (listing.h) takes turns with other writers. */
#pragma once

#include <glib.h>
#include <stdbool.h>
#include <stdint.h>

typedef struct Store Store;

/* Stands for one Message-ID and is never reused; 0 is none. */
typedef int64_t ArticleId;

typedef struct {
    const char *folder;
    const char *rules_path; /* The score rules; the file need not exist. */
    GHashTable *addresses;  /* The configured servers: name -> "host:port". */
} StoreSetup;

/* Creates the store if need be. A newer format is refused untouched. The setup is copied. */
Store *store_open(const StoreSetup *setup, GError **error);
void store_close(Store *store);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Store, store_close)

/* A number that differs after any handle of any process has changed something. Cheap. */
int64_t store_version(Store *store);

/* Gets onto the disk the news that other handles have written, so that they wait less when they
 * must. Unlike COMMIT_DURABLE, it promises nothing. */
void store_sync_ahead(Store *store);

/* Does now what a search or CHORE_INDEX would do first; a failure shows in the next call. While any
 * handle has the index open, another closes without waiting for the disk. */
void store_open_index(Store *store);

/* After much news, does the waiting for the disk that would fall to the last handle to close. */
void store_empty_log(Store *store);

/* Between these two, all reads of the news see one moment and take the file's lock once, which
 * otherwise costs more than a short read. No news may be written in between. They nest. */
void store_hold(Store *store);
void store_release(Store *store);

/* May be called from any thread: the read that is running fails with ERROR_CANCELLED. */
void store_interrupt(Store *store);

/* Reports and forgets the first failure of any file. A call that takes no error leaves its failure
 * for the next one that does. */
bool store_check(Store *store, GError **error);

/* Whether the rules in force score an article as it is listed: none goes by its thread or words. */
bool store_scores_at_once(Store *store);

/* Work that follows from what is stored. */
typedef enum {
    CHORE_MARKS = 1 << 0,  /* Bring new marks into counts and queries. */
    CHORE_SCORES = 1 << 1, /* Follow edits of score and charset rules, and rules that expire. */
    CHORE_INDEX = 1 << 2,  /* Index subjects and bodies. */
    CHORE_ALL = CHORE_MARKS | CHORE_SCORES | CHORE_INDEX,
} Chores;

/* Does one short step, which may wait for another writer; *more says whether any work is left.
 * A mistake in the rules file fails with ERROR_INPUT, and the last good rules stay in force. */
bool store_do_chore(Store *store, Chores chores, bool *more, GError **error);

/* All the steps. A command calls it before it queries, and after it has stored something. */
bool store_finish_chores(Store *store, Chores chores, GError **error);

/* Waits for this process's open write transactions and holds off new ones, so that a suspended
 * reader does not keep other processes waiting. Call both from one thread. */
void store_pause_writers(void);
void store_resume_writers(void);

/* Small things that the reader remembers, such as its place. NULL for none; a NULL value
 * forgets. */
char *store_recall(Store *store, const char *key);
bool store_remember(Store *store, const char *key, const char *value, GError **error);

/* Verifies the files, the threads and the counts. Returns a line for each fault found. */
GPtrArray *store_verify(Store *store, GError **error);

typedef struct {
    char *aside; /* The folder with the damaged files, to be freed; NULL if there were none. */
    bool is_news_lost; /* The next sync lists it again. Otherwise only the index was damaged. */
    int64_t bodies;    /* Saved from the damaged news. */
} Rebuild;

/* Verifies the store and replaces what is damaged, but never the user's own file. No handle may be
 * open. */
bool store_rebuild(const StoreSetup *setup, Rebuild *rebuild, GError **error);
