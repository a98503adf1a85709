/* Asking NEWNEWS, and its reply as a set. */
#pragma once

#include "sync/survey.h"

typedef struct {
    Pattern *pattern;
    int64_t since;
    /* If set, it gets each valid ID that this server has not listed yet, as a key to this. The
     * writer is waited for first. */
    GHashTable *unknown;

    GArray *hashes; /* Of the IDs; in order and without repeats once `is_whole`. */
    bool is_whole;
    GError *fault; /* A failure, as against a server that does not offer it. */
    int64_t duplicates, malformed;
    guint replies_left;
    GHashTable *listed; /* The survey's. */
} NewNews;

NewNews *newnews_new(Pattern *pattern, int64_t since, GHashTable *unknown);
void newnews_free(void *data);

/* Sends nothing where the server's clock is unknown, or it has said that it lacks the command. */
void newnews_ask(Survey *survey, NewNews *newnews);

bool newnews_has(const NewNews *newnews, int64_t id_hash);

/* How many of the articles that the numbers showed to be new it does not name. */
int64_t newnews_count_omitted(const NewNews *newnews);
