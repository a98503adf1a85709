#include "subscribing.h"

#include "browser.h"
#include "groups_view.h"
#include "handlers.h"
#include "menu.h"
#include "network.h"
#include "outbox.h"
#include "prompt.h"
#include "setup.h"
#include "tidings/config_edit.h"
#include "tidings/names.h"
#include "undo.h"

typedef struct {
    WithServer then;
    char *argument;
} Continuation;

static void continuation_free(void *data)
{
    g_free(((Continuation *)data)->argument);
    g_free(data);
}

static void continue_with(Reader *reader, int index, void *data)
{
    const Continuation *next = data;
    const ConfigServer *server = config_servers(reader->config)->pdata[index];
    next->then(reader, server->name, next->argument);
}

void with_server(Reader *reader, WithServer then, const char *argument)
{
    const GPtrArray *servers = config_servers(reader->config);
    if (servers->len == 0) {
        setup_open(reader, NULL);
    } else if (servers->len == 1) {
        then(reader, ((ConfigServer *)servers->pdata[0])->name, argument);
    } else {
        Continuation next = {then, g_strdup(argument)};
        Menu *menu = menu_new(_("Which server?"), NULL, continue_with,
                              g_memdup2(&next, sizeof next), continuation_free);
        for (guint i = 0; i < servers->len; i++)
            menu_add(menu, 0, "%s", ((ConfigServer *)servers->pdata[i])->name);
        menu_show(reader, menu);
    }
}

static bool restore(Reader *reader, void *subscriptions, GError **error)
{
    bool restored = store_restore_subscriptions(reader->store, subscriptions, error);
    reader_reload(reader);
    return restored;
}

static void note_change(Reader *reader, const char *format, const char *pattern, GPtrArray *before)
{
    g_autofree char *what = g_strdup_printf(format, pattern);
    undo_push(reader, what, restore, g_ptr_array_ref(before), (GDestroyNotify)g_ptr_array_unref);
    undo_announce(reader);
    reader_reload(reader);
}

bool subscribe_to(Reader *reader, const char *server, const char *pattern)
{
    g_autoptr(GError) error = NULL;
    g_autoptr(GPtrArray) before = store_subscriptions(reader->store, &error);
    Subscription subscription = {(char *)server, (char *)pattern, SINCE_NEWEST, 0};
    if (before && store_subscribe(reader->store, &subscription, 1, &error)) {
        note_change(reader, _("Subscribed to %s."), pattern, before);
        network_poll(reader);
    }
    return reader_check(reader, error);
}

void unsubscribe_from(Reader *reader, const char *server, const char *pattern)
{
    g_autoptr(GError) error = NULL;
    g_autoptr(GPtrArray) before = store_subscriptions(reader->store, &error);
    if (before && store_unsubscribe(reader->store, server, pattern, &error))
        note_change(reader, _("Unsubscribed from %s."), pattern, before);
    reader_check(reader, error);
}

static void subscribe_on(Reader *reader, const char *server, const char *pattern)
{
    subscribe_to(reader, server, pattern);
}

static void subscribe_to_answer(Reader *reader, const char *pattern, G_GNUC_UNUSED void *data)
{
    if (*pattern && reader_view(reader)->context == IN_BROWSER)
        subscribe_to(reader, browser_server(reader), pattern);
    else if (*pattern)
        with_server(reader, subscribe_on, pattern);
}

static void ask_for_pattern(Reader *reader, const char *initial)
{
    prompt_ask(reader, &(Question){.label = _("Subscribe to group or pattern:"),
                                   .initial = initial,
                                   .history = "subscribe",
                                   .accepted = subscribe_to_answer});
}

void act_subscribe_pattern(Reader *reader)
{
    ask_for_pattern(reader, preview_unwatched_group(reader));
}

void act_subscribe(Reader *reader)
{
    const GroupRow *row = groups_view_selected(reader);
    if (reader_view(reader)->context == IN_BROWSER && !reader->argument)
        browser_set_subscribed(reader, true);
    else
        ask_for_pattern(reader, row && row->kind == ROW_GROUP && !row->server ? row->name : NULL);
}

static bool restore_search(Reader *reader, void *data, GError **error)
{
    char **search = data;
    return config_save_search(search[0], search[1], error) && reader_reload_config(reader, error);
}

static void forget_search(Reader *reader, const GroupRow *row)
{
    g_autoptr(GError) error = NULL;
    if (config_save_search(row->name, NULL, &error)) {
        g_autofree char *what = g_strdup_printf(_("Forgot the search \"%s\"."), row->name);
        undo_push(reader, what, restore_search, g_strdupv((char *[]){row->name, row->query, NULL}),
                  (GDestroyNotify)g_strfreev);
        undo_announce(reader);
        reader_reload_config(reader, &error);
    }
    reader_check(reader, error);
}

void act_unsubscribe(Reader *reader)
{
    const GroupRow *row = groups_view_selected(reader);
    if (reader->argument)
        unsubscribe_from(reader, NULL, reader->argument);
    else if (reader_view(reader)->context == IN_BROWSER)
        browser_set_subscribed(reader, false);
    else if (row && row->kind == ROW_SEARCH && !row->built_in)
        forget_search(reader, row);
    else if (row && row->server && row->kind != ROW_SECTION)
        unsubscribe_from(reader, row->kind == ROW_PATTERN ? row->server : NULL, row->name);
    else
        reader_say(reader, "%s", _("That is no subscription."));
}
