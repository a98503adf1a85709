#include "go_to.h"

#include <string.h>

#include "browser.h"
#include "completion.h"
#include "groups_view.h"
#include "handlers.h"
#include "menu.h"
#include "network.h"
#include "setup.h"
#include "threads_view.h"
#include "tidings/names.h"

Url *go_to_parse(const char *text, GError **error)
{
    if (url_is_link(text))
        return url_parse_link(text, error);
    g_autoptr(Url) place = g_new0(Url, 1);
    if (*text == '<' || strchr(text, '@'))
        place->id = *text == '<' ? g_strdup(text) : g_strdup_printf("<%s>", text);
    else
        place->group = g_strdup(text);
    if (place->id ? message_id_is_valid(place->id) : wildmat_check(text, NULL))
        return g_steal_pointer(&place);
    fail(error, ERROR_USAGE, _("\"%s\" is no group, Message-ID or news: URL"), text);
    return NULL;
}

static void show_article(ThreadsView *view, const ArticleInfo *article)
{
    g_autofree char *text = query_quote("thread", article->message_id);
    g_autoptr(GError) error = NULL;
    g_autoptr(Query) query = query_parse(text, &error);
    if (!reader_check(view->view.reader, error))
        return;
    threads_view_set_query(view, query);
    view->list->selection.is_one_thread = true;
    view->list->selection.with_hidden = article->status.hidden;
    g_free(view->view.title);
    view->view.title = g_strdup(article->groups[0] ? article->groups[0] : article->message_id);
    threads_view_restart(view, false);
    threads_view_open_article(view, article->id);
}

static void hear_of_look_up(Reader *reader, const SyncEvent *event, void *data)
{
    ThreadsView *view = data;
    if (event->kind == SYNC_ARTICLE)
        view->looked_up = event->article;
    if (event->error && !view->problem)
        view->problem = g_strdup(event->error->message);
    if (event->kind != SYNC_DONE)
        return;
    view->job = 0;
    g_autoptr(ArticleInfo) article =
        view->looked_up ? store_article_info(reader->store, view->looked_up, NULL) : NULL;
    if (article && article->status.state != STATE_MISSING)
        show_article(view, article);
}

static void go_to_article(Reader *reader, const Url *place, const ConfigServer *server)
{
    ArticleId id = 0;
    if (place->id)
        id = store_find_article(reader->store, place->id);
    else if (server)
        id = store_find_numbered(reader->store, server->address, place->group, place->number);
    g_autoptr(ArticleInfo) article = id ? store_article_info(reader->store, id, NULL) : NULL;
    ThreadsView *view = threads_view_open(reader, place->id ? place->id : place->group, NULL, NULL);
    if (article && article->status.state != STATE_MISSING) {
        show_article(view, article);
        return;
    }
    LookUp what = {server ? server->name : NULL, place->id, place->group, place->number};
    view->job = network_follow(reader, sync_look_up(reader->sync, &what), hear_of_look_up, view);
}

static const ConfigServer *server_of(const Reader *reader, const Url *place)
{
    const GPtrArray *servers = config_servers(reader->config);
    for (guint i = 0; i < servers->len; i++) {
        const ConfigServer *server = servers->pdata[i];
        if (g_ascii_strcasecmp(server->endpoint.host, place->host) == 0 &&
            (!place->port || place->port == server->endpoint.port))
            return server;
    }
    return NULL;
}

static void set_up_for_link(Reader *reader, G_GNUC_UNUSED int index, void *link)
{
    setup_open(reader, link);
}

static void ask_about_host(Reader *reader, const Url *place)
{
    g_autofree char *address = url_format_server(URL_BARE, place->host, place->port);
    g_autofree char *question = g_strdup_printf(
        _("The link names %s, which is not one of your servers. Connect to it, and add it?"),
        address);
    menu_confirm(reader, _("Unknown server"), question, set_up_for_link, go_to_copy(place),
                 (GDestroyNotify)url_free);
}

Url *go_to_copy(const Url *place)
{
    Url copy = {place->scheme,          g_strdup(place->user), g_strdup(place->host), place->port,
                g_strdup(place->group), place->number,         g_strdup(place->id)};
    return g_memdup2(&copy, sizeof copy);
}

void go_to(Reader *reader, const Url *place)
{
    const ConfigServer *server = place->host ? server_of(reader, place) : NULL;
    if (place->host && !server)
        ask_about_host(reader, place);
    else if (place->id || place->number)
        go_to_article(reader, place, server);
    else if (place->group && wildmat_is_literal(place->group))
        groups_view_enter(reader, place->group);
    else
        browser_open(reader, server ? server->name : NULL, place->group);
}

void go_to_text(Reader *reader, const char *text, G_GNUC_UNUSED void *unused)
{
    g_autoptr(GError) error = NULL;
    g_autoptr(Url) place = *text ? go_to_parse(text, &error) : NULL;
    if (place)
        go_to(reader, place);
    reader_check(reader, error);
}

/* One group takes the place of another, so that going back leads to the group list. */
static void go_to_answer(Reader *reader, const char *text, G_GNUC_UNUSED void *unused)
{
    g_autoptr(Url) place = *text ? go_to_parse(text, NULL) : NULL;
    bool in_group = reader_view(reader)->context & IN_THREADS && !threads_view(reader)->is_search;
    if (in_group && place && place->group && !place->host && wildmat_is_literal(place->group))
        reader_pop(reader);
    go_to_text(reader, text, NULL);
}

void act_go_to(Reader *reader)
{
    prompt_ask(reader, &(Question){.label = _("Go to group, Message-ID or URL:"),
                                   .history = "go-to",
                                   .complete = complete_group,
                                   .accepted = go_to_answer});
}

void go_to_save_place(Reader *reader)
{
    const ThreadsView *view = NULL;
    for (guint i = 0; i < reader->views->len; i++) {
        const ThreadsView *candidate = reader->views->pdata[i];
        if (candidate->view.context & IN_THREADS && !candidate->is_search)
            view = candidate;
    }
    g_autoptr(ArticleInfo) article =
        view && view->list->current ? store_article_info(reader->store, view->list->current, NULL)
                                    : NULL;
    const GroupRow *row = groups_view_selected(reader);
    reader_remember(reader, "place/row", row ? row->name : NULL);
    reader_remember(reader, "place/group", view ? view->list->selection.group : NULL);
    reader_remember(reader, "place/article", article ? article->message_id : NULL);
}

static void return_to(void *list, ArticleId article)
{
    if (!thread_list_put_off_for(list, article, (Sequel){return_to, list, article}))
        thread_list_reveal(list, article);
}

void go_to_saved_place(Reader *reader)
{
    g_autofree char *row = store_recall(reader->store, "place/row");
    g_autofree char *group = store_recall(reader->store, "place/group");
    g_autofree char *message_id = store_recall(reader->store, "place/article");
    if (row)
        groups_view_select(reader, row);
    if (!group || !store_group_counts(reader->store, group, NULL))
        return;
    groups_view_enter(reader, group);
    ArticleId article = message_id ? store_find_article(reader->store, message_id) : 0;
    if (article)
        return_to(threads_view(reader)->list, article);
}
