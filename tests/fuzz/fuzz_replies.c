/* The input is a byte of choices, then all that a server sends. */
#include <sys/socket.h>
#include <unistd.h>

#include "fuzz.h"
#include "nntp/connection.h"

enum { BY_LINES = 1, AS_BLOCK = 2, RIDING = 4, COMPRESSED = 8 };

static Nntp *connect_to(const uint8_t *data, size_t size)
{
    int ends[2];
    g_assert_no_errno(socketpair(AF_UNIX, SOCK_STREAM, 0, ends));
    g_assert_no_errno(send(ends[1], data, size, MSG_DONTWAIT));
    close(ends[1]);
    g_autoptr(GSocket) socket = g_socket_new_from_fd(ends[0], NULL);
    return connection_new(g_socket_connection_factory_create_connection(socket), 1);
}

static void parse_status(const NntpReply *reply)
{
    assert_defused(reply->text);
    NntpGroup group;
    if (nntp_parse_group(reply->text, &group))
        g_assert_true(group.count >= 0 && group.low >= 0 && group.high >= 0);
    int64_t time;
    if (nntp_parse_date(reply->text, &time))
        g_free(nntp_format_time(time));
}

static void parse_lines(Nntp *nntp)
{
    gsize length;
    for (char *line; (line = nntp_read_line(nntp, &length, NULL));) {
        g_assert_true(line[length] == '\0' && !memchr(line, '\n', length));
        g_autofree char *copy = g_strdup(line);
        NntpActive active;
        if (nntp_parse_active(line, &active)) {
            assert_defused(active.name);
            assert_defused(active.status);
        }
        const char *name;
        const char *description;
        if (nntp_parse_description(copy, &name, &description))
            assert_defused(name);
    }
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    if (size == 0)
        return 0;
    g_autoptr(Nntp) nntp = connect_to(data + 1, size - 1);
    if (data[0] & RIDING)
        nntp->capabilities = CAPABILITIES_DUE;
    if (data[0] & COMPRESSED)
        channel_settle_compression(&nntp->channel, true);

    g_autoptr(GError) error = NULL;
    NntpReply reply;
    while (nntp_queue(nntp, &error, "X") && nntp_read_reply(nntp, &reply, &error)) {
        parse_status(&reply);
        if (data[0] & BY_LINES)
            parse_lines(nntp);
        else if (data[0] & AS_BLOCK)
            g_bytes_unref(nntp_read_block(nntp, NULL, NULL));
    }
    assert_defused(error->message);
    g_assert_false(nntp_is_alive(nntp));
    return 0;
}
