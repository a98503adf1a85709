/* Arranging one thread as a tree, without recursion. */
#include <string.h>

#include "store/internal.h"
#include "store/match.h"

typedef struct Member Member;
struct Member {
    ArticleId id, parent_id;
    int64_t sort_date;
    const char *message_id;
    ArticleStatus status;

    Member *parent, *first_child, *last_child, *next_sibling;
    const Member *reached_from; /* By the search for loops. */
    bool in_scope, is_attached;
    int position;
};

typedef struct {
    GArray *members; /* By date, missing ones last. */
    GStringChunk *names;
    Member top; /* Above the roots. */
} Tree;

static void tree_clear(Tree *tree)
{
    g_array_unref(tree->members);
    g_string_chunk_free(tree->names);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Tree, tree_clear)

static Member *member_at(const Tree *tree, guint index)
{
    return &g_array_index(tree->members, Member, index);
}

static bool is_listed(const Member *member)
{
    return member->status.state != STATE_MISSING;
}

ArticleId store_thread_of(Store *store, ArticleId article)
{
    return db_get_int(&store->news, "SELECT thread FROM article WHERE id = ?", DB_INT(article));
}

ThreadCounts store_thread_counts(Store *store, ArticleId thread)
{
    g_auto(Rows) rows =
        db_query(&store->news, "SELECT sum(listed), sum(unread) FROM summary WHERE thread = ?",
                 DB_INT(thread));
    return db_next(&rows) ? (ThreadCounts){db_int(&rows, 0), db_int(&rows, 1)} : (ThreadCounts){0};
}

ArticleId store_parent_of(Store *store, ArticleId article)
{
    return db_get_int(&store->news, "SELECT parent FROM article WHERE id = ?", DB_INT(article));
}

static int compare_members(const void *a, const void *b)
{
    const Member *left = a;
    const Member *right = b;
    if (left->sort_date != right->sort_date)
        return left->sort_date < right->sort_date ? -1 : 1;
    return strcmp(left->message_id, right->message_id);
}

#define MEMBER_COLUMNS ARTICLE_COLUMNS ", a.parent, a.message_id"

static void read_members(Store *store, Tree *tree, Rows *rows)
{
    tree->members = g_array_new(FALSE, FALSE, sizeof(Member));
    tree->names = g_string_chunk_new(4096);
    while (db_next(rows)) {
        int column = ARTICLE_COLUMN_COUNT;
        ArticleRow row = article_row_from(rows);
        Member member = {.id = row.id, .sort_date = row.listing ? row.sort_date : INT64_MAX};
        member.parent_id = db_int(rows, column++);
        member.message_id = g_string_chunk_insert(tree->names, db_text(rows, column++));
        member.status = article_row_status(store, row, db_int(rows, column++));
        member.in_scope = db_int(rows, column);
        g_array_append_val(tree->members, member);
    }
    g_array_sort(tree->members, compare_members);
}

static void find_parents(Tree *tree)
{
    g_autoptr(GHashTable) by_id = g_hash_table_new(g_int64_hash, g_int64_equal);
    for (guint i = 0; i < tree->members->len; i++)
        g_hash_table_add(by_id, member_at(tree, i));
    for (guint i = 0; i < tree->members->len; i++)
        member_at(tree, i)->parent = g_hash_table_lookup(by_id, &member_at(tree, i)->parent_id);
}

/* The earliest member of a loop becomes a root. */
static void cut_loops(Tree *tree)
{
    for (guint i = 0; i < tree->members->len; i++) {
        Member *start = member_at(tree, i);
        Member *at = start;
        for (; at && !at->reached_from; at = at->parent)
            at->reached_from = start;
        if (!at || at->reached_from != start)
            continue;
        Member *earliest = at;
        for (Member *other = at->parent; other != at; other = other->parent)
            earliest = MIN(earliest, other);
        earliest->parent = NULL;
    }
}

/* A missing article joins its siblings along with its earliest listed child, or never. */
static void attach_children(Tree *tree)
{
    for (guint i = 0; i < tree->members->len && is_listed(member_at(tree, i)); i++) {
        Member *member = member_at(tree, i);
        do {
            Member *parent = member->parent ? member->parent : &tree->top;
            *(parent->last_child ? &parent->last_child->next_sibling : &parent->first_child) =
                member;
            parent->last_child = member;
            member->is_attached = true;
            member = member->parent;
        } while (member && !is_listed(member) && !member->is_attached);
    }
}

static void arrange(Store *store, Tree *tree, Rows *rows)
{
    read_members(store, tree, rows);
    find_parents(tree);
    cut_loops(tree);
    attach_children(tree);
}

/* The next in preorder, staying below `limit` if that is given. */
static Member *following(const Member *member, const Member *limit)
{
    if (member->first_child)
        return member->first_child;
    while (member && member != limit && !member->next_sibling)
        member = member->parent;
    return member && member != limit ? member->next_sibling : NULL;
}

static GArray *flatten(const Tree *tree, GPtrArray *message_ids)
{
    GArray *nodes = g_array_sized_new(FALSE, FALSE, sizeof(ThreadNode), tree->members->len);
    for (Member *member = tree->top.first_child; member; member = following(member, NULL)) {
        member->position = (int)nodes->len;
        ThreadNode node = {.id = member->id,
                           .parent = member->parent ? member->parent->position : NO_PARENT,
                           .in_scope = member->in_scope,
                           .status = member->status};
        if (member->parent)
            node.depth = g_array_index(nodes, ThreadNode, node.parent).depth + 1;
        g_array_append_val(nodes, node);
        if (message_ids)
            g_ptr_array_add(message_ids, g_ref_string_new(member->message_id));
    }
    return nodes;
}

static void arrange_whole(Store *store, ArticleId member, Tree *tree)
{
    g_auto(Rows) rows = db_query(&store->news,
                                 "SELECT " MEMBER_COLUMNS ", 0, 1 FROM article a "
                                 "WHERE thread = (SELECT thread FROM article WHERE id = ?)",
                                 DB_INT(member));
    arrange(store, tree, &rows);
}

GArray *tree_load_named(Store *store, ArticleId member, GPtrArray *message_ids)
{
    g_auto(Tree) tree = {0};
    arrange_whole(store, member, &tree);
    return flatten(&tree, message_ids);
}

GArray *tree_descendants(Store *store, ArticleId article)
{
    g_auto(Tree) tree = {0};
    arrange_whole(store, article, &tree);
    GArray *ids = g_array_new(FALSE, FALSE, sizeof(ArticleId));
    for (guint i = 0; i < tree.members->len; i++) {
        const Member *root = member_at(&tree, i);
        if (root->id == article)
            for (const Member *member = root; member; member = following(member, root))
                g_array_append_val(ids, member->id);
    }
    return ids;
}

GArray *store_load_thread(Store *store, ArticleId member, const Scope *scope, GError **error)
{
    marks_forget_folded(store);
    Scope tested = *scope;
    const MatchSet *matches = scope->query ? scope->matches : NULL;
    if (matches) {
        tested.query = NULL;
        tested.with_hidden = true;
    }
    g_autofree char *condition = match_condition(store, &tested);
    matcher_set_window(store->matcher, 0, INT64_MAX);
    g_autofree char *sql = sql_format(
        "SELECT " MEMBER_COLUMNS ", coalesce((SELECT left_at FROM newsgroup WHERE name = %Q), %s), "
        "%s FROM " ARTICLES_WITH_LISTINGS
        " WHERE a.thread = (SELECT thread FROM article WHERE id = ?)",
        scope->group, LEFT_ANY_GROUP_SQL, condition);

    g_auto(Tree) tree = {0};
    Rows rows = db_query_again(&store->news, &store->thread_loader, sql, DB_INT(member));
    arrange(store, &tree, &rows);
    db_end_rows(&rows);
    for (guint i = 0; matches && i < tree.members->len; i++)
        member_at(&tree, i)->in_scope &= match_set_contains(matches, member_at(&tree, i)->id);
    return store_checked_array(store, flatten(&tree, NULL), error);
}
