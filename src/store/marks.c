/* Setting marks, and showing them before they are folded. */
#include "store/internal.h"
#include "store/match.h"

G_STATIC_ASSERT(FLAG_READ == MARK_READ && FLAG_WANTED == MARK_WANTED);
G_STATIC_ASSERT(FLAG_STARRED == MARK_STARRED && FLAG_MINE == MARK_MINE);

enum {
    APPEND_STEP = 2000,   /* Entries in one transaction, which a key may have to wait for. */
    QUICK_FOLD_MAX = 200, /* Entries that a key press may fold. */
    RECENT_MARKS_MAX = 200000,
};

/* Articles with consecutive IDs, so that marking ten million takes little memory. */
typedef struct {
    uint64_t first : 52;
    uint64_t count : 12; /* Up to APPEND_STEP. */
} Run;

struct MarkChange {
    GArray *runs;
    int64_t count;
    Mark mark;
    bool value;
};

/* A value of store->recent_marks has the marks that were set, and above them the cleared ones. */
enum { CLEARED_SHIFT = 8 };

int64_t mark_change_count(const MarkChange *change)
{
    return change->count;
}

void mark_change_free(MarkChange *change)
{
    if (change)
        g_array_unref(change->runs);
    g_free(change);
}

static MarkChange *mark_change_new(Mark mark, bool value)
{
    MarkChange *change = g_new(MarkChange, 1);
    *change = (MarkChange){g_array_new(FALSE, FALSE, sizeof(Run)), 0, mark, value};
    return change;
}

static void mark_change_add(MarkChange *change, ArticleId article)
{
    GArray *runs = change->runs;
    Run *last = runs->len ? &g_array_index(runs, Run, runs->len - 1) : NULL;
    if (last && last->count < APPEND_STEP && (ArticleId)last->first + last->count == article)
        last->count++;
    else
        g_array_append_vals(runs, &(Run){article, 1}, 1);
    change->count++;
}

static void mark_change_offer(MarkChange *change, const ArticleRow *row)
{
    ArticleRow after = *row;
    article_row_mark(&after, change->mark, change->value);
    if ((after.flags ^ row->flags) & ~FLAG_READ_CHOSEN)
        mark_change_add(change, row->id);
}

void article_row_mark(ArticleRow *row, Mark mark, bool value)
{
    if (mark == MARK_WANTED && row->has_body)
        return;
    row->flags = value ? row->flags | (int)mark : row->flags & ~(int)mark;
    if (mark == MARK_WANTED && value)
        row->flags &= ~FLAG_UNAVAILABLE;
    if (mark == MARK_READ)
        row->flags |= FLAG_READ_CHOSEN;
}

void marks_forget_folded(Store *store)
{
    if (g_hash_table_size(store->recent_marks) > 0 &&
        db_get_int(&store->news, "SELECT last_mark FROM main.state") >= store->last_own_mark)
        g_hash_table_remove_all(store->recent_marks);
}

static int recent_marks(const Store *store, ArticleId article)
{
    return GPOINTER_TO_INT(g_hash_table_lookup(store->recent_marks, GSIZE_TO_POINTER(article)));
}

void marks_overlay(Store *store, ArticleRow *row)
{
    int recent = recent_marks(store, row->id);
    for (int mark = MARK_READ; recent && mark <= MARK_MINE; mark <<= 1)
        if (recent & (mark | mark << CLEARED_SHIFT))
            article_row_mark(row, mark, recent & mark);
}

static void note_recent(Store *store, ArticleId article, int mark, bool value)
{
    int others = recent_marks(store, article) & ~(mark | mark << CLEARED_SHIFT);
    g_hash_table_insert(store->recent_marks, GSIZE_TO_POINTER(article),
                        GINT_TO_POINTER(others | (value ? mark : mark << CLEARED_SHIFT)));
}

/* A failure here loses nothing, and the chore will report it. */
static void fold_if_quick(Store *store)
{
    if (!store->batch && journal_backlog(store) <= QUICK_FOLD_MAX && batch_try_begin(store))
        batch_commit(store, NULL);
}

/* Fills `step` from the run `*next` on, and returns how many articles that is. */
static gsize take_step(const GArray *runs, guint *next, ArticleId step[APPEND_STEP])
{
    gsize count = 0;
    for (; *next < runs->len; ++*next) {
        Run run = g_array_index(runs, Run, *next);
        if (count + run.count > APPEND_STEP)
            break;
        for (int i = 0; i < run.count; i++)
            step[count++] = (ArticleId)run.first + i;
    }
    return count;
}

static bool write_change(Store *store, const MarkChange *change, bool value, GError **error)
{
    ArticleId step[APPEND_STEP];
    for (guint next = 0; next < change->runs->len;) {
        if (next > 0)
            db_trim_log(&store->user);
        gsize count = take_step(change->runs, &next, step);
        db_begin(&store->user);
        journal_append(store, step, count, change->mark, value, journal_now());
        if (!store_commit_user(store, error))
            return false;
        for (gsize i = 0; change->count <= RECENT_MARKS_MAX && i < count; i++)
            note_recent(store, step[i], (int)change->mark, value);
    }
    if (change->count > 0)
        fold_if_quick(store);
    return store_check(store, error);
}

MarkChange *store_mark(Store *store, const ArticleId *articles, gsize count, Mark mark, bool value,
                       GError **error)
{
    /* Behind a backlog, what looks like no change may be one. */
    bool is_current = journal_backlog(store) == 0;
    marks_forget_folded(store);
    g_autoptr(MarkChange) change = mark_change_new(mark, value);
    g_autoptr(MarkChange) all = mark_change_new(mark, value);
    for (gsize i = 0; i < count; i++) {
        mark_change_add(all, articles[i]);
        ArticleRow row;
        if (article_row_load(store, articles[i], &row)) {
            marks_overlay(store, &row);
            mark_change_offer(change, &row);
        }
    }
    bool ok = write_change(store, is_current ? change : all, value, error);
    return ok ? g_steal_pointer(&change) : NULL;
}

MarkChange *store_mark_scope(Store *store, const Scope *scope, Mark mark, bool value,
                             GError **error)
{
    if (!store_finish_chores(store, CHORE_MARKS, error))
        return NULL;
    Scope changing = *scope;
    if (mark == MARK_READ && value)
        changing.with_read = false;

    g_autoptr(MarkChange) change = mark_change_new(mark, value);
    Rows rows = match_select(store, &changing, ARTICLE_COLUMNS, "");
    while (db_next(&rows)) {
        ArticleRow row = article_row_from(&rows);
        mark_change_offer(change, &row);
    }
    db_end_rows(&rows);
    return store_check(store, error) && write_change(store, change, value, error)
               ? g_steal_pointer(&change)
               : NULL;
}

bool store_undo_marks(Store *store, const MarkChange *change, GError **error)
{
    return write_change(store, change, !change->value, error);
}

bool store_leave_group(Store *store, const char *group, GError **error)
{
    int64_t last_listing = db_get_int(
        &store->news,
        "SELECT last_listing FROM main.state, newsgroup WHERE name = ? AND left_at < last_listing",
        DB_TEXT(group));
    if (!last_listing)
        return store_check(store, error);
    db_begin(&store->user);
    journal_append_name(store, group, MARK_LEFT_GROUP, last_listing, journal_now());
    if (!store_commit_user(store, error))
        return false;
    fold_if_quick(store);
    return true;
}
