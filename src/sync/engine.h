/* The engine's parts. A request is a Job, and a job has a Task for each server that it concerns.
 * A Remote is a server: it runs its tasks in a few lanes, which share its connections.
 *
 * A task is run again from the start after a lost connection, or when it had to give way. So it
 * works out from the store what is left to do, and doing anything twice is harmless. */
#pragma once

#include "sync/events.h"
#include "sync/writer.h"
#include "tidings/error.h"
#include "tidings/i18n.h"

typedef struct Job Job;
typedef struct Task Task;
typedef struct Remote Remote;

struct Sync {
    GMutex lock; /* Over the tables here, and all in a Job or Remote that changes. */
    SyncMode mode;
    Config *config;
    Events *events;
    Writer *writer;
    GPtrArray *remotes;
    GPtrArray *retired; /* Remotes of an earlier config. */
    GPtrArray *probes;  /* The threads of sync_test_server(). */
    GHashTable *jobs;   /* The set of those that have not ended. */
    GHashTable *shelf;  /* ArticleId -> GBytes that were read ahead. */
    JobId last_job;
};

static inline int64_t unix_time(void)
{
    return g_get_real_time() / G_USEC_PER_SEC;
}

/* Jobs. None of these may be called with the lock held. */

struct Job {
    Sync *sync;
    JobId id; /* 0 for work that is not reported. */
    Config *config;
    GCancellable *cancellable;
    guint holds;
    bool is_cut_short;   /* One of its tasks was replaced, or lost its server. */
    SyncEvent done;      /* What it will end with. */
    GPtrArray *reported; /* Its errors, each as "SERVER: MESSAGE". */
    int unreported;
    char *last_unreported;
    void *data;
    GDestroyNotify free_data;
    void (*conclude)(Job *job); /* Unless it is cancelled, called before SYNC_DONE; or NULL. */
};

/* The caller holds it; it ends when the last hold is released. */
Job *job_new(Sync *sync, void *data, GDestroyNotify free_data);
void job_hold(Job *job);
JobId job_release(Job *job);

/* The server may be NULL. */
void job_post(Job *job, const char *server, SyncEvent event);
void job_warn(Job *job, const char *server, const char *format, ...) G_GNUC_PRINTF(3, 4);
void job_fail(Job *job, const char *server, const GError *error);
void job_count(Job *job, SyncTotals more);

/* Ends its tasks, with no word about them. */
void job_dismiss(Job *job);

/* Tasks */

/* In order of rank. Two lanes of one track never run at once, and the lower gives way. */
typedef enum {
    LANE_OPEN,  /* An article that the user is waiting for. */
    LANE_ASKED, /* A list that the user is waiting for. */
    LANE_FETCH,
    LANE_POLL,
    LANE_AHEAD,
    LANE_SPARE, /* Shares the work, if it can do so and still leave a connection for the user. */
    LANE_COUNT,
} Lane;

/* No one waits for these, so they fail quietly, and do not wait for a lost server. */
static inline bool lane_is_optional(Lane lane)
{
    return lane >= LANE_AHEAD;
}

typedef struct {
    Lane lane;
    bool (*run)(Task *task, GError **error);
    /* Takes the error with which the task has failed for good; NULL reports it at once. */
    void (*give_up)(Task *task, const GError *error);
    bool is_replaceable; /* While it waits, a new one of its kind takes its place. */
} TaskKind;

struct Task {
    const TaskKind *kind;
    Job *job;
    Remote *remote;
    const ConfigServer *server;
    GHashTable *memory; /* What it keeps from one attempt to the next; see task_memory(). */

    /* Of one attempt. */
    Store *store;
    ServerId server_id; /* 0 while the store has nothing of this server. */
    GCancellable *cancellable;
    Receipt receipt;
    Nntp *nntp;
    bool is_reusing;     /* The connection was made for an earlier task. */
    bool has_heard;      /* A reply has come. */
    bool has_progressed; /* Something is done that another attempt would not do again. */

    /* The scheduler's. */
    int failures;
    int64_t due_at;
    bool is_dismissed;
    GError *verdict; /* If this attempt fails, it is the last, and this is why. */
    bool may_retry_at_once;
};

/* Sends the outbox. */
extern const TaskKind SEND_TASK;

/* Gives the job a task on one server, or with NULL on each. An unknown name fails the job. */
void job_start(Job *job, const char *server, const TaskKind *kind);

/* The attempt's connection, which is made or waited for at the first call. */
Nntp *task_connect(Task *task, GError **error);

/* A second one, if one is idle and another is left for the user; or NULL. It must be returned. */
Nntp *task_borrow_connection(const Task *task);
void task_return_connection(const Task *task, Nntp *nntp, bool is_fit);

/* A table that lasts through all the task's attempts. Its keys are strings that it frees, or else
 * plain numbers. */
GHashTable *task_memory(Task *task, bool has_string_keys);

/* Adds a write to the attempt's series, for which the task's end waits. */
void task_write(Task *task, Write *write);
bool task_flush(Task *task, GError **error);

/* Fails if the attempt was cancelled, or one of its writes has failed. */
bool task_check(Task *task, GError **error);

/* Whether this error of its run is only the task being told to stop. */
static inline bool is_cancellation(const GError *error)
{
    return error_is(error, ERROR_CANCELLED);
}

/* Remotes */

typedef enum { STYLE_OVER, STYLE_XOVER, STYLE_HEAD } OverviewStyle;

/* The first way of getting overviews that the server is not known to lack. Any thread may ask. */
OverviewStyle remote_style(Remote *remote);
void remote_set_style(Remote *remote, OverviewStyle style);

void remote_submit(Remote *remote, Job *job, const TaskKind *kind);

/* Ends the tasks of one job and of one kind (NULL: any), without waiting. */
void remote_dismiss(Remote *remote, const Job *job, const TaskKind *kind);
