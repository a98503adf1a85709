/* The reader's side of the sync engine: its events, its progress and the servers' states. */
#pragma once

#include "reader.h"

/* Gets each event of one job. Its errors are then the listener's to show. */
typedef void (*Listener)(Reader *reader, const SyncEvent *event, void *data);

Network *network_new(void);
void network_free(Network *network);

/* Every job is announced here, so that it shows as progress. The listener may be NULL. */
JobId network_follow(Reader *reader, JobId job, Listener listener, void *data);

/* Cancels the job, if there is one, and calls its listener no more. *job becomes 0. */
void network_abandon(Reader *reader, JobId *job);

/* The same, but the job goes on. */
void network_ignore(Reader *reader, JobId *job);

/* Checks for news behind the screen, in the subscriptions and in the open group. */
void network_poll(Reader *reader);

/* The same, and asks again for what the top view failed to get. */
void network_retry(Reader *reader);

/* For a listener: shows the event if it is an error. */
void network_show_error(Reader *reader, const SyncEvent *event);

/* Answers the next request for a password, so that the user is not asked twice. */
void network_expect_password(Reader *reader, const char *server, const char *password);

/* Returns whether there was more to them than progress. */
bool network_handle_events(Reader *reader);

/* Call it after every input and about once a second: it polls when that is due, and asks for a
 * login once no other question is open. */
void network_tend(Reader *reader);

/* Whether a job is unfinished, and whether one made progress just now. */
bool network_is_busy(const Reader *reader);
bool network_is_streaming(const Reader *reader);

/* For how long there has been progress without a pause; or 0. */
GTimeSpan network_streaming_time(const Reader *reader);

/* Whether all that is expected is in the store, though a job may still be ending. */
bool network_has_delivered(const Reader *reader);

/* Why a server (NULL: the first that has a problem) cannot be reached, or NULL. */
const char *network_problem(const Reader *reader, const char *server);

typedef struct {
    const ConfigServer *server; /* The first that has a problem, or NULL. */
    bool failed;                /* Trying again would not help. */
    int64_t retry_at;           /* By the monotonic clock; or 0. */
} NetworkTrouble;

NetworkTrouble network_trouble(const Reader *reader);

typedef struct {
    GTimeSpan silence;
    const SyncEvent *progress; /* The latest of an unfinished job, or NULL. */
    bool is_polling;
} NetworkActivity;

NetworkActivity network_activity(const Reader *reader);
