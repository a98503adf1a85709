/* What the store's files share. */
#pragma once

#include "store/db.h"
#include "tidings/articles.h"
#include "tidings/listing.h"
#include "tidings/marks.h"
#include "tidings/observation.h"
#include "tidings/ranges.h"
#include "tidings/subscriptions.h"

/* In article.flags, above the Marks. SQL spells the numbers out with FLAG_SQL(). */
#define FLAG_READ 1
#define FLAG_WANTED 2
#define FLAG_STARRED 4
#define FLAG_MINE 8
#define FLAG_UNAVAILABLE 16
#define FLAG_HIDDEN 32
#define FLAG_READ_CHOSEN 64   /* Read or unread was set, so imported ranges no longer apply. */
#define FLAG_BODY_EXPIRED 128 /* Automatic fetches skip it. */
#define FLAG_EXPIRED 256      /* A tombstone: it is never listed again. */
#define FLAGS_NOTED 30        /* The condition of the index article_noted. */
#define FLAG_SQL(flags) "(" G_STRINGIFY(flags) ")"

/* A row of the table `article`, but for its text and its parent. */
typedef struct {
    ArticleId id, thread;
    int64_t listing; /* 0 if it is not listed. */
    int64_t sort_date;
    int flags, score;
    bool has_body;
} ArticleRow;

/* For `article AS a`; read them with article_row_from(). */
#define ARTICLE_COLUMNS                                                                            \
    "a.id, a.thread, a.listing, a.sort_date, a.flags, a.score, "                                   \
    "EXISTS (SELECT 1 FROM body WHERE article = a.id)"
enum { ARTICLE_COLUMN_COUNT = 7 };

typedef struct {
    int64_t id, left_at;
    GroupCounts change;
    int64_t last_change;           /* The last of the batch's `changes` that it has counted. */
    int64_t arrival_day, arrivals; /* A run of one day's, not yet written. */
} Group;

typedef struct {
    SourceId id;
    Group *group;
    Ranges *read; /* NULL until read_ranges_cover() has asked. */
} Source;

typedef struct Filings Filings;

/* The open write transaction on the news. What it caches, no one else can change meanwhile. */
typedef struct {
    int64_t started, changes;
    int64_t last_article, last_listing, last_body, last_mark, listed, fetched;
    GHashTable *groups;    /* ID -> Group */
    GHashTable *servers;   /* ServerId -> (group name -> Source) */
    GHashTable *nodes;     /* Message-ID -> Node, in threading.c */
    GHashTable *merges;    /* thread -> the thread that took it in */
    GHashTable *summaries; /* Changes not yet written, in tally.c */
    Filings *filings;      /* Likewise, in filings.c */
    GArray *new_ids;       /* Likewise, in id_index.c */
    GArray *to_score;      /* ArticleId */
    GArray *relinked;      /* Members of threads in which the ancestry of older articles changed. */
    GArray *read_before;   /* ArticleId, read according to an imported newsrc. */
    ArticleId last_marked;
    bool has_id_filter; /* The handle's filter knows every ID. */
} Batch;

typedef struct {
    uint64_t *words; /* NULL until it pays. */
    int64_t size, added;
    ArticleId filled_to;
} IdFilter;

enum { DAY_SECONDS = 24 * 3600 };

typedef struct Scorer Scorer;

struct Store {
    Db news, user;
    Db index; /* Opened when first needed; see index_open(). */
    char *folder, *rules_path;
    GHashTable *addresses;
    Batch *batch;
    IdFilter id_filter;
    Rows holder; /* Left unfinished while `holds` is above 0. */
    int holds;

    GHashTable *recent_marks; /* By ArticleId, until they are folded; see marks.c. */
    int64_t last_own_mark, synced_mark;
    Scorer *scorer;
    struct Matcher *matcher;
    sqlite3_stmt *thread_loader;
    bool has_large_cache, has_checked_charsets;
};

/* store.c */

/* The array, or NULL after a failure. */
GArray *store_checked_array(Store *store, GArray *array, GError **error);
GPtrArray *store_checked_pointers(Store *store, GPtrArray *array, GError **error);

/* Ends a transaction on the user's file, keeping nothing if any file failed meanwhile. */
bool store_commit_user(Store *store, GError **error);
bool store_commit_user_durably(Store *store, GError **error);

/* batch.c */

/* As store_begin() and store_commit(), but they wait neither for writers nor for the disk. */
bool batch_try_begin(Store *store);
bool batch_commit(Store *store, GError **error);
void batch_free(Batch *batch);
Group *batch_group(Store *store, int64_t id);
Source *batch_source(Store *store, ServerId server, const char *group);

/* A table keyed by an int64_t at the start of its values, which it frees. */
GHashTable *table_by_id(void);

/* articles.c */
ArticleRow article_row_from(const Rows *rows);
bool article_row_load(Store *store, ArticleId id, ArticleRow *row);
ArticleState article_row_state(const ArticleRow *row);

/* With this handle's recent marks. `left_at` is the last listing that is not new. */
ArticleStatus article_row_status(Store *store, ArticleRow row, int64_t left_at);
bool article_info_fill(Store *store, ArticleId article, ArticleInfo *info);
void article_info_clear(ArticleInfo *info);

/* The SQL for `left_at` of `article AS a` when no one group is meant. */
#define LEFT_ANY_GROUP_SQL "(SELECT max(left_at) FROM filed WHERE article = a.id)"

/* bodies.c: store_article_body() by way of spool.h. It leaves a failure in store->news. */
GBytes *body_spool(Store *store, ArticleId article);

/* id_filter.c */
void id_filter_begin(Store *store);
void id_filter_add(Store *store, int64_t hash);
bool id_filter_rules_out(const Store *store, int64_t hash);

/* Only for a batch that was kept, as the IDs of any other are used again. */
void id_filter_commit(Store *store, const Batch *batch);

/* id_index.c */
int64_t message_id_hash(const char *message_id);

/* Leaves `rows` at the article's ID, thread and claim. It may miss those of batch->nodes. */
bool id_index_find(Store *store, const char *message_id, Rows *rows);
void id_index_add(Store *store, const char *message_id, ArticleId article);
void id_index_flush(Store *store);

/* Whether it has just the entries that it should, by a checksum. */
bool id_index_adds_up(Store *store);

/* threading.c */

/* Finds a Message-ID, or makes a row for it in a thread of its own. */
ArticleId threading_intern(Store *store, const char *message_id);

/* Lists a new article in its thread, and puts the IDs of its references in `references`. `row` has
 * the new listing and date, and is that of a missing article or else has the ID 0. */
void threading_link(Store *store, const Overview *overview, ArticleRow *row, ArticleId *references);

/* tally.c */

/* Writes an article's flags and score, and moves the counts from its old row to its new one. */
void tally_change(Store *store, const ArticleRow *before, const ArticleRow *after);

/* Counts an article into a group that it was not in. */
void tally_arrival(Store *store, Group *group, const ArticleRow *row);
GHashTable *tally_summaries_new(void);
void tally_merge_threads(Store *store, ArticleId from, ArticleId into);
void tally_flush(Store *store);

/* filings.c */

Filings *filings_new(void);
void filings_free(Filings *filings);
void filings_flush(Store *store);

/* Adds to the counts of an article's sources: those that are stored, or those just noted. */
void filings_count(Store *store, ArticleId article, int listed, int fetched);
void filings_note(Store *store, SourceId source);
void filings_count_noted(Store *store, int listed, int fetched);

/* journal.c */

/* Appends one entry for each article, in the caller's transaction on the user's file. */
void journal_append(Store *store, const ArticleId *articles, gsize count, Mark mark, bool value,
                    int64_t at);
void journal_append_name(Store *store, const char *name, int mark, int64_t value, int64_t at);
enum { MARK_LEFT_GROUP = 0, AT_UNKNOWN = 0 };
int64_t journal_now(void);
int64_t journal_end(Store *store);
int64_t journal_backlog(Store *store);

/* Applies some of the backlog, in the open batch; returns whether any is left. */
bool journal_fold(Store *store);

/* marks.c */

/* Call the first before reading rows, and the second on each. */
void marks_forget_folded(Store *store);
void marks_overlay(Store *store, ArticleRow *row);
void article_row_mark(ArticleRow *row, Mark mark, bool value);

/* sightings.c */
SourceId store_find_source(Store *store, const char *address, const char *group);

/* Sightings have no index by source. This finds, by its threads, a superset of those of ?1. */
#define SOURCE_ARTICLES                                                                            \
    "SELECT a.id FROM summary s CROSS JOIN article a ON a.thread = s.thread "                      \
    "WHERE s.newsgroup = (SELECT newsgroup FROM source WHERE id = ?1)"

/* read_ranges.c */
void read_ranges_forget(Store *store, SourceId source);
bool read_ranges_cover(Store *store, Source *source, int64_t number);

/* False if it adds no number. A group that was not imported before gets the position. */
bool read_ranges_import(Store *store, const char *address, const char *group, const char *ranges,
                        int64_t position);

/* transfer_marks.c: the marks' part of store_merge_offers(). */
bool offered_marks_merge(Store *store, bool keep, int64_t *changes, GError **error);

/* recoding.c */
bool recoding_do_chore(Store *store, bool *more, GError **error);

/* scorer.c and rescoring.c */
void scores_update_batch(Store *store);
bool scores_do_chore(Store *store, bool *more, GError **error);
bool scores_need_index(Store *store);
void scorer_free(Scorer *scorer);

/* index.c */

/* Of one body's text. At 256 KiB each, no article within the limit has that many. */
#define PORTIONS_MAX 4096

/* Opens store->index, and attaches it to store->news as `words`. */
void index_open(Store *store);
bool index_do_chore(Store *store, bool *more, GError **error);

/* Empties the index, which CHORE_INDEX then fills again. */
bool index_clear(Store *store, GError **error);

/* index_feed.c */

typedef struct {
    ArticleId article;
    int portion; /* From 0, and below PORTIONS_MAX. */
    char *text;
} BodyText;

typedef struct IndexFeed IndexFeed;

/* Decodes the bodies after `done` and up to `end`, in the order of their articles, and then syncs
 * store->news, which is the feed's alone until its end. Take every text, and free each. */
IndexFeed *index_feed_start(Store *store, int64_t done, int64_t end);
bool index_feed_next(IndexFeed *feed, BodyText *text);
void index_feed_end(IndexFeed *feed);

/* observation.c: NULL if the column is damaged. */
Coverage *coverage_of_row(Rows *rows, int column);

/* verify.c: the first also fails if the user's own file is damaged. */
bool verify_news(Store *store, GPtrArray *faults, GError **error);
bool verify_index(Store *store, GPtrArray *faults, GError **error);

/* tokenizer.c */
void tokenizer_register(Db *db);

/* tree.c */

/* The IDs of an article and of all that descend from it. */
GArray *tree_descendants(Store *store, ArticleId article);

/* store_load_thread() for all articles. `message_ids` gets a GRefString for each node. */
GArray *tree_load_named(Store *store, ArticleId member, GPtrArray *message_ids);
