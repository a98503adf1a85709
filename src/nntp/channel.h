/* Buffered text in both directions. Output leaves while input is awaited, so neither side can
 * block the other. */
#pragma once

#include "nntp/compression.h"
#include "nntp/transport.h"

typedef struct {
    Transport transport;
    Compression *compression;
    GError *failure; /* Once set, it is all that reading gives. */

    GString *flight; /* Append here to send. */
    GString *wire;   /* Flights that have left, as bytes for the transport. */
    bool is_held;    /* No flight leaves until it is known whether to compress it. */
    gsize written;   /* How much of the wire it has taken. */

    char *input;
    gsize start, scanned, end; /* Unread input has no LF before `scanned`. */

    bool timing; /* The next input will answer the next flight. */
    int64_t departure, round_trip;
    int64_t waited;
} Channel;

/* A line with its LF, or a part of one that is past LIMIT_LINE_BYTES. Never empty. */
typedef struct {
    char *text;
    gsize length;
} Piece;

/* Takes the connection. */
void channel_init(Channel *channel, GSocketConnection *connection, int timeout);
void channel_clear(Channel *channel);

/* Whether the channel has not failed; if it has, the error says how. */
bool channel_check(const Channel *channel, GError **error);

void channel_flush(Channel *channel);

/* The piece lies in the channel's buffer until the next call. */
bool channel_read(Channel *channel, Piece *piece, GError **error);

/* Whether channel_read() would return, with a piece or an error, without waiting. */
bool channel_is_ready(Channel *channel);

bool channel_start_tls(Channel *channel, const NntpEndpoint *endpoint, GError **error);

/* Sends the flight that asks for compression, and keeps back the next until there is an answer. */
void channel_await_compression(Channel *channel);
void channel_settle_compression(Channel *channel, bool is_granted);
