/* Bytes to and from a server, in clear or through TLS. Only transport_wait() blocks. */
#pragma once

#include <openssl/ssl.h>

#include "tidings/nntp.h"

typedef struct {
    GSocketConnection *connection;
    SSL *tls;
    GCancellable *cancellable;
    int timeout;
    int64_t deadline;     /* By the monotonic clock; or 0. */
    GIOCondition awaited; /* What the calls since the last wait could not go on without. */
    bool timed_out;
    int64_t received;
} Transport;

/* Connects, through the endpoint's proxy if it has one. */
GSocketConnection *dial(const NntpEndpoint *endpoint, GCancellable *cancellable, GError **error);

/* Each returns the number of bytes moved, 0 if it must wait, or -1. */
gssize transport_read(Transport *transport, void *buffer, gsize size, GError **error);
gssize transport_write(Transport *transport, const void *data, gsize size, GError **error);

bool transport_wait(Transport *transport, GError **error);
bool transport_start_tls(Transport *transport, const NntpEndpoint *endpoint, GError **error);
void transport_clear(Transport *transport);

bool check_not_cancelled(GCancellable *cancellable, GError **error);
bool fail_timed_out(int seconds, GError **error);
bool fail_closed(GError **error);
