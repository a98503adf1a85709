#include "reader.h"

#include "bindings.h"
#include "menu.h"
#include "workers.h"

View *reader_view(const Reader *reader)
{
    return reader->views->pdata[reader->views->len - 1];
}

void reader_push(Reader *reader, View *view)
{
    /* The covered view asks again when it comes back. */
    workers_cancel_reading(reader->workers);
    g_ptr_array_add(reader->views, view);
    reader_reload(reader);
}

static void quit_anyway(Reader *reader, G_GNUC_UNUSED int index, G_GNUC_UNUSED void *data)
{
    reader->quitting = true;
}

void reader_quit(Reader *reader)
{
    if (reader->to_save)
        menu_confirm(reader, _("Quit without saving?"),
                     _("The articles that you are saving have not all arrived."), quit_anyway, NULL,
                     NULL);
    else
        reader->quitting = true;
}

void reader_pop(Reader *reader)
{
    if (reader->views->len == 1) {
        reader_quit(reader);
        return;
    }
    g_ptr_array_set_size(reader->views, (int)reader->views->len - 1);
    reader_reload(reader);
}

void reader_pop_to_groups(Reader *reader)
{
    g_ptr_array_set_size(reader->views, 1);
    reader_reload(reader);
}

void reader_reload(Reader *reader)
{
    reader->version = store_version(reader->store);
    reader->reload_at = 0;
    View *view = reader_view(reader);
    if (view->ops->reload)
        view->ops->reload(view);
}

void reader_reload_soon(Reader *reader)
{
    if (!reader->reload_at)
        reader->reload_at = MAX(reader->reload_not_before, 1);
}

bool reader_reload_config(Reader *reader, GError **error)
{
    Config *config = config_load(error);
    if (!config)
        return false;
    /* A handle knows the servers that there were when it was opened. */
    Store *store = store_open(config_store_setup(config), error);
    if (!store) {
        config_unref(config);
        return false;
    }
    store_close(reader->store);
    config_unref(reader->config);
    reader->store = store;
    reader->config = config;
    sync_reconfigure(reader->sync, config);
    reader_reload(reader);
    return true;
}

static void set_message(Reader *reader, Style style, char *message)
{
    g_free(reader->message);
    reader->message = message;
    reader->message_style = style;
}

void reader_say(Reader *reader, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    set_message(reader, STYLE_TEXT, g_strdup_vprintf(format, arguments));
    va_end(arguments);
}

void reader_warn(Reader *reader, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    set_message(reader, STYLE_WARNING, g_strdup_vprintf(format, arguments));
    va_end(arguments);
}

void reader_advise(Reader *reader, const char *text)
{
    set_message(reader, STYLE_TEXT, bindings_expand(reader, text));
}

bool reader_check(Reader *reader, const GError *error)
{
    if (error)
        set_message(reader, STYLE_ERROR, g_strdup(error->message));
    return !error;
}

void reader_remember(Reader *reader, const char *key, const char *value)
{
    g_autoptr(GError) error = NULL;
    store_remember(reader->store, key, value, &error);
    reader_check(reader, error);
}
