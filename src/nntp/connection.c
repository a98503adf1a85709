/* Commands and their status lines. */
#include "nntp/connection.h"

#include <glib/gprintf.h>

#include "nntp/trace.h"
#include "tidings/error.h"
#include "tidings/i18n.h"
#include "tidings/text.h"

enum { LINE_OCTETS = 512, CODE_DIGITS = 3, QUOTED_OCTETS = 80 };

/* Nearer than this, the link is seldom the limit: neither deflating nor a second connection pays.
 */
static const int64_t FAR_ROUND_TRIP = 15 * G_TIME_SPAN_MILLISECOND;

static const char PASSWORD_COMMAND[] = "AUTHINFO PASS ";

Nntp *connection_new(GSocketConnection *connection, int timeout)
{
    Nntp *nntp = g_new0(Nntp, 1);
    channel_init(&nntp->channel, connection, timeout);
    nntp->trace_label = trace_new_label();
    return nntp;
}

static bool is_idle(const Nntp *nntp)
{
    return nntp->pending == 0 && !nntp->in_block && nntp->capabilities != CAPABILITIES_RIDING &&
           !nntp->channel.is_held;
}

static void append_command(Nntp *nntp, const char *command)
{
    g_string_append(g_string_append(nntp->channel.flight, command), "\r\n");
    bool is_secret = g_str_has_prefix(command, PASSWORD_COMMAND);
    trace_line(nntp->trace_label, TRACE_SENT, is_secret ? "AUTHINFO PASS [removed]" : command, -1);
}

void nntp_close(Nntp *nntp)
{
    if (!nntp)
        return;
    const GError *failure = nntp->channel.failure;
    if (!failure && is_idle(nntp)) {
        append_command(nntp, "QUIT");
        channel_flush(&nntp->channel);
    }
    trace_line(nntp->trace_label, TRACE_EVENT, failure ? failure->message : "closed", -1);
    channel_clear(&nntp->channel);
    g_free(nntp->reply_text);
    g_free(nntp->name);
    g_free(nntp);
}

void nntp_set_cancellable(Nntp *nntp, GCancellable *cancellable)
{
    g_set_object(&nntp->channel.transport.cancellable, cancellable);
}

void nntp_set_deadline(Nntp *nntp, int64_t deadline)
{
    nntp->channel.transport.deadline = deadline;
}

bool nntp_uses_tls(const Nntp *nntp)
{
    return nntp->channel.transport.tls != NULL;
}

bool nntp_is_far(const Nntp *nntp)
{
    return nntp->channel.round_trip >= FAR_ROUND_TRIP;
}

NntpTraffic nntp_traffic(const Nntp *nntp)
{
    const Channel *channel = &nntp->channel;
    return (NntpTraffic){channel->transport.received, channel->waited,
                         channel->compression != NULL};
}

void nntp_flush(Nntp *nntp)
{
    channel_flush(&nntp->channel);
}

bool nntp_is_ready(Nntp *nntp)
{
    return channel_is_ready(&nntp->channel);
}

guint nntp_pending(const Nntp *nntp)
{
    return nntp->pending;
}

bool nntp_is_alive(Nntp *nntp)
{
    /* All that a server says unasked is goodbye. */
    if (is_idle(nntp) && channel_is_ready(&nntp->channel) && !nntp->channel.failure)
        fail_closed(&nntp->channel.failure);
    return !nntp->channel.failure;
}

static bool queue(Nntp *nntp, const char *command, gsize length, GError **error)
{
    if (strcspn(command, "\r\n") != length)
        return fail(error, ERROR_INPUT, _("a command to a server cannot hold a line end or NUL"));
    if (length + strlen("\r\n") > LINE_OCTETS)
        return fail(error, ERROR_INPUT, _("a command to a server cannot be longer than %d bytes"),
                    LINE_OCTETS);
    if (!channel_check(&nntp->channel, error))
        return false;

    if (is_idle(nntp))
        nntp->channel.timing = true;
    if (nntp->capabilities == CAPABILITIES_DUE) {
        append_command(nntp, "CAPABILITIES");
        nntp->capabilities = CAPABILITIES_RIDING;
    }
    append_command(nntp, command);
    nntp->pending++;
    return true;
}

bool nntp_queue(Nntp *nntp, GError **error, const char *format, ...)
{
    g_autofree char *command = NULL;
    va_list arguments;
    va_start(arguments, format);
    int length = g_vasprintf(&command, format, arguments);
    va_end(arguments);
    return queue(nntp, command, length, error);
}

static bool is_status_line(Piece line)
{
    return line.length > CODE_DIGITS && line.text[line.length - 1] == '\n' && line.text[0] >= '1' &&
           line.text[0] <= '5' && g_ascii_isdigit(line.text[1]) && g_ascii_isdigit(line.text[2]) &&
           g_ascii_isspace(line.text[CODE_DIGITS]);
}

/* Defused, and without the password if the server repeats it. */
static char *quote(const Nntp *nntp, const char *text, gsize length, gsize limit)
{
    if (nntp->secret && g_strstr_len(text, (gssize)length, nntp->secret))
        return g_strdup("[removed]");
    while (length > 0 && g_ascii_isspace(text[length - 1]))
        length--;
    return g_strchug(text_defuse_line(text, (gssize)MIN(length, limit)));
}

bool connection_read_status(Nntp *nntp, NntpReply *reply, GError **error)
{
    Channel *channel = &nntp->channel;
    Piece line;
    if (!nntp_skip_block(nntp, error) || !channel_read(channel, &line, error))
        return false;
    if (!is_status_line(line)) {
        g_autofree char *text = quote(nntp, line.text, line.length, QUOTED_OCTETS);
        fail(&channel->failure, ERROR_CONNECTION, _("the server's reply is not NNTP: %s"), text);
        return channel_check(channel, error);
    }

    g_free(nntp->reply_text);
    nntp->reply_text = quote(nntp, line.text + CODE_DIGITS, line.length - CODE_DIGITS, LINE_OCTETS);
    *reply = (NntpReply){(int)g_ascii_strtoll(line.text, NULL, 10), nntp->reply_text, nntp->name};
    nntp->in_block = nntp_code_has_block(reply->code);
    nntp->mid_line = false;
    nntp->bare_lf = line.text[line.length - 2] != '\r';
    if (nntp->trace_label) {
        g_autofree char *status = g_strdup_printf("%d %s", reply->code, reply->text);
        trace_line(nntp->trace_label, TRACE_RECEIVED, status, -1);
    }

    if (reply->code == NNTP_CLOSING)
        fail(&channel->failure, ERROR_CONNECTION, _("the server closed the connection: %d %s"),
             reply->code, reply->text);
    return channel_check(channel, error);
}

void connection_ask_to_compress(Nntp *nntp)
{
    append_command(nntp, "COMPRESS DEFLATE");
    channel_await_compression(&nntp->channel);
    nntp->replies_before_compress = nntp->pending;
}

static bool read_compress_if_due(Nntp *nntp, GError **error)
{
    if (!nntp->channel.is_held || nntp->replies_before_compress-- > 0)
        return true;
    NntpReply reply = {0};
    if (!connection_read_status(nntp, &reply, error))
        return false;
    channel_settle_compression(&nntp->channel, reply.code == NNTP_COMPRESSING);
    return true;
}

bool nntp_read_reply(Nntp *nntp, NntpReply *reply, GError **error)
{
    if (!channel_check(&nntp->channel, error))
        return false;
    g_assert(nntp->pending > 0);
    nntp->pending--;
    if (nntp->capabilities == CAPABILITIES_RIDING && !capabilities_read(nntp, error))
        return false;
    return read_compress_if_due(nntp, error) && connection_read_status(nntp, reply, error);
}

bool connection_ask(Nntp *nntp, const char *command, NntpReply *reply, GError **error)
{
    if (!channel_check(&nntp->channel, error))
        return false;
    g_assert(nntp->pending == 0);
    return queue(nntp, command, strlen(command), error) && nntp_read_reply(nntp, reply, error);
}
