#include "marks.h"

#include "chores.h"
#include "undo.h"
#include "workers.h"

enum { FEW_ARTICLES = 200 };

/* Shared by the errand that makes the change, the undo stack and the errand that takes it back. */
typedef struct {
    GArray *articles; /* NULL for the scope, and for many once they are marked. */
    char *group;
    Query *query;
    bool with_hidden;
    Mark mark;
    bool value;
    bool announces;
    guint chosen; /* How many of the articles choose() has kept. */
    MarkChange *change;
} Marking;

/* One errand about a marking. Those that wait for the worker are in reader->markings. */
typedef struct {
    Reader *reader;
    Marking *marking;
    bool undoes, is_queued;
} Turn;

static void marking_clear(void *data)
{
    Marking *marking = data;
    g_clear_pointer(&marking->articles, g_array_unref);
    g_free(marking->group);
    g_clear_pointer(&marking->query, query_unref);
    g_clear_pointer(&marking->change, mark_change_free);
}

static void marking_release(void *marking)
{
    g_rc_box_release_full(marking, marking_clear);
}

static bool is_few(const Marking *marking)
{
    return marking->articles && marking->articles->len <= FEW_ARTICLES;
}

static void turn_free(void *data)
{
    Turn *turn = data;
    g_queue_remove(&turn->reader->markings, turn);
    /* The undo stack needs only the change, which is far smaller. */
    if (!is_few(turn->marking))
        g_clear_pointer(&turn->marking->articles, g_array_unref);
    marking_release(turn->marking);
    g_free(turn);
}

/* A worker's handle knows of the screen's latest marks only once they are folded. If that fails,
 * the new ones must still be written. */
static void learn_marks(Store *store, const Turn *turn)
{
    if (turn->is_queued)
        store_finish_chores(store, CHORE_MARKS, NULL);
}

static bool mark_articles(Store *store, Marking *marking, const GArray *articles, GError **error)
{
    marking->change = store_mark(store, (ArticleId *)articles->data, articles->len, marking->mark,
                                 marking->value, error);
    return marking->change != NULL;
}

static bool make_change(Store *store, void *data, GError **error)
{
    Marking *marking = ((Turn *)data)->marking;
    if (marking->articles) {
        learn_marks(store, data);
        return mark_articles(store, marking, marking->articles, error);
    }
    Scope scope = {
        .group = marking->group, .query = marking->query, .with_hidden = marking->with_hidden};
    marking->change = store_mark_scope(store, &scope, marking->mark, marking->value, error);
    return marking->change != NULL;
}

/* Goes by the store at this moment, since the rows of a large tree lag behind it. */
static bool choose(Store *store, void *data, GError **error)
{
    Marking *marking = ((Turn *)data)->marking;
    Mark mark = marking->mark;
    learn_marks(store, data);
    g_autoptr(GArray) chosen = g_array_new(FALSE, FALSE, sizeof(ArticleId));
    marking->value = false;
    store_hold(store);
    for (guint i = 0; i < marking->articles->len; i++) {
        ArticleId article = g_array_index(marking->articles, ArticleId, i);
        ArticleStatus status = store_article_status(store, article);
        if ((mark == MARK_WANTED && status.state == STATE_FETCHED) ||
            (mark == MARK_READ && status.read))
            continue;
        g_array_append_val(chosen, article);
        marking->value |= !(mark == MARK_WANTED && status.state == STATE_MARKED) &&
                          !(mark == MARK_STARRED && status.starred);
    }
    store_release(store);
    marking->chosen = chosen->len;
    return mark_articles(store, marking, chosen, error);
}

static bool take_back(Store *store, void *data, GError **error)
{
    const Marking *marking = ((Turn *)data)->marking;
    return !marking->change || store_undo_marks(store, marking->change, error);
}

static void show_change(Reader *reader, G_GNUC_UNUSED void *data)
{
    reader_reload(reader);
    chores_start(reader);
}

static bool marks_as_read(const Turn *turn)
{
    return !turn->undoes && turn->marking->mark == MARK_READ && turn->marking->value;
}

/* It must then wait its turn, or the earlier change would overrule it. A catch-up, or undoing
 * many marks, may take in any article. Only reading on need not wait for a catch-up. */
static bool meets_queued(const Turn *turn)
{
    const Marking *few = turn->marking;
    if (!turn->reader->markings.head)
        return false;
    g_autoptr(GHashTable) ids = g_hash_table_new(g_int64_hash, g_int64_equal);
    for (guint i = 0; i < few->articles->len; i++)
        g_hash_table_add(ids, &g_array_index(few->articles, ArticleId, i));
    for (const GList *link = turn->reader->markings.head; link; link = link->next) {
        const Turn *earlier = link->data;
        const GArray *articles = earlier->marking->articles;
        if (earlier->marking->mark != few->mark)
            continue;
        if (!articles && (earlier->undoes || !marks_as_read(turn)))
            return true;
        for (guint i = 0; articles && i < articles->len; i++)
            if (g_hash_table_contains(ids, &g_array_index(articles, ArticleId, i)))
                return true;
    }
    return false;
}

static void carry_out(Reader *reader, const ErrandKind *kind, Marking *marking)
{
    Turn *turn = g_new(Turn, 1);
    *turn = (Turn){reader, g_rc_box_acquire(marking), .undoes = kind->run == take_back};
    turn->is_queued = !is_few(marking) || meets_queued(turn);
    if (!turn->is_queued) {
        errand_run_here(reader, kind, turn);
        return;
    }
    g_queue_push_tail(&reader->markings, turn);
    errand_start(reader, kind, turn, NULL);
}

static bool undo_marking(Reader *reader, void *marking, G_GNUC_UNUSED GError **error)
{
    static const ErrandKind kind = {LANE_WRITING, take_back, show_change, turn_free};
    carry_out(reader, &kind, marking);
    return true;
}

static void start_marking(Reader *reader, const ErrandKind *kind, Marking *plan, const char *what)
{
    Marking *marking = g_rc_box_dup(sizeof *plan, plan);
    undo_push(reader, what, undo_marking, marking, marking_release);
    carry_out(reader, kind, marking);
}

static const ErrandKind SETTING = {LANE_WRITING, make_change, show_change, turn_free};

static const char *wording(Mark mark, bool value, guint count)
{
    if (mark == MARK_READ)
        return value ? ngettext("Marked %s article as read.", "Marked %s articles as read.", count)
                     : ngettext("Marked %s article as unread.", "Marked %s articles as unread.",
                                count);
    if (mark == MARK_WANTED)
        return value ? ngettext("Marked %s article for fetching.",
                                "Marked %s articles for fetching.", count)
                     : ngettext("Unmarked %s article.", "Unmarked %s articles.", count);
    return value ? ngettext("Starred %s article.", "Starred %s articles.", count)
                 : ngettext("Unstarred %s article.", "Unstarred %s articles.", count);
}

static char *describe(Mark mark, bool value, guint count)
{
    return g_strdup_printf(wording(mark, value, count), digits(count).text);
}

void marks_set(Reader *reader, GArray *articles, Mark mark, bool value, bool announce)
{
    g_autofree char *what = describe(mark, value, articles->len);
    if (announce)
        reader_say(reader, "%s", what);
    Marking plan = {.articles = g_array_ref(articles), .mark = mark, .value = value};
    start_marking(reader, &SETTING, &plan, what);
}

static void show_choice(Reader *reader, void *data)
{
    const Marking *marking = ((Turn *)data)->marking;
    g_autofree char *what =
        marking->chosen ? describe(marking->mark, marking->value, marking->chosen) : NULL;
    bool is_standing = undo_revise(reader, marking, what);
    if (!what && marking->mark == MARK_WANTED)
        reader_say(reader, "%s", _("That is fetched already."));
    else if (what && is_standing && (marking->announces || marking->chosen > 1))
        reader_say(reader, "%s", what);
    show_change(reader, data);
}

void marks_choose(Reader *reader, GArray *articles, Mark mark, bool announce)
{
    static const ErrandKind kind = {LANE_WRITING, choose, show_choice, turn_free};
    g_autofree char *what = describe(mark, true, articles->len);
    /* Until choose() has looked, it counts as setting the mark. */
    Marking plan = {
        .articles = g_array_ref(articles), .mark = mark, .value = true, .announces = announce};
    start_marking(reader, &kind, &plan, what);
}

void marks_catch_up(Reader *reader, const Scope *scope, const char *name)
{
    g_autofree char *what = g_strdup_printf(_("Caught up %s."), name);
    start_marking(reader, &SETTING,
                  &(Marking){.group = g_strdup(scope->group),
                             .query = scope->query ? query_ref(scope->query) : NULL,
                             .with_hidden = scope->with_hidden,
                             .mark = MARK_READ,
                             .value = true},
                  what);
    undo_announce(reader);
}
