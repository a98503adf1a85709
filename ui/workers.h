/* Threads, each with a handle of its own, for what would make the screen wait. */
#pragma once

#include "reader.h"

typedef enum {
    LANE_READING,   /* Lists and counts, which may be slow and can be interrupted. */
    LANE_RENDERING, /* A large article, or a long thread that a key waits for: not behind those. */
    LANE_WRITING,   /* What may wait for another writer. It is finished before the reader ends. */
    LANE_COUNT,
} Lane;

typedef struct {
    Lane lane;
    bool (*run)(Store *store, void *data, GError **error); /* On the lane's thread. */
    /* On the screen's thread. Not called if the errand was cancelled, or failed and said so. */
    void (*done)(Reader *reader, void *data);
    GDestroyNotify free; /* On the screen's thread, in any case. */
} ErrandKind;

Workers *workers_new(Reader *reader, GError **error);
void workers_free(Workers *workers);

/* Readable when workers_collect() has errands to finish. That returns whether the screen may have
 * changed by it. */
int workers_fd(const Workers *workers);
bool workers_collect(Workers *workers);

void workers_cancel_reading(Workers *workers);

/* A lane runs its errands in order. *slot, unless `slot` is NULL, holds the errand until it ends;
 * one that is there already is cancelled. */
void errand_start(Reader *reader, const ErrandKind *kind, void *data, Errand **slot);

/* Empties the slot, which may be empty already. */
void errand_cancel(Errand **slot);

/* Waits a few milliseconds for the slot to empty, so that a quick result is in the next frame. */
void errand_await(Reader *reader, Errand **slot);

/* For an errand that is known to be quick this time: does it all now, on the screen's thread. */
void errand_run_here(Reader *reader, const ErrandKind *kind, void *data);

/* For an errand that moves the cursor: keys typed ahead are meant for the new place, and wait. If
 * it takes more than a second, they are dropped and the keyboard works again. */
void errand_hold_keys(Errand *errand);

/* By the monotonic clock; 0 if no keys are held. */
int64_t workers_keys_held_until(Workers *workers);
