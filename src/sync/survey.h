/* A sync's first flight: the server's time, and the marks of each group that the patterns match. */
#pragma once

#include "sync/pipeline.h"
#include "tidings/observation.h"

enum { NO_FLOOR = -1 };

typedef struct {
    char *name;
    Coverage *coverage;
    GBytes *saved; /* The coverage as the store has it; NULL if it has none. */
    char *saved_refusal;
    bool is_named; /* A pattern spells it out. */
    bool is_first_sync;

    /* What the first flight said. Plans go by it, but only a reply to GROUP is ever recorded. */
    Range polled;
    bool is_polled;
    bool has_filled_up; /* Its count has risen by more than its marks explain. */
    GError *error;
    bool has_failed_reply; /* The error is not a refusal of the group as such. */

    /* From its patterns. */
    int64_t since;
    bool is_uncapped;     /* It has joined a pattern whose first sync is over. */
    int64_t completed_at; /* Their last complete sync. */

    /* Where the floor is to go, or NO_FLOOR. The second only ever lowers it. */
    int64_t since_floor, wanted_floor;
    bool is_estimated;

    GArray *fresh; /* Hashes of the IDs that NEWNEWS should name too; or NULL. */
} GroupState;

typedef struct {
    char *text;
    int64_t since;
    Checkpoint checkpoint;
    GPtrArray *groups; /* Of GroupState. */
    GError *error;     /* A reply that failed, and that concerns no one group. */
} Pattern;

typedef struct {
    Task *task;
    Pipeline pipeline;
    GPtrArray *patterns;
    GPtrArray *groups; /* In the order of the patterns. */
    GHashTable *by_name;
    GHashTable *stored; /* Name -> Coverage, of groups that are not among them. */
    GHashTable *listed; /* Some of the IDs that have gone to the writer. */
    int64_t date;       /* The server's clock before anything else was asked; 0 if it has none. */
    int64_t started_at; /* Ours. */
} Survey;

/* Of the server's subscriptions, or with a group's name of that alone. Uses no network. */
Survey *survey_new(Task *task, const char *group, GError **error);
void survey_free(Survey *survey);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Survey, survey_free)

/* Afterwards each group has marks, or an error. */
bool survey_run(Survey *survey, GError **error);

/* Adds the group to the survey, though to no pattern, unless it is there. */
GroupState *survey_group(Survey *survey, const char *name);

/* For rows that go to the writer, so that NEWNEWS need not look for them in the store. */
void survey_note_listed(Survey *survey, const GPtrArray *rows);

void group_refuse(GroupState *group, const GError *refusal, bool is_of_group);

/* Whether its error is only that it has left the groups of a wildcard, which is no failure. */
bool group_was_removed(const GroupState *group);

/* Tells the job of the errors of patterns and groups. */
void survey_report(const Survey *survey);
