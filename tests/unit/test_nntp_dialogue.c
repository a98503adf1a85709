#include "nntp/connection.h"
#include "scripted_server.h"
#include "tidings/error.h"
#include "tidings/limits.h"
#include "unit.h"

#define ASKED_ARTICLE READER_HANDSHAKE, HEAR("ARTICLE 1\r\n"), SAY("220 1 <a@example.org>\r\n")
#define COMPRESSIBLE SAY("200 Hello\r\n"), ASKED_CAPABILITIES("READER\r\nCOMPRESS DEFLATE\r\n")

static Step step_of(StepKind kind, const GString *text)
{
    return (Step){kind, text->str, text->len};
}

static GString *repeat(const char *text, gsize times)
{
    GString *all = g_string_new(NULL);
    while (times-- > 0)
        g_string_append(all, text);
    return all;
}

static Nntp *open_article(const Server *server)
{
    Nntp *nntp = server_connect(server);
    assert_true(nntp_queue(nntp, NULL, "ARTICLE %d", 1));
    expect_reply(nntp, NNTP_ARTICLE_FOLLOWS);
    return nntp;
}

static void expect_block(Nntp *nntp, const char *text, gsize length)
{
    g_autoptr(GBytes) block = nntp_read_block(nntp, NULL, NULL);
    assert_non_null(block);
    assert_int_equal(g_bytes_get_size(block), length);
    assert_memory_equal(g_bytes_get_data(block, NULL), text, length);
}

static void expect_line(Nntp *nntp, const char *text)
{
    gsize length;
    const char *line = nntp_read_line(nntp, &length, NULL);
    assert_non_null(line);
    assert_int_equal(length, strlen(text));
    assert_string_equal(line, text);
}

static void expect_end(Nntp *nntp)
{
    GError *error = NULL;
    assert_null(nntp_read_line(nntp, NULL, &error));
    assert_null(error);
}

static void replies_keep_their_order_however_they_arrive(void **state G_GNUC_UNUSED)
{
    Server *server = SERVER(READER_HANDSHAKE, HEAR("HEAD 1\r\nHEAD 2\r\nHEAD 3\r\nHEAD 4\r\n"),
                            TRICKLE("221 1\r\nSubject: a\r\n 430 folded\r\n..\r\n\r\n.\r\n"
                                    "423\r\n221 3\r\nunread\r\n.\r\n221  4 \a \r\n.\r\n"));
    Nntp *nntp = server_connect(server);
    for (int number = 1; number <= 4; number++)
        assert_true(nntp_queue(nntp, NULL, "HEAD %d", number));
    assert_int_equal(nntp_pending(nntp), 4);
    expect_reply(nntp, NNTP_HEAD_FOLLOWS);
    expect_line(nntp, "Subject: a");
    expect_line(nntp, " 430 folded");
    expect_line(nntp, ".");
    expect_line(nntp, "");
    expect_end(nntp);
    expect_reply(nntp, NNTP_NO_SUCH_NUMBER);
    expect_end(nntp);
    expect_reply(nntp, NNTP_HEAD_FOLLOWS);
    NntpReply reply;
    assert_true(nntp_read_reply(nntp, &reply, NULL));
    assert_string_equal(reply.text, "4 \uFFFD");
    expect_block(nntp, "", 0);
    assert_true(nntp_is_alive(nntp));
    server_finish(server, nntp);
}

static void a_stray_lf_cannot_end_a_block(void **state G_GNUC_UNUSED)
{
    Server *server = SERVER(ASKED_ARTICLE, SAY("a\0\xFF\n.\r\n220 forged\r\n..\n..b\r\n.\r\n"));
    Nntp *nntp = open_article(server);
    static const char served[] = "a\0\xFF\n.\r\n220 forged\r\n.\n..b\r\n";
    expect_block(nntp, served, sizeof served - 1);
    server_finish(server, nntp);
}

static void a_server_may_end_all_its_lines_with_lf(void **state G_GNUC_UNUSED)
{
    Server *server = SERVER(READER_HANDSHAKE, HEAR("ARTICLE 1\r\n"), SAY("220 1\n..a\n.\n"));
    Nntp *nntp = open_article(server);
    expect_block(nntp, ".a\n", 3);
    server_finish(server, nntp);
}

static void a_block_cut_at_any_byte_is_an_error(void **state G_GNUC_UNUSED)
{
    static const char whole[] = "a\r\n..\r\n.\r\n";
    for (gsize cut = 0; cut < strlen(whole); cut++) {
        Server *server = SERVER(ASKED_ARTICLE, (Step){STEP_SAY, whole, cut}, DO(STEP_HANG_UP));
        Nntp *nntp = open_article(server);
        GError *error = NULL;
        assert_null(nntp_read_block(nntp, NULL, &error));
        expect_error(&error, ERROR_CONNECTION, "closed");
        assert_null(nntp_read_line(nntp, NULL, &error));
        expect_error(&error, ERROR_CONNECTION, "closed");
        assert_false(nntp_is_alive(nntp));
        server_finish(server, nntp);
    }
}

static void a_line_past_the_limit_is_skipped(void **state G_GNUC_UNUSED)
{
    g_autoptr(GString) longest = repeat(".", LIMIT_LINE_BYTES);
    Step dots = step_of(STEP_SAY, longest);
    Server *server = SERVER(ASKED_ARTICLE, dots, SAY(".\r\n"), dots, SAY("..\r\n"), dots, dots,
                            dots, SAY("\r\nlast\r\n.\r\n"));
    Nntp *nntp = open_article(server);
    expect_line(nntp, longest->str);
    for (int i = 0; i < 2; i++) {
        GError *error = NULL;
        assert_null(nntp_read_line(nntp, NULL, &error));
        expect_error(&error, ERROR_LIMIT, "1 MiB");
    }
    expect_line(nntp, "last");
    expect_end(nntp);
    server_finish(server, nntp);
}

static void an_article_past_the_limit_is_refused_before_its_end(void **state G_GNUC_UNUSED)
{
    g_autofree char *filler = g_strnfill(LIMIT_ARTICLE_BYTES - 2, 'x');
    for (gsize end = LIMIT_LINE_BYTES; end < LIMIT_ARTICLE_BYTES; end += LIMIT_LINE_BYTES)
        filler[end - 1] = '\n';
    Step body = {STEP_SAY, filler, LIMIT_ARTICLE_BYTES - 2};
    Server *server = SERVER(ASKED_ARTICLE, body, SAY("\r\n.\r\n"), HEAR("ARTICLE 2\r\n"),
                            SAY("220 2\r\n"), body, SAY("x\r\n"));
    Nntp *nntp = open_article(server);
    g_autoptr(GBytes) largest = nntp_read_block(nntp, NULL, NULL);
    assert_int_equal(g_bytes_get_size(largest), LIMIT_ARTICLE_BYTES);

    assert_true(nntp_queue(nntp, NULL, "ARTICLE 2"));
    expect_reply(nntp, NNTP_ARTICLE_FOLLOWS);
    GError *error = NULL;
    assert_null(nntp_read_block(nntp, NULL, &error));
    expect_error(&error, ERROR_LIMIT, "64 MiB");
    assert_false(nntp_is_alive(nntp));
    server_finish(server, nntp);
}

/* The server says everything before it listens, and both halves overflow any socket buffer. */
static void a_huge_flight_does_not_deadlock(void **state G_GNUC_UNUSED)
{
    enum { COUNT = 30000 };
    g_autofree char *filler = g_strnfill(400, 'x');
    g_autofree char *command = g_strdup_printf("STAT <%s>\r\n", filler);
    g_autofree char *reply = g_strdup_printf("430 %s\r\n", filler);
    g_autoptr(GString) commands = repeat(command, COUNT);
    g_autoptr(GString) replies = repeat(reply, COUNT);
    for (int tls = 0; tls < 2; tls++) {
        Server *server =
            SERVER(tls ? DO(STEP_TLS) : SAY(""), READER_HANDSHAKE, step_of(STEP_SAY, replies),
                   step_of(STEP_HEAR, commands), HEAR("DATE\r\n"), SAY("111 20260102030405\r\n"));
        server->endpoint.security = tls ? NNTP_SECURITY_TLS : NNTP_SECURITY_OFF;
        server->endpoint.fingerprint = server->fingerprint;
        Nntp *nntp = server_connect(server);
        for (int i = 0; i < COUNT; i++)
            assert_true(nntp_queue(nntp, NULL, "STAT <%s>", filler));
        assert_true(nntp_queue(nntp, NULL, "DATE"));
        for (int i = 0; i < COUNT; i++)
            expect_reply(nntp, NNTP_NO_SUCH_ID);
        expect_reply(nntp, NNTP_DATE_IS);
        server_finish(server, nntp);
    }
}

static void a_command_is_one_short_line(void **state G_GNUC_UNUSED)
{
    g_autoptr(GString) longest = repeat("x", 510);
    Server *server =
        SERVER(READER_HANDSHAKE, step_of(STEP_HEAR, longest), HEAR("\r\n"), SAY("500 No\r\n"));
    Nntp *nntp = server_connect(server);
    GError *error = NULL;
    for (const char *bad = "\r\n", *end = bad + 3; bad < end; bad++) {
        assert_false(nntp_queue(nntp, &error, "GROUP a%cPOST", *bad));
        expect_error(&error, ERROR_INPUT, "line end");
    }
    assert_false(nntp_queue(nntp, &error, "%sx", longest->str));
    expect_error(&error, ERROR_INPUT, "512");
    assert_true(nntp_queue(nntp, NULL, "%s", longest->str));
    expect_reply(nntp, NNTP_UNKNOWN_COMMAND);
    server_finish(server, nntp);
}

static void cancelling_wakes_a_read(void **state G_GNUC_UNUSED)
{
    Server *server = SERVER(ASKED_ARTICLE, HEAR("DATE\r\n"), DO(STEP_CANCEL));
    Nntp *nntp = open_article(server);
    GError *error = NULL;
    assert_true(nntp_queue(nntp, NULL, "DATE"));
    assert_null(nntp_read_block(nntp, NULL, &error));
    expect_error(&error, ERROR_CANCELLED, "");
    assert_false(nntp_queue(nntp, &error, "DATE"));
    expect_error(&error, ERROR_CANCELLED, "");
    server_finish(server, nntp);
}

static void an_idle_drop_is_noticed(void **state G_GNUC_UNUSED)
{
    const Step endings[] = {DO(STEP_HANG_UP), SAY("400 Idle\r\n")};
    for (gsize i = 0; i < G_N_ELEMENTS(endings); i++) {
        Server *server = SERVER(READER_HANDSHAKE, endings[i]);
        Nntp *nntp = server_connect(server);
        while (nntp_is_alive(nntp))
            g_usleep(G_TIME_SPAN_MILLISECOND);
        assert_false(nntp_queue(nntp, NULL, "DATE"));
        server_finish(server, nntp);
    }
}

static void writing_to_a_closed_connection_is_only_an_error(void **state G_GNUC_UNUSED)
{
    Server *server =
        SERVER(READER_HANDSHAKE, HEAR("POST\r\n"), SAY("340 Send\r\n"), DO(STEP_HANG_UP));
    Nntp *nntp = server_connect(server);
    g_autoptr(GString) article = repeat("A line of the article, long enough to count.\n", 200000);
    NntpReply reply;
    GError *error = NULL;
    assert_false(nntp_post(nntp, article->str, article->len, &reply, &error));
    expect_error(&error, ERROR_CONNECTION, "connection");
    server_finish(server, nntp);
}

static void an_article_is_sent_stuffed_and_only_when_invited(void **state G_GNUC_UNUSED)
{
    Server *server = SERVER(READER_HANDSHAKE, HEAR("POST\r\n"), SAY("440 No\r\n"), HEAR("POST\r\n"),
                            SAY("340 Send\r\n"), HEAR("H: 1\r\n\r\na\r\n..\r\n..b\r\nc\r\n.\r\n"),
                            SAY("240 <theirs@example.net> accepted\r\n"));
    Nntp *nntp = server_connect(server);
    static const char article[] = "H: 1\r\n\na\n.\n.b\r\nc";
    NntpReply reply;
    GError *error = NULL;
    assert_false(nntp_post(nntp, "a\r.\r\n", 5, &reply, &error));
    expect_error(&error, ERROR_INPUT, "carriage return");
    assert_true(nntp_post(nntp, article, strlen(article), &reply, NULL));
    assert_int_equal(reply.code, NNTP_POSTING_FORBIDDEN);
    assert_true(nntp_post(nntp, article, strlen(article), &reply, NULL));
    assert_int_equal(reply.code, NNTP_POSTED);
    assert_string_equal(reply.text, "<theirs@example.net> accepted");
    server_finish(server, nntp);
}

static void compression_starts_between_flights(void **state G_GNUC_UNUSED)
{
    g_autoptr(GString) body = repeat("The same line, again and again.\r\n", 50000);
    Server *server =
        SERVER(COMPRESSIBLE, HEAR("COMPRESS DEFLATE\r\n"), SAY("206 On\r\n"), DO(STEP_DEFLATE),
               HEAR("ARTICLE 1\r\n"), TRICKLE("220 1\r\n"), step_of(STEP_SAY, body), SAY(".\r\n"));
    server->endpoint.compress = NNTP_COMPRESS_ON;
    Nntp *nntp = server_connect(server);
    assert_true(nntp_compress_if_worthwhile(nntp, NULL));
    assert_true(nntp_compress_if_worthwhile(nntp, NULL));
    assert_true(nntp_queue(nntp, NULL, "ARTICLE 1"));
    expect_reply(nntp, NNTP_ARTICLE_FOLLOWS);
    expect_block(nntp, body->str, body->len);
    server_finish(server, nntp);
}

static void compress_ends_a_flight_and_holds_back_the_next(void **state G_GNUC_UNUSED)
{
    Server *server = SERVER(COMPRESSIBLE, HEAR("STAT 1\r\nSTAT 2\r\nCOMPRESS DEFLATE\r\n"),
                            SAY("223 1\r\n423 No\r\n206 On\r\n"), DO(STEP_DEFLATE),
                            HEAR("STAT 3\r\nSTAT 4\r\n"), SAY("223 3\r\n423 No\r\n"));
    server->endpoint.compress = NNTP_COMPRESS_ON;
    Nntp *nntp = server_connect(server);
    assert_true(nntp_queue(nntp, NULL, "STAT 1") && nntp_queue(nntp, NULL, "STAT 2"));
    assert_true(nntp_compress_if_worthwhile(nntp, NULL));
    assert_true(nntp_queue(nntp, NULL, "STAT 3"));
    expect_reply(nntp, NNTP_ARTICLE_EXISTS);
    assert_true(nntp_queue(nntp, NULL, "STAT 4"));
    expect_reply(nntp, NNTP_NO_SUCH_NUMBER);
    expect_reply(nntp, NNTP_ARTICLE_EXISTS);
    expect_reply(nntp, NNTP_NO_SUCH_NUMBER);
    server_finish(server, nntp);
}

/* Pretends that the link has this round trip, so that no clock decides the test. */
static void try_compression(Server *server, int milliseconds)
{
    Nntp *nntp = server_connect(server);
    nntp->channel.round_trip = milliseconds * G_TIME_SPAN_MILLISECOND;
    assert_true(nntp_compress_if_worthwhile(nntp, NULL));
    assert_true(nntp_queue(nntp, NULL, "DATE"));
    expect_reply(nntp, NNTP_DATE_IS);
    server_finish(server, nntp);
}

#define DATED HEAR("DATE\r\n"), SAY("111 20270101000000\r\n")

static void only_a_slow_link_without_tls_is_compressed_unasked(void **state G_GNUC_UNUSED)
{
    try_compression(SERVER(COMPRESSIBLE, HEAR("COMPRESS DEFLATE\r\n"), SAY("403 No\r\n"), DATED),
                    50);
    try_compression(SERVER(COMPRESSIBLE, DATED), 1);
    try_compression(SERVER(READER_HANDSHAKE, DATED), 50);
    Server *server = SERVER(DO(STEP_TLS), COMPRESSIBLE, DATED);
    server->endpoint.security = NNTP_SECURITY_TLS;
    server->endpoint.ca_file = server->certificate_file;
    try_compression(server, 50);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(replies_keep_their_order_however_they_arrive),
        cmocka_unit_test(a_stray_lf_cannot_end_a_block),
        cmocka_unit_test(a_server_may_end_all_its_lines_with_lf),
        cmocka_unit_test(a_block_cut_at_any_byte_is_an_error),
        cmocka_unit_test(a_line_past_the_limit_is_skipped),
        cmocka_unit_test(an_article_past_the_limit_is_refused_before_its_end),
        cmocka_unit_test(a_huge_flight_does_not_deadlock),
        cmocka_unit_test(a_command_is_one_short_line),
        cmocka_unit_test(cancelling_wakes_a_read),
        cmocka_unit_test(an_idle_drop_is_noticed),
        cmocka_unit_test(writing_to_a_closed_connection_is_only_an_error),
        cmocka_unit_test(an_article_is_sent_stuffed_and_only_when_invited),
        cmocka_unit_test(compression_starts_between_flights),
        cmocka_unit_test(compress_ends_a_flight_and_holds_back_the_next),
        cmocka_unit_test(only_a_slow_link_without_tls_is_compressed_unasked),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
