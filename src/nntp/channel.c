#include "nntp/channel.h"

#include "tidings/error.h"
#include "tidings/i18n.h"
#include "tidings/limits.h"

/* The longest line, with a stuffed dot and CRLF. */
enum { PIECE_MAX = LIMIT_LINE_BYTES + 3 };

void channel_init(Channel *channel, GSocketConnection *connection, int timeout)
{
    *channel = (Channel){
        .transport = {.connection = connection, .timeout = timeout},
        .flight = g_string_new(NULL),
        .wire = g_string_new(NULL),
        .input = g_malloc(PIECE_MAX + READ_SIZE),
    };
}

void channel_clear(Channel *channel)
{
    transport_clear(&channel->transport);
    g_clear_pointer(&channel->compression, compression_free);
    g_clear_error(&channel->failure);
    g_string_free(channel->flight, TRUE);
    g_string_free(channel->wire, TRUE);
    g_free(channel->input);
}

bool channel_check(const Channel *channel, GError **error)
{
    if (channel->failure)
        g_propagate_error(error, g_error_copy(channel->failure));
    return !channel->failure;
}

static void launch_flight(Channel *channel)
{
    if (channel->compression)
        compression_deflate(channel->compression, channel->flight, channel->wire);
    else
        g_string_append_len(channel->wire, channel->flight->str, (gssize)channel->flight->len);
    g_string_truncate(channel->flight, 0);
    if (channel->timing)
        channel->departure = g_get_monotonic_time();
    channel->timing = false;
}

void channel_flush(Channel *channel)
{
    if (channel->failure)
        return;
    if (channel->flight->len > 0 && !channel->is_held)
        launch_flight(channel);
    GString *wire = channel->wire;
    while (channel->written < wire->len) {
        gssize count = transport_write(&channel->transport, wire->str + channel->written,
                                       wire->len - channel->written, NULL);
        if (count == 0)
            return;
        /* Reading will report the loss, after the replies that came before it. */
        if (count < 0)
            break;
        channel->written += count;
    }
    g_string_truncate(wire, 0);
    channel->written = 0;
}

static void make_room(Channel *channel)
{
    if (channel->start == 0)
        return;
    memmove(channel->input, channel->input + channel->start, channel->end - channel->start);
    channel->scanned -= channel->start;
    channel->end -= channel->start;
    channel->start = 0;
}

/* Sends and receives what it can without waiting. Returns whether any input came. */
static bool exchange(Channel *channel)
{
    Transport *transport = &channel->transport;
    if (!check_not_cancelled(transport->cancellable, &channel->failure))
        return false;
    transport->awaited = 0;
    channel_flush(channel);

    make_room(channel);
    char *room = channel->input + channel->end;
    gssize count =
        channel->compression
            ? compression_read(channel->compression, transport, room, READ_SIZE, &channel->failure)
            : transport_read(transport, room, READ_SIZE, &channel->failure);
    if (count <= 0)
        return false;
    channel->end += count;
    if (channel->departure)
        channel->round_trip = MIN(channel->round_trip, g_get_monotonic_time() - channel->departure);
    channel->departure = 0;
    return true;
}

/* The length of the next piece, or 0 if it is not all here. */
static gsize measure_piece(Channel *channel)
{
    const char *input = channel->input;
    const char *newline = memchr(input + channel->scanned, '\n', channel->end - channel->scanned);
    channel->scanned = newline ? (gsize)(newline - input) : channel->end;
    gsize length = channel->scanned - channel->start;
    if (newline)
        return length + 1;
    /* A CR stays behind, to be seen with its LF. */
    return length < PIECE_MAX ? 0 : length - (input[channel->end - 1] == '\r');
}

bool channel_read(Channel *channel, Piece *piece, GError **error)
{
    while (!channel->failure) {
        gsize length = measure_piece(channel);
        if (length > 0) {
            *piece = (Piece){channel->input + channel->start, length};
            channel->start += length;
            channel->scanned = channel->start;
            return true;
        }
        if (!exchange(channel) && !channel->failure) {
            int64_t since = g_get_monotonic_time();
            transport_wait(&channel->transport, &channel->failure);
            channel->waited += g_get_monotonic_time() - since;
        }
    }
    g_propagate_error(error, g_error_copy(channel->failure));
    return false;
}

bool channel_is_ready(Channel *channel)
{
    while (!channel->failure && measure_piece(channel) == 0)
        if (!exchange(channel))
            return channel->failure != NULL;
    return true;
}

bool channel_start_tls(Channel *channel, const NntpEndpoint *endpoint, GError **error)
{
    /* Anyone on the path could have added it, and it would pass for protected text. */
    if (channel->start < channel->end)
        fail(&channel->failure, ERROR_CONNECTION,
             _("unprotected text arrived after the server agreed to start TLS"));
    else
        transport_start_tls(&channel->transport, endpoint, &channel->failure);
    return channel_check(channel, error);
}

void channel_await_compression(Channel *channel)
{
    launch_flight(channel);
    channel->is_held = true;
}

void channel_settle_compression(Channel *channel, bool is_granted)
{
    channel->is_held = false;
    if (!is_granted)
        return;
    channel->compression =
        compression_new(channel->input + channel->start, channel->end - channel->start);
    channel->start = channel->scanned = channel->end = 0;
}
