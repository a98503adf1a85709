/* Commands in flight, each with the code that will read its reply. That code may send more, so a
 * whole dialogue runs without ever waiting for one answer before asking the next question. */
#pragma once

#include "sync/engine.h"
#include "tidings/ranges.h"

typedef struct {
    Task *task;
    Nntp *nntp;
    GQueue steps;
    GError *failure; /* Of sending, or from pipeline_fail(). */
    bool has_heard;

    char *selected;        /* What the last GROUP that was sent named. */
    NntpGroup marks;       /* From the last reply to GROUP that was read... */
    GError *group_refusal; /* ...unless it was this. */
} Pipeline;

/* Connects the task, if need be. */
bool pipeline_open(Pipeline *pipeline, Task *task, GError **error);

/* Drops the steps that were not reached. */
void pipeline_clear(Pipeline *pipeline);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Pipeline, pipeline_clear)

void pipeline_send(Pipeline *pipeline, const char *format, ...) G_GNUC_PRINTF(2, 3);

/* Reads the replies to what was sent for it. It fails only if the whole run must. */
typedef bool (*ReadStep)(Pipeline *pipeline, void *data, GError **error);

/* `drop`, which may be NULL, is called after the step or in its place. */
void pipeline_expect(Pipeline *pipeline, ReadStep read, void *data, GDestroyNotify drop);

/* Until no step is left. After a failure none is, either. */
bool pipeline_run(Pipeline *pipeline, GError **error);

/* The same for the next step alone. There must be one. */
bool pipeline_step(Pipeline *pipeline, GError **error);

/* Switches compression on, if it is worth a round trip. Nothing may be in flight. */
bool pipeline_prepare_bulk(Pipeline *pipeline, GError **error);

/* Sends GROUP. Steps that are expected after it find the outcome in the pipeline. */
void pipeline_select(Pipeline *pipeline, const char *group);

/* For steps. */

/* Whether its connection is not the task's own. */
bool pipeline_is_borrowed(const Pipeline *pipeline);

/* No further step will be reached. */
void pipeline_fail(Pipeline *pipeline, const GError *error);

bool pipeline_reply(Pipeline *pipeline, NntpReply *reply, GError **error);

/* A line past the limit is warned of, and visited as NULL. */
typedef void (*LineVisitor)(char *line, gsize length, void *data);
bool pipeline_each_line(Pipeline *pipeline, LineVisitor visit, void *data, GError **error);

/* The reply to HEAD. *overview stays NULL if the article is missing or has no Message-ID, and also
 * if the server refuses, which sets *refusal unless it is set already. */
bool pipeline_read_head(Pipeline *pipeline, Overview **overview, GError **refusal, GError **error);

/* Asks for the groups that match a simple wildmat, or with NULL for all. The server may name more.
 * If it refuses, *refusal is set. The arguments must last until the pipeline has run. */
typedef void (*ActiveVisitor)(const NntpActive *active, void *data);
void pipeline_list_active(Pipeline *pipeline, const char *wildmat, ActiveVisitor visit, void *data,
                          GError **refusal);

/* The block after a reply. A huge one is spooled in the store's folder. */
GBytes *pipeline_read_article(Pipeline *pipeline, GError **error);
