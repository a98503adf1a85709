#include "tree.h"

typedef struct {
    guint8 branches; /* Children that lead to a row; only "two or more" matters. */
    bool wanted, has_wanted_child, has_hidden_below, shown;
    int row; /* Its own, or that of its nearest shown ancestor. */
} Plan;

/* A group's list also shows where a thread began, and a missing article that was answered. */
static bool gives_context(const ThreadNode *node, const Plan *plan, const Scope *scope)
{
    if (plan->branches != 1 || scope->query)
        return plan->branches > 1;
    if (node->status.state == STATE_MISSING)
        return plan->has_wanted_child;
    return node->parent == NO_PARENT && !node->status.hidden;
}

static void choose_rows(const GArray *nodes, Plan *plans, const Scope *scope, IdSet *kept)
{
    for (int i = (int)nodes->len - 1; i >= 0; i--) {
        const ThreadNode *node = &g_array_index(nodes, ThreadNode, i);
        Plan *plan = &plans[i];
        bool is_hidden = node->status.hidden && !scope->with_hidden;
        /* No rule matches a missing article, so it goes with the answers that it stood for. */
        if (node->status.state == STATE_MISSING)
            is_hidden |= plan->has_hidden_below && !plan->branches;
        plan->wanted =
            node->in_scope || (!is_hidden && g_hash_table_contains(kept, ID_KEY(node->id)));
        plan->shown = plan->wanted || gives_context(node, plan, scope);
        if (node->parent == NO_PARENT)
            continue;
        Plan *parent = &plans[node->parent];
        parent->has_hidden_below |= is_hidden || plan->has_hidden_below;
        if (!plan->shown && !plan->branches)
            continue;
        parent->branches = MIN(parent->branches + 1, 2);
        parent->has_wanted_child |= plan->wanted && node->status.state != STATE_MISSING;
    }
}

static void count_row(TreeTotals *totals, ArticleStatus status)
{
    totals->articles++;
    totals->unread += !status.read;
    totals->fresh += status.is_new;
    totals->marked += status.state == STATE_MARKED;
    totals->fetched += status.state == STATE_FETCHED;
    totals->unavailable += status.state == STATE_UNAVAILABLE;
    totals->starred += status.starred;
}

static void add_rows(Tree *tree, Plan *plans)
{
    for (guint i = 0; i < tree->nodes->len; i++) {
        const ThreadNode *node = &g_array_index(tree->nodes, ThreadNode, i);
        int parent = node->parent == NO_PARENT ? NO_PARENT : plans[node->parent].row;
        plans[i].row = plans[i].shown ? (int)tree->rows->len : parent;
        if (!plans[i].shown)
            continue;
        TreeRow row = {.id = node->id,
                       .parent = parent,
                       .status = node->status,
                       .depth = parent == NO_PARENT ? 0 : tree_row(tree, parent)->depth + 1,
                       .context = !plans[i].wanted || node->status.state == STATE_MISSING};
        g_array_append_val(tree->rows, row);
        if (!row.context)
            count_row(&tree->totals, row.status);
    }
}

static void find_last_children(Tree *tree)
{
    g_autofree bool *has_child = g_new0(bool, tree->rows->len + 1);
    for (int i = (int)tree->rows->len - 1; i >= 0; i--) {
        TreeRow *row = tree_row(tree, i);
        row->last_child = !has_child[row->parent + 1];
        has_child[row->parent + 1] = true;
    }
}

Tree *tree_new(GArray *nodes, ThreadCounts counts, const Scope *scope, IdSet *kept)
{
    Tree *tree = g_new0(Tree, 1);
    tree->nodes = nodes;
    tree->counts = counts;
    tree->rows = g_array_sized_new(FALSE, FALSE, sizeof(TreeRow), nodes->len);
    g_autofree Plan *plans = g_new0(Plan, nodes->len + 1);
    choose_rows(nodes, plans, scope, kept);
    add_rows(tree, plans);
    find_last_children(tree);
    return tree;
}

void tree_free(Tree *tree)
{
    g_array_unref(tree->nodes);
    g_array_unref(tree->rows);
    g_free(tree);
}

int tree_find(const Tree *tree, ArticleId article)
{
    for (int row = 0; row < (int)tree->rows->len; row++) {
        if (tree_row(tree, row)->id == article)
            return row;
    }
    return -1;
}

int tree_first_listed(const Tree *tree, int row)
{
    while (row + 1 < (int)tree->rows->len && tree_row(tree, row)->status.state == STATE_MISSING)
        row++;
    return row;
}
