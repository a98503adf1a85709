#include "marks.h"

#include "chores.h"
#include "undo.h"
#include "workers.h"

enum { FEW_ARTICLES = 200 };

/* Shared by the errand that makes the change, the undo stack and the errand that takes it back. */
typedef struct {
    GArray *articles; /* Or NULL for the scope. */
    char *group;
    Query *query;
    bool with_hidden;
    Mark mark;
    bool value;
    bool is_few, announces;
    MarkChange *change;
} Marking;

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

static bool make_change(Store *store, void *data, GError **error)
{
    Marking *marking = data;
    Scope scope = {
        .group = marking->group, .query = marking->query, .with_hidden = marking->with_hidden};
    if (marking->articles)
        marking->change = store_mark(store, (ArticleId *)marking->articles->data,
                                     marking->articles->len, marking->mark, marking->value, error);
    else
        marking->change = store_mark_scope(store, &scope, marking->mark, marking->value, error);
    return marking->change != NULL;
}

static bool toggle(Store *store, void *data, GError **error)
{
    Marking *marking = data;
    /* A worker's handle knows of the screen's latest marks only once they are folded. */
    if (!marking->is_few && !store_finish_chores(store, CHORE_MARKS, error))
        return false;
    g_autoptr(GArray) given = marking->articles;
    marking->articles = g_array_new(FALSE, FALSE, sizeof(ArticleId));
    marking->value = false;
    store_hold(store);
    for (guint i = 0; i < given->len; i++) {
        ArticleId article = g_array_index(given, ArticleId, i);
        ArticleStatus status = store_article_status(store, article);
        if (marking->mark == MARK_WANTED && status.state == STATE_FETCHED)
            continue;
        g_array_append_val(marking->articles, article);
        marking->value |=
            marking->mark == MARK_WANTED ? status.state != STATE_MARKED : !status.starred;
    }
    store_release(store);
    return make_change(store, marking, error);
}

static bool take_back(Store *store, void *data, GError **error)
{
    Marking *marking = data;
    return !marking->change || store_undo_marks(store, marking->change, error);
}

static void show_change(Reader *reader, G_GNUC_UNUSED void *data)
{
    reader_reload(reader);
    chores_start(reader);
}

static void carry_out(Reader *reader, const ErrandKind *kind, Marking *marking)
{
    if (marking->is_few)
        errand_run_here(reader, kind, g_rc_box_acquire(marking));
    else
        errand_start(reader, kind, g_rc_box_acquire(marking), NULL);
}

static bool undo_marking(Reader *reader, void *marking, G_GNUC_UNUSED GError **error)
{
    static const ErrandKind kind = {LANE_WRITING, take_back, show_change, marking_release};
    carry_out(reader, &kind, marking);
    return true;
}

static void start_marking(Reader *reader, const ErrandKind *kind, Marking *plan, const char *what)
{
    Marking *marking = g_rc_box_dup(sizeof *plan, plan);
    marking->is_few = plan->articles && plan->articles->len <= FEW_ARTICLES;
    undo_push(reader, what, undo_marking, marking, marking_release);
    carry_out(reader, kind, marking);
}

static const ErrandKind SETTING = {LANE_WRITING, make_change, show_change, marking_release};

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

static char *describe(const Marking *marking)
{
    guint count = marking->articles->len;
    return g_strdup_printf(wording(marking->mark, marking->value, count), digits(count).text);
}

void marks_set(Reader *reader, GArray *articles, Mark mark, bool value, bool announce)
{
    Marking plan = {.articles = g_array_ref(articles), .mark = mark, .value = value};
    g_autofree char *what = describe(&plan);
    if (announce)
        reader_say(reader, "%s", what);
    start_marking(reader, &SETTING, &plan, what);
}

static void show_toggle(Reader *reader, void *data)
{
    const Marking *marking = data;
    g_autofree char *what = marking->articles->len > 0 ? describe(marking) : NULL;
    undo_revise(reader, marking, what);
    if (!what)
        reader_say(reader, "%s", _("That is fetched already."));
    else if (marking->announces || marking->articles->len > 1)
        reader_say(reader, "%s", what);
    show_change(reader, data);
}

void marks_toggle(Reader *reader, GArray *articles, Mark mark, bool announce)
{
    static const ErrandKind kind = {LANE_WRITING, toggle, show_toggle, marking_release};
    Marking plan = {
        .articles = g_array_ref(articles), .mark = mark, .value = true, .announces = announce};
    g_autofree char *what = describe(&plan);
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
