/* A server's scheduler (remote.c) and its connections (pool.c). */
#pragma once

#include "sync/engine.h"
#include "tidings/credentials.h"

enum { TRACK_ARTICLES, TRACK_LISTS, TRACK_BODIES, TRACK_SPARE, TRACK_COUNT };

typedef struct {
    Remote *remote;
    Lane lane;
    GThread *thread; /* Started with its first task. */
    GQueue queue;
    Task *running;
    int64_t running_since;
    bool has_connection;
} Worker;

struct Remote {
    Sync *sync;
    Config *config;
    const ConfigServer *server;
    GCond changed;
    bool is_stopping;
    Worker workers[LANE_COUNT];
    LazyStore stores[TRACK_COUNT];

    GQueue idle;           /* Of Nntp. */
    int open;              /* Connections, with the idle ones. */
    Task *connecting;      /* The one that is making another, if any. */
    int tolerated;         /* How many the server would take... */
    int64_t objected_at;   /* ...when it last refused one more; or 0. */
    int64_t retry_at;      /* After a failure to connect. */
    int state;             /* The last ServerState that was reported, or -1. */
    Credentials *login;    /* Once they are found. */
    GError *login_failure; /* Set while the user is being asked for the password. */
    int style;
};

/* How long a task waits for one of lower rank to end by itself. */
enum { PATIENCE = 200 * G_TIME_SPAN_MILLISECOND };

Remote *remote_new(Sync *sync, const ConfigServer *server);

/* Dismisses all tasks, and takes no more. */
void remote_stop(Remote *remote);
void remote_join(Remote *remote);
void remote_free(Remote *remote);

void remote_set_password(Remote *remote, const char *password);

/* The rest need the lock held. */

/* Reports a change of state; the error may be NULL. */
void remote_report(Remote *remote, ServerState state, const GError *error, int64_t retry_at);

/* Takes back the attempt's connection, if it has one, and keeps it if it is fit for more. */
void pool_release(Task *task, bool is_fit);
void pool_close_idle(Remote *remote);
