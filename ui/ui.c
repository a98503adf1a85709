/* Starting and ending the reader. */
#include "tidings/ui.h"

#include "bindings.h"
#include "bodies.h"
#include "columns.h"
#include "go_to.h"
#include "groups_view.h"
#include "loop.h"
#include "menu.h"
#include "network.h"
#include "prompt.h"
#include "setup.h"
#include "terminal.h"
#include "tidings/priority.h"
#include "undo.h"
#include "workers.h"

static bool load_looks_and_keys(Reader *reader, GError **error)
{
    reader->bindings = bindings_load(reader->config, error);
    reader->columns = reader->bindings ? columns_load(reader->config, error) : NULL;
    return reader->columns && theme_load(reader->config, error);
}

static bool start_engines(Reader *reader, GError **error)
{
    reader->store = store_open(config_store_setup(reader->config), error);
    if (!reader->store)
        return false;
    reader->sync = sync_new(reader->config, SYNC_PATIENT);
    reader->network = network_new();
    reader->workers = workers_new(reader, error);
    return reader->workers != NULL;
}

static void open_first_view(Reader *reader, const Url *start)
{
    groups_view_open(reader);
    if (start)
        go_to(reader, start);
    else if (config_servers(reader->config)->len == 0 && groups_view_is_empty(reader))
        setup_open(reader, NULL);
    else
        go_to_saved_place(reader);
}

static bool run_on_terminal(Reader *reader, const Url *start, GError **error)
{
    if (!terminal_start(config_flag(reader->config, SETTING_MOUSE), error))
        return false;
    open_first_view(reader, start);
    network_poll(reader);
    priority_favour_keys();
    loop_run(reader);
    go_to_save_place(reader);
    terminal_stop();
    return true;
}

static void reader_clear(Reader *reader)
{
    g_clear_pointer(&reader->prompt, prompt_free);
    g_clear_pointer(&reader->menu, menu_free);
    g_ptr_array_unref(reader->views);
    bodies_cancel(reader, &reader->to_save);
    g_clear_pointer(&reader->sync, sync_free);
    g_clear_pointer(&reader->workers, workers_free);
    g_clear_pointer(&reader->network, network_free);
    g_ptr_array_unref(reader->undo);
    info_cache_free(reader->infos);
    g_clear_pointer(&reader->store, store_close);
    g_clear_pointer(&reader->bindings, bindings_free);
    g_clear_pointer(&reader->columns, g_array_unref);
    config_unref(reader->config);
    g_free(reader->message);
    g_free(reader->chore_problem);
}

bool ui_run(const Config *config, const char *start, GError **error)
{
    g_autoptr(Url) place = start ? go_to_parse(start, error) : NULL;
    if ((start && !place) || !terminal_check(error))
        return false;
    Reader reader = {
        .config = config_ref(config),
        .views = g_ptr_array_new_with_free_func((GDestroyNotify)view_free),
        .undo = undo_stack_new(),
        .infos = info_cache_new(),
        .choices = {.list = {.order = (ThreadOrder)config_number(config, SETTING_SORT),
                             .unthreaded = !config_flag(config, SETTING_THREADED)},
                    .fold_threads = config_flag(config, SETTING_FOLD_THREADS),
                    .fold_quotes = config_flag(config, SETTING_FOLD_QUOTES)},
    };
    bool ran = load_looks_and_keys(&reader, error) && start_engines(&reader, error) &&
               run_on_terminal(&reader, place, error);
    reader_clear(&reader);
    return ran;
}
