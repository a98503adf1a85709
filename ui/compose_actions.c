/* The actions that start a draft, and the questions that they ask first. */
#include "bodies.h"
#include "compose.h"
#include "groups_view.h"
#include "handlers.h"
#include "menu.h"
#include "outbox.h"
#include "threads_view.h"
#include "workers.h"

enum { PARAGRAPH_CELLS = 66 };

/* A draft about an article, until that is fetched and parsed. */
typedef struct {
    ComposeKind kind;
    bool quotes_part;
    ThreadsView *view;
    ArticleId parent;
    char *charset;
    Composition *composition;
} Answer;

void act_post(Reader *reader)
{
    const char *named = g_steal_pointer(&reader->argument);
    g_autoptr(Composition) composition =
        composition_new(COMPOSE_NEW, NULL, named ? named : group_in_view(reader));
    compose_start(reader, composition);
}

static void choose_route(Reader *reader, int index, void *data)
{
    Composition *composition = data;
    composition->kind = index == 0 ? COMPOSE_REPLY : COMPOSE_FOLLOW_UP;
    compose_start(reader, composition);
}

static void start_as_asked(Reader *reader, Composition *composition)
{
    if (composition->kind != COMPOSE_FOLLOW_UP || !article_wants_mail(composition->parent)) {
        compose_start(reader, composition);
        return;
    }
    Menu *menu = menu_new(_("Followup-To: poster"),
                          _("The author asks for answers by mail, and not in the newsgroup."),
                          choose_route, composition_ref(composition), composition_unref);
    menu_add(menu, 'r', "%s", _("Reply to the author by mail"));
    menu_add(menu, 'f', "%s", _("Follow up to the newsgroup all the same"));
    menu_show(reader, menu);
}

static void offer_paragraphs(Reader *reader, Composition *composition, const char *title,
                             Choice chosen)
{
    Menu *menu = menu_new(title, NULL, chosen, composition_ref(composition), composition_unref);
    for (guint i = composition->first_quoted; i < composition->paragraphs->len; i++)
        menu_add(menu, 0, "%s", (char *)composition->paragraphs->pdata[i]);
    menu_show(reader, menu);
}

static void choose_last(Reader *reader, int index, void *data)
{
    Composition *composition = data;
    article_keep_paragraphs(composition->parent, composition->first_quoted,
                            composition->first_quoted + index);
    start_as_asked(reader, composition);
}

static void choose_first(Reader *reader, int index, void *data)
{
    Composition *composition = data;
    composition->first_quoted = index;
    offer_paragraphs(reader, composition, _("Quote up to this paragraph"), choose_last);
}

/* NULL if it has none. */
static GPtrArray *paragraph_starts(const Article *article)
{
    g_auto(GStrv) paragraphs = article_paragraphs(article);
    GPtrArray *starts = *paragraphs ? g_ptr_array_new_with_free_func(g_free) : NULL;
    for (char **paragraph = paragraphs; *paragraph; paragraph++)
        g_ptr_array_add(starts, cells_truncate(g_strdelimit(g_strchomp(*paragraph), "\n\t\f", ' '),
                                               PARAGRAPH_CELLS));
    return starts;
}

static bool load_parent(Store *store, void *data, GError **error)
{
    Answer *answer = data;
    g_autoptr(GBytes) bytes = store_article_body(store, answer->parent, error);
    g_autoptr(ArticleInfo) info = bytes ? store_article_info(store, answer->parent, error) : NULL;
    Article *article = info ? article_parse(bytes, answer->charset, error) : NULL;
    if (!article)
        return false;
    answer->composition = composition_new(answer->kind, article, NULL);
    answer->composition->sent = store_find_sent(store, info->message_id);
    answer->composition->paragraphs = answer->quotes_part ? paragraph_starts(article) : NULL;
    return true;
}

static void ask_about_parent(Reader *reader, void *data)
{
    Composition *composition = ((Answer *)data)->composition;
    g_clear_pointer(&reader->message, g_free);
    if (reader->prompt || reader->menu)
        return;
    if (composition->paragraphs)
        offer_paragraphs(reader, composition, _("Quote from this paragraph"), choose_first);
    else
        start_as_asked(reader, composition);
}

static void answer_free(void *data)
{
    Answer *answer = data;
    g_free(answer->charset);
    g_clear_pointer(&answer->composition, composition_unref);
    g_free(answer);
}

static void start_answer(Reader *reader, GArray *articles, void *plan)
{
    static const ErrandKind kind = {LANE_RENDERING, load_parent, ask_about_parent, answer_free};
    Answer *answer = g_memdup2(plan, sizeof *answer);
    ThreadsView *view = answer->view;
    answer->parent = g_array_index(articles, ArticleId, 0);
    answer->charset = g_strdup(view->charset);
    if (store_body_size(reader->store, answer->parent) <= QUICK_ARTICLE_BYTES) {
        errand_run_here(reader, &kind, answer);
        return;
    }
    reader_advise(reader, _("Preparing the draft; {cancel} cancels."));
    errand_start(reader, &kind, answer, &view->errand);
}

static void answer_article(Reader *reader, Answer plan)
{
    plan.view = threads_view(reader);
    g_autoptr(ArticleInfo) info = threads_view_article(plan.view);
    if (!info)
        return;
    g_autoptr(GArray) articles = g_array_new(FALSE, FALSE, sizeof(ArticleId));
    g_array_append_val(articles, info->id);
    bodies_ensure(reader, &plan.view->bodies, articles,
                  (WithBodies){start_answer, g_memdup2(&plan, sizeof plan), g_free});
}

void act_follow_up(Reader *reader)
{
    answer_article(reader, (Answer){.kind = COMPOSE_FOLLOW_UP});
}

void act_follow_up_part(Reader *reader)
{
    answer_article(reader, (Answer){.kind = COMPOSE_FOLLOW_UP, .quotes_part = true});
}

void act_reply(Reader *reader)
{
    answer_article(reader, (Answer){.kind = COMPOSE_REPLY});
}

void act_forward(Reader *reader)
{
    answer_article(reader, (Answer){.kind = COMPOSE_FORWARD});
}

static void withdraw_post(Reader *reader, ComposeKind kind)
{
    g_autoptr(Post) post = outbox_selected(reader);
    if (!post)
        return;
    if (post->state != POST_SENT || !post->message_id) {
        reader_warn(reader, "%s",
                    _("Only an article that was posted can be cancelled or superseded."));
        return;
    }
    g_autoptr(GError) error = NULL;
    g_autoptr(GBytes) bytes = store_post_article(reader->store, post->id, &error);
    Article *article = bytes ? article_parse(bytes, NULL, &error) : NULL;
    if (!reader_check(reader, error))
        return;
    g_autoptr(Composition) composition = composition_new(kind, article, NULL);
    composition->sent = post->id;
    compose_start(reader, composition);
}

static void withdraw(Reader *reader, ComposeKind kind)
{
    if (reader_view(reader)->context & IN_THREADS)
        answer_article(reader, (Answer){.kind = kind});
    else
        withdraw_post(reader, kind);
}

void act_cancel_article(Reader *reader)
{
    withdraw(reader, COMPOSE_CANCEL);
}

void act_supersede(Reader *reader)
{
    withdraw(reader, COMPOSE_SUPERSEDE);
}
