/* Multi-line blocks, with their stuffed dots (RFC 3977 section 3.1.1). */
#include "nntp/connection.h"
#include "nntp/trace.h"
#include "tidings/error.h"
#include "tidings/i18n.h"
#include "tidings/limits.h"
#include "tidings/spool.h"

static bool has_lf(Piece piece)
{
    return piece.text[piece.length - 1] == '\n';
}

static gsize length_without_line_end(Piece piece)
{
    if (!has_lf(piece))
        return piece.length;
    return piece.length - (piece.length > 1 && piece.text[piece.length - 2] == '\r' ? 2 : 1);
}

/* Servers stuff no dot after an article's stray LF. To take that for a line end would let the
 * author end the block and forge the replies after it. */
static bool ends_line(const Nntp *nntp, Piece piece)
{
    return piece.length - length_without_line_end(piece) >= (nntp->bare_lf ? 1 : 2);
}

/* False at the end of the block, and on failure. */
static bool next_piece(Nntp *nntp, Piece *piece)
{
    if (!nntp->in_block || !channel_read(&nntp->channel, piece, NULL))
        return false;
    trace_line(nntp->trace_label, TRACE_RECEIVED, piece->text, (gssize)piece->length);
    bool starts_with_dot = !nntp->mid_line && piece->text[0] == '.';
    nntp->mid_line = !ends_line(nntp, *piece);
    if (starts_with_dot) {
        *piece = (Piece){piece->text + 1, piece->length - 1};
        nntp->in_block = nntp->mid_line || length_without_line_end(*piece) > 0;
    }
    return nntp->in_block;
}

bool nntp_skip_block(Nntp *nntp, GError **error)
{
    Piece piece;
    while (next_piece(nntp, &piece))
        continue;
    return channel_check(&nntp->channel, error);
}

static void abandon(Nntp *nntp)
{
    fail(&nntp->channel.failure, ERROR_CONNECTION,
         _("the connection was given up in a reply past the limit of %d MiB"),
         LIMIT_ARTICLE_BYTES / MEBIBYTE);
}

static void fail_long_line(GError **error)
{
    fail(error, ERROR_LIMIT, _("a line from the server is past the limit of %d MiB"),
         LIMIT_LINE_BYTES / MEBIBYTE);
}

static void skip_long_line(Nntp *nntp, Piece piece, GError **error)
{
    for (gsize skipped = 0; !has_lf(piece) && next_piece(nntp, &piece);) {
        skipped += piece.length;
        if (skipped > LIMIT_ARTICLE_BYTES)
            abandon(nntp);
    }
    if (channel_check(&nntp->channel, error))
        fail_long_line(error);
}

char *nntp_read_line(Nntp *nntp, gsize *length, GError **error)
{
    Piece piece;
    if (!next_piece(nntp, &piece)) {
        channel_check(&nntp->channel, error);
        return NULL;
    }
    gsize end = length_without_line_end(piece);
    if (end > LIMIT_LINE_BYTES) {
        skip_long_line(nntp, piece, error);
        return NULL;
    }
    piece.text[end] = '\0';
    if (length)
        *length = end;
    return piece.text;
}

GBytes *nntp_read_block(Nntp *nntp, const char *spool_folder, GError **error)
{
    g_auto(Spool) block = {.folder = spool_folder};
    bool has_long_line = false;
    for (Piece piece; next_piece(nntp, &piece);) {
        has_long_line |= length_without_line_end(piece) > LIMIT_LINE_BYTES;
        if (block.size + piece.length > LIMIT_ARTICLE_BYTES) {
            abandon(nntp);
            fail(error, ERROR_LIMIT, _("the article is past the limit of %d MiB"),
                 LIMIT_ARTICLE_BYTES / MEBIBYTE);
            return NULL;
        }
        spool_append(&block, piece.text, piece.length);
    }
    if (!channel_check(&nntp->channel, error))
        return NULL;
    if (has_long_line) {
        fail_long_line(error);
        return NULL;
    }
    return spool_take(&block, error);
}

static bool is_sendable(const char *text, gsize length)
{
    for (gsize i = 0; i < length; i++)
        if (text[i] == '\0' || (text[i] == '\r' && (i + 1 == length || text[i + 1] != '\n')))
            return false;
    return true;
}

static void queue_block(Nntp *nntp, const char *text, gsize length)
{
    GString *flight = nntp->channel.flight;
    for (const char *end = text + length; text < end;) {
        const char *newline = memchr(text, '\n', end - text);
        Piece line = {(char *)text, (newline ? newline + 1 : end) - text};
        if (*text == '.')
            g_string_append_c(flight, '.');
        g_string_append_len(flight, text, (gssize)length_without_line_end(line));
        g_string_append(flight, "\r\n");
        trace_line(nntp->trace_label, TRACE_SENT, text, (gssize)line.length);
        text += line.length;
    }
    g_string_append(flight, ".\r\n");
    trace_line(nntp->trace_label, TRACE_SENT, ".", -1);
}

bool nntp_post(Nntp *nntp, const char *article, gsize length, NntpReply *reply, GError **error)
{
    if (!is_sendable(article, length))
        return fail(error, ERROR_INPUT,
                    _("an article cannot hold a NUL or a lone carriage return"));
    if (!connection_ask(nntp, "POST", reply, error))
        return false;
    if (reply->code == NNTP_SEND_ARTICLE) {
        queue_block(nntp, article, length);
        return connection_read_status(nntp, reply, error);
    }
    /* A 240 here would pass for the acceptance of a text that was never sent. */
    return reply->code != NNTP_POSTED || nntp_fail_reply(reply, error);
}
