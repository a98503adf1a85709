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

/* While news streams in, following it may take only a small share of the time. The longer it has
 * streamed, the less anyone is waiting for the very next rows. */
static void reload_and_rest(Reader *reader)
{
    enum {
        SHORTEST_REST = 10 * G_TIME_SPAN_MILLISECOND,
        REST_FOR_WORK = 10,
        REST_IN_STREAM = 250 * G_TIME_SPAN_MILLISECOND,
    };
    int64_t began = g_get_monotonic_time();
    reader_reload(reader);
    int64_t now = g_get_monotonic_time();
    int64_t least = CLAMP(network_streaming_time(reader) / 2, SHORTEST_REST, REST_IN_STREAM);
    reader->reload_not_before =
        now + CLAMP((now - began) * REST_FOR_WORK, least, G_TIME_SPAN_SECOND);
}

/* What the screen has yet to show, the more urgent last. */
typedef enum { PENDING_NOTHING, PENDING_PROGRESS, PENDING_NEWS } Pending;

/* Of the frames that no key asks for. */
typedef struct {
    Pending pending;
    int64_t shown_at, rest;
} Pace;

static void show_and_rest(Reader *reader, Pace *pace)
{
    enum { LONGEST_REST = 15 * G_TIME_SPAN_MILLISECOND, REST_FOR_WORK = 3 };
    int64_t began = g_get_monotonic_time();
    draw(reader);
    terminal_show_frame();
    pace->pending = reader->wants_frame ? PENDING_NEWS : PENDING_NOTHING;
    pace->shown_at = g_get_monotonic_time();
    pace->rest = MIN((pace->shown_at - began) * REST_FOR_WORK, LONGEST_REST);
}

static int64_t frame_due_at(const Reader *reader, const Pace *pace)
{
    enum { PROGRESS_REST = 150 * G_TIME_SPAN_MILLISECOND };
    if (pace->pending == PENDING_NEWS)
        return pace->shown_at + (network_has_delivered(reader) ? 0 : pace->rest);
    return pace->pending == PENDING_PROGRESS ? pace->shown_at + PROGRESS_REST : G_MAXINT64;
}

static Pending handle_background(Reader *reader, const struct pollfd *sources)
{
    bool is_news = sources[SIGNALS].revents;
    if (sources[SIGNALS].revents) {
        reader->quitting |= !terminal_handle_signals();
        reader_reload(reader);
    }
    if (sources[ENGINE].revents) {
        is_news |= network_handle_events(reader);
        if (network_has_delivered(reader))
            reader->reload_at = g_get_monotonic_time();
    }
    is_news |= sources[WORKERS].revents && workers_collect(reader->workers);
    if (store_version(reader->store) != reader->version)
        reader_reload_soon(reader);
    if (reader->reload_at && milliseconds_until(reader->reload_at) == 0) {
        reload_and_rest(reader);
        chores_start(reader);
        is_news = true;
    }
    if (is_news || reader->wants_frame)
        return PENDING_NEWS;
    return sources[ENGINE].revents ? PENDING_PROGRESS : PENDING_NOTHING;
}

void loop_run(Reader *reader)
{
    struct pollfd sources[SOURCE_COUNT] = {
        [KEYBOARD] = {.fd = STDIN_FILENO, .events = POLLIN},
        [SIGNALS] = {.fd = terminal_signal_fd(), .events = POLLIN},
        [ENGINE] = {.fd = sync_event_fd(reader->sync), .events = POLLIN},
        [WORKERS] = {.fd = workers_fd(reader->workers), .events = POLLIN},
    };
    int64_t tick_at = g_get_monotonic_time();
    Pace pace = {.pending = PENDING_NEWS};
    bool typing = false;
    while (!reader->quitting) {
        network_tend(reader);
        if (frame_due_at(reader, &pace) <= g_get_monotonic_time())
            show_and_rest(reader, &pace);
        int64_t wake_at = MIN(frame_due_at(reader, &pace), tick_at);
        if (reader->reload_at)
            wake_at = MIN(wake_at, reader->reload_at);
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
        Pending pending = handle_background(reader, sources);
        if (milliseconds_until(tick_at) == 0) {
            tick_at = g_get_monotonic_time() + G_TIME_SPAN_SECOND;
            chores_start(reader);
            pending = MAX(pending, network_is_busy(reader) ? PENDING_PROGRESS : PENDING_NOTHING);
        }
        pace.pending = MAX(pace.pending, pending);
    }
}
