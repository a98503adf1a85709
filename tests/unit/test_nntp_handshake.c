#include <glib/gstdio.h>

#include "scripted_server.h"
#include "tidings/error.h"
#include "unit.h"

#define ASKED_USER HEAR("AUTHINFO USER me\r\n"), SAY("381 More\r\n")
#define ASKED_PASSWORD ASKED_USER, HEAR("AUTHINFO PASS open sesame\r\n")
#define LOGGED_IN ASKED_PASSWORD, SAY("281 Welcome\r\n")
#define UPGRADED HEAR("STARTTLS\r\n"), SAY("382 Go on\r\n"), DO(STEP_TLS)
#define SWITCHED_MODE HEAR("MODE READER\r\n"), SAY("200 Reading\r\n")
#define NO_CAPABILITIES HEAR("CAPABILITIES\r\n"), SAY("500 What?\r\n")

static Server *with_login(Server *server)
{
    server->endpoint.user = "me";
    server->endpoint.password = "open sesame";
    return server;
}

static Server *with_cleartext_login(Server *server)
{
    server->endpoint.allow_cleartext_password = true;
    return with_login(server);
}

static Server *with_security(NntpSecurity security, Server *server)
{
    server->endpoint.security = security;
    server->endpoint.ca_file = server->certificate_file;
    return server;
}

static void expect_connection(Server *server, bool tls, NntpSupport newnews)
{
    Nntp *nntp = server_connect(server);
    assert_int_equal(nntp_uses_tls(nntp), tls);
    assert_int_equal(nntp_supports(nntp, NNTP_FEATURE_NEWNEWS), newnews);
    server_finish(server, nntp);
}

static void expect_failure(Server *server, ErrorCode code, const char *words)
{
    GError *error = NULL;
    assert_null(nntp_connect(&server->endpoint, server->cancellable, &error));
    assert_null(strstr(error->message, "sesame"));
    expect_error(&error, code, words);
    server_finish(server, NULL);
}

static void capabilities_ride_with_the_first_flight_to_inn(void **state G_GNUC_UNUSED)
{
    Server *server = SERVER(INN_GREETING, HEAR("CAPABILITIES\r\nDATE\r\n"),
                            SAY("101 List\r\nREADER\r\nover MSGID\r\n.\r\n111 20260102030405\r\n"));
    Nntp *nntp = server_connect(server);
    assert_int_equal(nntp_supports(nntp, NNTP_FEATURE_OVER), NNTP_UNKNOWN);
    assert_true(nntp_queue(nntp, NULL, "DATE"));
    expect_reply(nntp, NNTP_DATE_IS);
    assert_int_equal(nntp_supports(nntp, NNTP_FEATURE_OVER), NNTP_YES);
    assert_int_equal(nntp_supports(nntp, NNTP_FEATURE_NEWNEWS), NNTP_NO);
    server_finish(server, nntp);
}

static void mode_reader_is_sent_only_where_needed(void **state G_GNUC_UNUSED)
{
    expect_connection(SERVER(READER_HANDSHAKE), false, NNTP_NO);
    expect_connection(SERVER(SAY("200 Transit\r\n"), ASKED_CAPABILITIES("MODE-READER\r\n"),
                             SWITCHED_MODE, ASKED_CAPABILITIES("READER\r\nNEWNEWS\r\n")),
                      false, NNTP_YES);
    expect_connection(SERVER(SAY("201 Old\r\n"), NO_CAPABILITIES, SWITCHED_MODE), false,
                      NNTP_UNKNOWN);
}

static void capabilities_that_need_a_login_are_not_asked_again(void **state G_GNUC_UNUSED)
{
    expect_connection(with_cleartext_login(SERVER(SAY("200 Hello\r\n"), HEAR("CAPABILITIES\r\n"),
                                                  SAY("480 Who?\r\n"), HEAR("MODE READER\r\n"),
                                                  SAY("480 Who?\r\n"), LOGGED_IN, SWITCHED_MODE)),
                      false, NNTP_UNKNOWN);
}

static void a_hang_up_on_capabilities_is_retried_without_them(void **state G_GNUC_UNUSED)
{
    expect_connection(
        with_cleartext_login(SERVER(READER_HANDSHAKE, LOGGED_IN, HEAR("CAPABILITIES\r\n"),
                                    SAY("400 what?\r\n"), DO(STEP_HANG_UP), SAY("200 Hello\r\n"),
                                    SWITCHED_MODE, LOGGED_IN)),
        false, NNTP_UNKNOWN);
}

static void a_bare_list_rules_nothing_out(void **state G_GNUC_UNUSED)
{
    expect_connection(SERVER(SAY("200 Hello\r\n"), ASKED_CAPABILITIES("AUTHINFO USER\r\n"),
                             SWITCHED_MODE, ASKED_CAPABILITIES("AUTHINFO USER\r\n")),
                      false, NNTP_UNKNOWN);
}

static void the_login_follows_tls(void **state G_GNUC_UNUSED)
{
    expect_connection(
        with_login(with_security(NNTP_SECURITY_TLS, SERVER(DO(STEP_TLS), INN_GREETING, LOGGED_IN))),
        true, NNTP_UNKNOWN);
    expect_connection(with_login(with_security(NNTP_SECURITY_STARTTLS,
                                               SERVER(INN_GREETING, UPGRADED, LOGGED_IN))),
                      true, NNTP_UNKNOWN);
    expect_connection(
        with_login(with_security(
            NNTP_SECURITY_IF_OFFERED,
            SERVER(SAY("200 Hello\r\n"),
                   ASKED_CAPABILITIES("READER\r\nNEWNEWS\r\nSTARTTLS\r\nSASL SCRAM-SHA-1\r\n"),
                   UPGRADED, LOGGED_IN, ASKED_CAPABILITIES("READER\r\n")))),
        true, NNTP_NO);
}

static void starttls_is_tried_unless_it_is_known_to_be_absent(void **state G_GNUC_UNUSED)
{
    expect_connection(
        with_security(NNTP_SECURITY_IF_OFFERED,
                      SERVER(SAY("200 Old\r\n"), NO_CAPABILITIES, SWITCHED_MODE, UPGRADED)),
        true, NNTP_UNKNOWN);
    expect_connection(with_security(NNTP_SECURITY_IF_OFFERED, SERVER(READER_HANDSHAKE)), false,
                      NNTP_NO);
    expect_connection(
        with_security(NNTP_SECURITY_IF_OFFERED,
                      SERVER(INN_GREETING, ASKED_CAPABILITIES("READER\r\nSTARTTLS\r\n"),
                             HEAR("STARTTLS\r\n"), SAY("580 No key\r\n"))),
        false, NNTP_NO);
}

static void required_tls_never_falls_back(void **state G_GNUC_UNUSED)
{
    expect_failure(with_security(NNTP_SECURITY_STARTTLS,
                                 SERVER(READER_HANDSHAKE, HEAR("STARTTLS\r\n"), SAY("500 No\r\n"))),
                   ERROR_CLEARTEXT, "500 No");
    expect_failure(with_security(NNTP_SECURITY_STARTTLS, SERVER(INN_GREETING, HEAR("STARTTLS\r\n"),
                                                                SAY("382 Go\r\n281 Forged\r\n"))),
                   ERROR_CONNECTION, "unprotected");
    expect_failure(
        with_security(NNTP_SECURITY_TLS, SERVER(HEAR("\x16"), INN_GREETING, DO(STEP_HANG_UP))),
        ERROR_CONNECTION, "");
}

static void an_untrusted_certificate_gives_its_fingerprint(void **state G_GNUC_UNUSED)
{
    Server *server =
        with_login(SERVER(DO(STEP_TLS), DO(STEP_HANG_UP), DO(STEP_TLS), INN_GREETING, LOGGED_IN));
    server->endpoint.security = NNTP_SECURITY_TLS;
    GError *error = NULL;
    assert_null(nntp_connect(&server->endpoint, NULL, &error));
    g_autofree char *shown = nntp_error_fingerprint(error);
    g_autofree char *actual = nntp_fingerprint_parse(server->fingerprint, NULL);
    assert_string_equal(shown, actual);
    expect_error(&error, ERROR_CERTIFICATE, "self-signed");

    server->endpoint.fingerprint = server->fingerprint;
    expect_connection(server, true, NNTP_UNKNOWN);
}

static void a_trusted_certificate_must_match_the_host_and_the_pin(void **state G_GNUC_UNUSED)
{
    const Step script[] = {DO(STEP_TLS), DO(STEP_END)};
    Server *server = with_security(NNTP_SECURITY_TLS, server_play(script));
    server->endpoint.host = "localhost";
    expect_failure(server, ERROR_CERTIFICATE, "another host name");

    g_autofree char *other = g_strnfill(64, 'a');
    server = with_security(NNTP_SECURITY_TLS, server_play(script));
    server->endpoint.fingerprint = other;
    expect_failure(server, ERROR_CERTIFICATE, "not the pinned one");
}

static void no_password_goes_in_clear(void **state G_GNUC_UNUSED)
{
    expect_failure(with_login(with_security(NNTP_SECURITY_IF_OFFERED, SERVER(READER_HANDSHAKE))),
                   ERROR_CLEARTEXT, "--allow-cleartext-password");
}

static void a_refusal_says_whether_to_try_again(void **state G_GNUC_UNUSED)
{
    const struct {
        Step reply;
        ErrorCode code;
        const char *words;
    } cases[] = {
        {SAY("481 Wrong\x1b[2J\r\n"), ERROR_LOGIN, "481 Wrong\uFFFD[2J"},
        {SAY("502 Too many failed logins\r\n"), ERROR_LOGIN, "password"},
        {SAY("481 'open sesame' is wrong\r\n"), ERROR_LOGIN, "481"},
        {SAY("482 Too many connections for your user\r\n"), ERROR_CONNECTION, "Too many"},
        {SAY("502 Connection limit reached\r\n"), ERROR_CONNECTION, "limit"},
        {SAY("400 Busy\r\n"), ERROR_CONNECTION, "Busy"},
        {SAY("483 Encrypt\r\n"), ERROR_CLEARTEXT, "nntps://"},
    };
    for (gsize i = 0; i < G_N_ELEMENTS(cases); i++)
        expect_failure(with_cleartext_login(SERVER(INN_GREETING, ASKED_PASSWORD, cases[i].reply)),
                       cases[i].code, cases[i].words);
    expect_failure(SERVER(SAY("502 Go away\r\n")), ERROR_REFUSED, "Go away");
    expect_failure(SERVER(SAY("SSH-2.0-OpenSSH\r\n")), ERROR_CONNECTION, "not NNTP");
}

static void a_password_is_sent_only_when_asked_for_and_whole(void **state G_GNUC_UNUSED)
{
    expect_connection(with_cleartext_login(SERVER(INN_GREETING, HEAR("AUTHINFO USER me\r\n"),
                                                  SAY("281 Enough\r\n"))),
                      false, NNTP_UNKNOWN);
    Server *server = with_cleartext_login(SERVER(INN_GREETING, ASKED_USER));
    server->endpoint.password = NULL;
    expect_failure(server, ERROR_LOGIN, "asks for a password");
    server = with_cleartext_login(SERVER(INN_GREETING, ASKED_USER));
    server->endpoint.password = "sesame\r\nPOST";
    expect_failure(server, ERROR_INPUT, "line end");
}

static void silence_ends_by_deadline_or_by_cancelling(void **state G_GNUC_UNUSED)
{
    Server *server = SERVER(SAY("200 Hel"));
    server->endpoint.timeout = 1;
    expect_failure(server, ERROR_CONNECTION, "silent for 1 second");
    expect_failure(SERVER(SAY("200 Hello\r\n"), HEAR("CAPABILITIES\r\n"), DO(STEP_CANCEL)),
                   ERROR_CANCELLED, "");
}

/* The server's port, as that of a proxy. */
static char *proxy_url(const Server *server)
{
    return g_strdup_printf("socks5h://127.0.0.1:%d", server->endpoint.port);
}

static void the_proxy_gets_the_name_unresolved(void **state G_GNUC_UNUSED)
{
    Server *server = SERVER(HEAR("\5\1\0"), SAY("\5\0"), HEAR("\5\1\0\3\11localhost\0\167"),
                            SAY("\5\0\0\1\0\0\0\0\0\0"), READER_HANDSHAKE);
    g_autofree char *proxy = proxy_url(server);
    server->endpoint = (NntpEndpoint){"localhost", .security = NNTP_SECURITY_OFF, .proxy = proxy};
    expect_connection(server, false, NNTP_NO);
}

static void a_failing_proxy_is_never_bypassed(void **state G_GNUC_UNUSED)
{
    Server *server = SERVER(HEAR("\5\1\0"), DO(STEP_CANCEL));
    g_autofree char *proxy = proxy_url(server);
    GError *error = NULL;
    char *const not_socks[] = {"", "direct://", "http://127.0.0.1:1", "127.0.0.1:1", "socks5://"};
    for (gsize i = 0; i < G_N_ELEMENTS(not_socks); i++) {
        server->endpoint.proxy = not_socks[i];
        assert_null(nntp_connect(&server->endpoint, NULL, &error));
        expect_error(&error, ERROR_INPUT, "SOCKS5");
    }
    server->endpoint.proxy = proxy;
    expect_failure(server, ERROR_CANCELLED, "");

    server = SERVER(HEAR("\5\1\0"), SAY("\5\377"));
    g_autofree char *refusing = proxy_url(server);
    server->endpoint.proxy = refusing;
    expect_failure(server, ERROR_CONNECTION, "cannot connect");
}

static void the_trace_is_private_and_holds_no_password(void **state G_GNUC_UNUSED)
{
    g_autofree char *path = NULL;
    g_close(g_file_open_tmp(NULL, &path, NULL), NULL);
    g_chmod(path, 0644);
    assert_true(nntp_trace_to(path, NULL));
    expect_connection(with_cleartext_login(SERVER(
                          SAY("200 Hello\r\n"), ASKED_CAPABILITIES("READER\r\nX\x1b\r\n"),
                          ASKED_PASSWORD, SAY("281 open sesame it is\r\n"), NO_CAPABILITIES)),
                      false, NNTP_UNKNOWN);
    g_autofree char *trace = NULL;
    GStatBuf status;
    assert_true(g_file_get_contents(path, &trace, NULL, NULL));
    assert_int_equal(g_stat(path, &status), 0);
    g_unlink(path);
    assert_int_equal(status.st_mode & 0777, 0600);
    assert_non_null(strstr(trace, "[1] > AUTHINFO USER me\n"));
    assert_non_null(strstr(trace, "[1] < X\uFFFD\n"));
    assert_null(strstr(trace, "sesame"));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(capabilities_ride_with_the_first_flight_to_inn),
        cmocka_unit_test(mode_reader_is_sent_only_where_needed),
        cmocka_unit_test(capabilities_that_need_a_login_are_not_asked_again),
        cmocka_unit_test(a_hang_up_on_capabilities_is_retried_without_them),
        cmocka_unit_test(a_bare_list_rules_nothing_out),
        cmocka_unit_test(the_login_follows_tls),
        cmocka_unit_test(starttls_is_tried_unless_it_is_known_to_be_absent),
        cmocka_unit_test(required_tls_never_falls_back),
        cmocka_unit_test(an_untrusted_certificate_gives_its_fingerprint),
        cmocka_unit_test(a_trusted_certificate_must_match_the_host_and_the_pin),
        cmocka_unit_test(no_password_goes_in_clear),
        cmocka_unit_test(a_refusal_says_whether_to_try_again),
        cmocka_unit_test(a_password_is_sent_only_when_asked_for_and_whole),
        cmocka_unit_test(silence_ends_by_deadline_or_by_cancelling),
        cmocka_unit_test(the_proxy_gets_the_name_unresolved),
        cmocka_unit_test(a_failing_proxy_is_never_bypassed),
        cmocka_unit_test(the_trace_is_private_and_holds_no_password),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
