/* Listing by numbers. A visit to a group first makes sure that the numbers mean what they did
 * (opening.c), and then asks for all that is outstanding, newest first (visit.c). */
#pragma once

#include "sync/intake.h"
#include "sync/numbers.h"
#include "sync/rows.h"

/* What the visits of one attempt share. */
typedef struct {
    Survey *survey;
    Intake *intake;
    Moment moment;
    int64_t newest; /* How many articles a group's first sync lists; 0 for all. */
    bool takes_backlog;
    int64_t done, left;   /* Numbers. */
    GHashTable *suspects; /* The names of groups in whose replies a connection was lost. */
} Listing;

typedef enum { VISIT_CHECKING, VISIT_TRUSTED, VISIT_OVER } VisitState;

typedef struct {
    Listing *listing;
    GroupState *group;
    Coverage *coverage;
    VisitState state;
    guint numbering;   /* Grows when the numbers are found to have lost their meaning. */
    Ranges *requested; /* In flight. */
    guint in_flight;
    guint extra_window; /* How many more chunks may be in flight, for a second connection. */
    int64_t chunk_size, left, unsaved_rows;
    int64_t fresh_above; /* A row above it has arrived since the last sync. */

    int64_t untried_below; /* Anchors from here up were not found. */
    bool has_seen_rows, has_probed, has_asked_for_holes, has_warned;
} Visit;

typedef struct {
    RowsRequest request;
    Visit *visit;
    guint numbering;
    Anchor anchor;   /* What its first row should be; or all zeros. */
    bool is_check;   /* Its end decides how the checking goes on. */
    bool is_spoiled; /* Some of its rows came when they could not be taken. */
    Ranges *present;
    GArray *anchors;
    GPtrArray *rows;
} Chunk;

/* How many rows a group's first reply should hold: few, as a screen is waiting for them. */
enum { OPENING_SIZE = 500 };

/* visit.c */

Visit *visit_new(Listing *listing, GroupState *group);
void visit_free(Visit *visit);

/* The caller may set more of the chunk before it sends it. */
Chunk *chunk_new(Visit *visit, Range range);
void chunk_send(Chunk *chunk, Pipeline *pipeline);

void visit_ask_for_holes(Visit *visit, Pipeline *pipeline);

/* Asks for what is outstanding, as far as the listing allows, or else ends the visit. */
void visit_advance(Visit *visit, Pipeline *pipeline);

/* Whether all that is outstanding is in flight. */
bool visit_has_asked_all(const Visit *visit);

/* opening.c */

bool visit_is_due(const Listing *listing, const GroupState *group);

/* About how many numbers are outstanding, going by the first flight. */
int64_t visit_estimate(const Listing *listing, const GroupState *group);

void visit_open(Visit *visit, Pipeline *pipeline);

/* Weighs a row as evidence. Returns whether it may be listed. */
bool visit_weigh_row(Chunk *chunk, Anchor row);

/* After a check that settled nothing. */
void visit_check_further(Visit *visit, Pipeline *pipeline);
