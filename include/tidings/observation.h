/* What a sync records of its own work. Only src/sync writes it; others see tidings/coverage.h.
 * Writing goes between store_begin() and store_commit(), after the sightings that it speaks of. */
#pragma once

#include "tidings/catalog.h"
#include "tidings/coverage.h"
#include "tidings/listing.h"

/* The structs from here to Coverage hold nothing but int64_t, and are stored as they stand. Times
 * are by our clock unless it says otherwise. */

/* Numbers that were asked for, and not shown. */
typedef struct {
    Range range;
    int64_t noticed_at, noticed_poll;
    int64_t asked_at, asked_poll; /* The latest time since; 0 for none. */
} Hole;

typedef struct {
    Range range; /* Empty once the numbers have lost their meaning. */
    Loss loss;
} LostRange;

/* An article that was seen under a number: while it stays there, the numbers mean the same. */
typedef struct {
    int64_t number, id_hash;
} Anchor;

typedef struct {
    int64_t started_at; /* When the floor was set, by the server's clock; 0 before that. */
    int64_t low, high;  /* From GROUP. */
    int64_t absent;     /* How many numbers between them had no article, going by its count. */
    int64_t polled_low; /* From LIST ACTIVE, which need not agree. */
    int64_t floor;      /* 0 if nothing was left out as older. */
    int64_t since;      /* The subscription's `since` that the floor has followed. */
    int64_t is_estimated;
    int64_t is_filling;    /* The floor goes on falling until the first sync has its articles. */
    int64_t answerable;    /* From this number up, one that expires unseen is missed. */
    int64_t former_floor;  /* In the numbering of the landmarks. */
    int64_t renumbered_at; /* Or 0. */
    int64_t is_gone;       /* The server last said that it has no such group. */
} Bounds;

typedef struct {
    Bounds bounds;
    Ranges *asked;     /* Numbers that a reply has spoken for, holes among them. */
    GArray *holes;     /* Of Hole, ascending. */
    GArray *losses;    /* Of LostRange, oldest first. */
    GArray *anchors;   /* Of Anchor, ascending. */
    GArray *landmarks; /* Former anchors, which are being sought under other numbers. */
    char *refusal;
} Coverage;

Coverage *coverage_new(void);
void coverage_free(Coverage *coverage);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Coverage, coverage_free)

/* All but the refusal, as little-endian integers. Unpacking gives NULL for damaged bytes. */
GBytes *coverage_pack(const Coverage *coverage);
Coverage *coverage_unpack(const void *bytes, gsize size);

/* The lowest number that is the sync's business. */
int64_t coverage_bottom(const Coverage *coverage);

/* The numbers from there to the high mark that have never been asked for. */
Ranges *coverage_outstanding(const Coverage *coverage);
int64_t coverage_count_outstanding(const Coverage *coverage);

int64_t coverage_count_older(const Coverage *coverage);
int64_t coverage_count_holes(const Coverage *coverage);

/* Group name -> Coverage, for one group or (NULL) all that the server was ever asked for. */
GHashTable *store_load_coverage(Store *store, ServerId server, const char *group, GError **error);
void store_save_coverage(Store *store, ServerId server, const char *group, GBytes *packed,
                         const char *refusal);

/* The fields are those of SubscriptionStatus. */
typedef struct {
    SyncMethod method;
    int64_t time;
    int64_t observed_from, complete_to;
    int64_t completed_at; /* What our clock said at `complete_to`. */
    int64_t attempted_at;
    int64_t duplicates, malformed, only_newnews, only_numbers;
    char *error;
} Checkpoint;

/* All zeros if there is none. The caller frees `error`. */
bool store_load_checkpoint(Store *store, ServerId server, const char *pattern,
                           Checkpoint *checkpoint, GError **error);
void store_save_checkpoint(Store *store, ServerId server, const char *pattern,
                           const Checkpoint *checkpoint);

int64_t store_poll_count(Store *store, ServerId server);
void store_set_poll_count(Store *store, ServerId server, int64_t polls);

/* The server of that name in the config; 0 if the store has nothing of it. */
ServerId store_named_server(Store *store, const char *name);

/* Whether the server is known to have the group. */
bool store_server_has_group(Store *store, ServerId server, const char *group);

/* Whether the server listed any member of the article's thread. */
bool store_server_has_thread(Store *store, ServerId server, ArticleId member);

/* Replaces the part of a catalog whose names sort after `after` and up to the last of these
 * entries, which are in order. With no entries it removes all that follow, and notes the time. */
void store_replace_catalog(Store *store, ServerId server, const char *after,
                           const CatalogEntry *entries, gsize count);
