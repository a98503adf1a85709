/* GIO makes its sockets non-blocking, and has SIGPIPE ignored from the first one on. */
#include "nntp/transport.h"

#include <errno.h>
#include <gio/gnetworking.h>
#include <openssl/err.h>

#include "nntp/tls.h"
#include "tidings/error.h"
#include "tidings/i18n.h"

bool check_not_cancelled(GCancellable *cancellable, GError **error)
{
    return !g_cancellable_is_cancelled(cancellable) || fail(error, ERROR_CANCELLED, _("cancelled"));
}

bool fail_timed_out(int seconds, GError **error)
{
    return fail(error, ERROR_CONNECTION,
                ngettext("timed out: the server was silent for %d second",
                         "timed out: the server was silent for %d seconds", seconds),
                seconds);
}

bool fail_closed(GError **error)
{
    return fail(error, ERROR_CONNECTION, _("the server closed the connection"));
}

static GSocket *socket_of(const Transport *transport)
{
    return g_socket_connection_get_socket(transport->connection);
}

static int descriptor_of(const Transport *transport)
{
    return g_socket_get_fd(socket_of(transport));
}

static gssize plain_outcome(Transport *transport, gssize result, GIOCondition needed,
                            GError **error)
{
    if (result > 0)
        return result;
    if (result < 0 && (errno == EAGAIN || errno == EINTR)) {
        transport->awaited |= needed;
        return 0;
    }
    if (result == 0)
        fail_closed(error);
    else
        fail(error, ERROR_CONNECTION, _("the connection was lost: %s"), g_strerror(errno));
    return -1;
}

static gssize tls_outcome(Transport *transport, int result, GError **error)
{
    switch (SSL_get_error(transport->tls, result)) {
    case SSL_ERROR_NONE:
        return result;
    case SSL_ERROR_WANT_READ:
        transport->awaited |= G_IO_IN;
        return 0;
    case SSL_ERROR_WANT_WRITE:
        transport->awaited |= G_IO_OUT;
        return 0;
    case SSL_ERROR_SSL:
        tls_fail(error);
        return -1;
    default:
        fail_closed(error);
        return -1;
    }
}

static gssize receive(Transport *transport, void *buffer, gsize size, GError **error)
{
    if (!transport->tls)
        return plain_outcome(transport, recv(descriptor_of(transport), buffer, size, 0), G_IO_IN,
                             error);
    ERR_clear_error();
    return tls_outcome(transport, SSL_read(transport->tls, buffer, (int)size), error);
}

gssize transport_read(Transport *transport, void *buffer, gsize size, GError **error)
{
    gssize count = receive(transport, buffer, size, error);
    transport->received += MAX(count, 0);
    return count;
}

gssize transport_write(Transport *transport, const void *data, gsize size, GError **error)
{
    if (!transport->tls)
        return plain_outcome(transport, send(descriptor_of(transport), data, size, 0), G_IO_OUT,
                             error);
    ERR_clear_error();
    return tls_outcome(transport, SSL_write(transport->tls, data, (int)MIN(size, INT_MAX)), error);
}

/* A server holds a small reply back until its last one is acknowledged, which the system would
 * delay by 40 ms in the hope of data to send with it. */
static void acknowledge_now(GSocket *socket G_GNUC_UNUSED)
{
#ifdef TCP_QUICKACK
    g_socket_set_option(socket, IPPROTO_TCP, TCP_QUICKACK, 1, NULL);
#endif
}

bool transport_wait(Transport *transport, GError **error)
{
    GIOCondition awaited = transport->awaited;
    transport->awaited = 0;
    acknowledge_now(socket_of(transport));
    int64_t patience = transport->timeout * G_TIME_SPAN_SECOND;
    if (transport->deadline)
        patience = CLAMP(transport->deadline - g_get_monotonic_time(), 0, patience);
    if (g_socket_condition_timed_wait(socket_of(transport), awaited, patience,
                                      transport->cancellable, NULL))
        return true;
    if (!check_not_cancelled(transport->cancellable, error))
        return false;
    transport->timed_out = true;
    return fail_timed_out(transport->timeout, error);
}

bool transport_start_tls(Transport *transport, const NntpEndpoint *endpoint, GError **error)
{
    transport->tls = tls_new(endpoint, descriptor_of(transport), error);
    if (!transport->tls)
        return false;
    for (;;) {
        ERR_clear_error();
        gssize outcome = tls_outcome(transport, SSL_connect(transport->tls), error);
        if (outcome > 0)
            return tls_check_peer(transport->tls, endpoint, error);
        if (outcome < 0 || !transport_wait(transport, error))
            return false;
    }
}

void transport_clear(Transport *transport)
{
    SSL_free(transport->tls);
    g_object_unref(transport->connection);
    g_clear_object(&transport->cancellable);
}
