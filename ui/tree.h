/* One thread, cut down to the rows that are worth showing. */
#pragma once

#include "tidings/threads.h"

/* A set of ArticleId. */
typedef GHashTable IdSet;

#define ID_KEY(id) GSIZE_TO_POINTER((gsize)(id))
#define KEY_ID(key) ((ArticleId)GPOINTER_TO_SIZE(key))

typedef struct {
    ArticleId id;
    int parent; /* The row of the nearest ancestor that is shown, or NO_PARENT. */
    int depth;
    bool last_child;
    bool context; /* Shown only to hold the others together. */
    ArticleStatus status;
} TreeRow;

/* Over the rows that are not context. */
typedef struct {
    int articles, unread, fresh, marked, fetched, unavailable, starred;
} TreeTotals;

typedef struct {
    GArray *nodes; /* Of ThreadNode. */
    GArray *rows;  /* Of TreeRow. */
    TreeTotals totals;
    ThreadCounts counts; /* From just before the nodes were loaded. */
    bool stale;
} Tree;

/* Takes the nodes. The rows are those in scope or `kept`, and their context. */
Tree *tree_new(GArray *nodes, ThreadCounts counts, const Scope *scope, IdSet *kept);
void tree_free(Tree *tree);

static inline TreeRow *tree_row(const Tree *tree, int row)
{
    return &g_array_index(tree->rows, TreeRow, row);
}

static inline bool is_to_be_read(ArticleStatus status)
{
    return !status.read && status.state != STATE_UNAVAILABLE;
}

/* -1 if the article has no row. */
int tree_find(const Tree *tree, ArticleId article);

/* The row itself, or for a missing article that of its first listed descendant. */
int tree_first_listed(const Tree *tree, int row);
