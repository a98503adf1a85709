#include "loop.h"

#include <poll.h>
#include <unistd.h>

#include "bindings.h"
#include "chores.h"
#include "frame.h"
#include "menu.h"
#include "network.h"
#include "prompt.h"
#include "terminal.h"
#include "workers.h"

enum { KEYBOARD, SIGNALS, ENGINE, WORKERS, SOURCE_COUNT };

/* Typing ahead is shown at least this often. */
enum { LONGEST_BURST = 50 * G_TIME_SPAN_MILLISECOND };

static void draw(Reader *reader)
{
    reader->wants_frame = false;
    store_hold(reader->store);
    frame_draw(reader);
    store_release(reader->store);
}

static void press(Reader *reader, Key key)
{
    Context context = reader_view(reader)->context;
    const Action *action =
        reader->after_escape ? bindings_find(reader->bindings, key | PRESS_META, context) : NULL;
    reader->after_escape = key == PRESS_ESCAPE;
    if (!action)
        action = bindings_find(reader->bindings, key, context);
    if (action) {
        action->run(reader);
    } else if (key != PRESS_ESCAPE) {
        g_autofree char *name = key_format(key);
        g_autofree char *help = bindings_expand(reader, "{help}");
        /* TRANSLATORS: both are names of keys. */
        reader_say(reader, _("%s does nothing here. %s shows the keys."), name, help);
    }
}

static void handle_input(Reader *reader, Input input)
{
    g_clear_pointer(&reader->message, g_free);
    reader->keys_pressed++;
    if (reader->menu)
        menu_press(reader, input);
    else if (reader->prompt)
        prompt_press(reader, input.key);
    else if (input.key == PRESS_CLICK || wheel_rows(input))
        view_point(reader_view(reader), input);
    else
        press(reader, input.key);
}

/* Returns whether more may be waiting inside ncurses, where poll() cannot see it. */
static bool read_keyboard(Reader *reader)
{
    int64_t deadline = g_get_monotonic_time() + LONGEST_BURST;
    for (Input input; !reader->quitting && terminal_read(&input);) {
        if (input.key)
            handle_input(reader, input);
        /* The next key acts on the places and sizes of this frame. */
        draw(reader);
        if (g_get_monotonic_time() > deadline || workers_keys_held_until(reader->workers))
            return true;
    }
    return false;
}

static int milliseconds_until(int64_t time)
{
    int64_t left = time - g_get_monotonic_time();
    return left <= 0 ? 0 : (int)(left / G_TIME_SPAN_MILLISECOND) + 1;
}

/* While news streams in, following it may take only a small share of the time. */
static void reload_and_rest(Reader *reader)
{
    enum { SHORTEST_REST = 10 * G_TIME_SPAN_MILLISECOND, REST_FOR_WORK = 10 };
    int64_t began = g_get_monotonic_time();
    reader_reload(reader);
    int64_t now = g_get_monotonic_time();
    reader->reload_not_before =
        now + CLAMP((now - began) * REST_FOR_WORK, SHORTEST_REST, G_TIME_SPAN_SECOND);
}

/* Returns when the next frame that no key asks for is due. */
static int64_t show_and_rest(Reader *reader)
{
    enum { LONGEST_REST = 15 * G_TIME_SPAN_MILLISECOND, REST_FOR_WORK = 3 };
    int64_t began = g_get_monotonic_time();
    draw(reader);
    terminal_show_frame();
    int64_t now = g_get_monotonic_time();
    return now + MIN((now - began) * REST_FOR_WORK, LONGEST_REST);
}

/* Returns whether the screen may have changed. */
static bool handle_background(Reader *reader, const struct pollfd *sources)
{
    if (sources[SIGNALS].revents) {
        reader->quitting |= !terminal_handle_signals();
        reader_reload(reader);
    }
    if (sources[ENGINE].revents) {
        network_handle_events(reader);
        if (network_has_delivered(reader))
            reader->reload_at = g_get_monotonic_time();
    }
    bool changed = sources[WORKERS].revents && workers_collect(reader->workers);
    if (store_version(reader->store) != reader->version)
        reader_reload_soon(reader);
    if (reader->reload_at && milliseconds_until(reader->reload_at) == 0) {
        reload_and_rest(reader);
        chores_start(reader);
        changed = true;
    }
    return changed || sources[SIGNALS].revents || sources[ENGINE].revents;
}

void loop_run(Reader *reader)
{
    struct pollfd sources[SOURCE_COUNT] = {
        [KEYBOARD] = {.fd = STDIN_FILENO, .events = POLLIN},
        [SIGNALS] = {.fd = terminal_signal_fd(), .events = POLLIN},
        [ENGINE] = {.fd = sync_event_fd(reader->sync), .events = POLLIN},
        [WORKERS] = {.fd = workers_fd(reader->workers), .events = POLLIN},
    };
    int64_t tick_at = g_get_monotonic_time(), draw_at = 0;
    bool changed = true, typing = false;
    while (!reader->quitting) {
        network_tend(reader);
        if (changed && (milliseconds_until(draw_at) == 0 || network_has_delivered(reader))) {
            draw_at = show_and_rest(reader);
            changed = reader->wants_frame;
        }
        int64_t wake_at = reader->reload_at ? MIN(reader->reload_at, tick_at) : tick_at;
        if (changed)
            wake_at = MIN(wake_at, draw_at);
        int64_t held_until = workers_keys_held_until(reader->workers);
        sources[KEYBOARD].events = held_until ? 0 : POLLIN;
        if (held_until)
            wake_at = MIN(wake_at, held_until);
        else if (typing)
            wake_at = 0;
        if (poll(sources, SOURCE_COUNT, milliseconds_until(wake_at)) < 0)
            continue;
        if (sources[KEYBOARD].revents & (POLLHUP | POLLERR | POLLNVAL))
            break;

        /* A key is answered before anything else is looked at. */
        if (!held_until && (typing || sources[KEYBOARD].revents)) {
            typing = read_keyboard(reader);
            terminal_show_frame();
        }
        changed |= handle_background(reader, sources) || reader->wants_frame;
        if (milliseconds_until(tick_at) == 0) {
            tick_at = g_get_monotonic_time() + G_TIME_SPAN_SECOND;
            chores_start(reader);
            changed |= network_is_busy(reader);
        }
    }
}
