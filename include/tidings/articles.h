/* Reading articles from the store, one at a time or by query. */
#pragma once

#include "tidings/overview.h"
#include "tidings/query.h"
#include "tidings/store.h"

typedef enum {
    STATE_MISSING, /* Not an article of ours: others only refer to it. */
    STATE_LISTED,
    STATE_MARKED,
    STATE_FETCHED,
    STATE_UNAVAILABLE,
} ArticleState;

/* "listed" and so on, as in queries and JSON; not translated. */
const char *article_state_name(ArticleState state);

/* Includes the marks made through this handle a moment ago, which counts and queries may lack. */
typedef struct {
    ArticleState state : 8; /* Packed, as a thread has one for each article. */
    bool read : 1, starred : 1, mine : 1, hidden : 1;
    bool is_new : 1; /* Unread, and first listed since the user last left any of its groups. */
    int score;
} ArticleStatus;

/* Text is valid, defused UTF-8. For STATE_MISSING only the IDs and the status say anything. */
typedef struct {
    ArticleId id;
    char *message_id;
    char *subject, *author;
    char *raw_subject, *raw_author; /* For header_decode() with a forced charset; or NULL. */
    char **groups;
    int64_t date; /* Or DATE_UNKNOWN. */
    int64_t listed_at;
    int64_t bytes, lines;
    ArticleStatus status;
} ArticleInfo;

/* 0 if nothing in the store has or mentions this ID. */
ArticleId store_find_article(Store *store, const char *message_id);

/* The article filed under a number of a server ("host:port"), or 0. */
ArticleId store_find_numbered(Store *store, const char *address, const char *group, int64_t number);

ArticleInfo *store_article_info(Store *store, ArticleId article, GError **error);
void article_info_free(ArticleInfo *info);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(ArticleInfo, article_info_free)

/* A cheaper part of the above. */
ArticleStatus store_article_status(Store *store, ArticleId article);

/* The whole article as served, with its line ends. ERROR_NOT_FOUND unless it is fetched. */
GBytes *store_article_body(Store *store, ArticleId article, GError **error);

/* The same in pieces, which may end anywhere. */
typedef void PieceTaker(const char *piece, gsize size, void *data);
bool store_read_body(Store *store, ArticleId article, PieceTaker *take, void *data, GError **error);

/* 0 if it is not fetched. Cheap. */
int64_t store_body_size(Store *store, ArticleId article);

typedef enum {
    DETAIL_ID,     /* Only `id` and `message_id` are filled in. */
    DETAIL_INFO,   /* The whole ArticleInfo. */
    DETAIL_THREAD, /* Also `thread` and `parent`. */
} Detail;

typedef struct {
    ArticleInfo info;
    const char *thread; /* The Message-ID at the thread's root, which may be missing. */
    const char *parent; /* That of the nearest listed ancestor, or NULL. */
} Match;

/* Returns false to stop. The match is valid during the call, which may read from the store. */
typedef bool (*MatchVisitor)(const Match *match, void *data);

/* Visits the listed articles that match, oldest first. Hidden ones are included only for `*`, and
 * for queries with an id: or score: term. */
bool store_each_match(Store *store, const Query *query, Detail detail, MatchVisitor visit,
                      void *data, GError **error);

/* -1 on failure. */
int64_t store_count_matches(Store *store, const Query *query, GError **error);

/* What a search for words cannot see. Cheap. */
typedef struct {
    int64_t without_body; /* Listed articles of which only subject and author are searched. */
    int64_t unindexed;    /* Subjects and bodies that CHORE_INDEX has still to reach. */
} SearchGaps;

SearchGaps store_search_gaps(Store *store);
