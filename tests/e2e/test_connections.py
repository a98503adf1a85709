"""Reaching a server: TLS, IPv6, proxies, compression, and servers that greet oddly."""

import re
import signal
import socket

import pytest

from harness.commands import block
from harness.program import ids
from harness.scripted import HangUp
from lab.daemon import wait_until

GROUP = "example.talk"
BEFORE_TLS = "CAPABILITIES|MODE READER|STARTTLS|QUIT"
EACH_TLS = pytest.mark.parametrize("tls", ["implicit", "starttls"])


def sent_in_clear(server):
    return [request.line for request in server.log if not request.tls and not request.matches(BEFORE_TLS)]


def assert_works(tidings, server):
    article = server.add(GROUP)
    tidings("sync", "--fetch")
    assert tidings("show", article.id, "--raw").raw == article.data


def has_ipv6():
    try:
        socket.create_server(("::1", 0), family=socket.AF_INET6).close()
    except OSError:
        return False
    return True


@pytest.mark.skipif(not has_ipv6(), reason="this machine has no ::1")
@pytest.mark.parametrize("tls", [None, "implicit", "starttls"])
def test_ipv6(tidings, make_server, tls):
    server = make_server(host="::1", tls=tls)
    tidings.follow(server, GROUP)
    assert_works(tidings, server)


@EACH_TLS
def test_tls_is_used_without_being_asked_for(tidings, make_server, tls):
    server = make_server(tls=tls)
    tidings.follow(server, GROUP, url=server.url.replace("127.0.0.1", "localhost"))
    assert_works(tidings, server)
    assert not sent_in_clear(server)


@EACH_TLS
@pytest.mark.parametrize("flaw, explanation", [("untrusted", "authority"), ("expired", "expired"),
                                               ("misnamed", "host name")])
def test_a_bad_certificate_is_explained_and_nothing_falls_back(tidings, make_server, authority, tls, flaw, explanation):
    issued = authority.issue(**{"expired": {"days": -1}, "misnamed": {"names": "DNS:other.example"}}.get(flaw, {}))
    server = make_server(issued, tls=tls)
    if flaw == "untrusted":
        server.ca_file = None
    tidings.follow(server, GROUP)
    errors = tidings("sync", status=1).stderr
    assert explanation in errors and issued.fingerprint in errors
    assert all(request.matches(BEFORE_TLS) and not request.tls for request in server.log)


def test_ssl_cert_file_is_honoured(tidings, make_server):
    server = make_server(tls="implicit")
    tidings.env["SSL_CERT_FILE"], server.ca_file = str(server.ca_file), None
    tidings.follow(server, GROUP)
    assert_works(tidings, server)


@EACH_TLS
def test_a_pin_trusts_one_certificate_and_no_other(tidings, make_server, authority, tls):
    server = make_server(authority.issue("DNS:other.example"), tls=tls)
    tidings.follow(server, GROUP)
    tidings.configure(f"pin = {server.certificate.fingerprint.lower()}")
    assert_works(tidings, server)
    server.certificate = authority.issue()
    server.log.clear()
    assert "pinned" in tidings("sync", status=1).stderr
    assert not server.commands("DATE|GROUP|LIST")


def test_a_pinned_server_that_offers_no_tls_is_refused(tidings, server):
    tidings.follow(server, GROUP)
    tidings.configure(f"pin = {server.certificate.fingerprint}")
    assert "TLS" in tidings("sync", status=1).stderr
    assert not sent_in_clear(server)


@pytest.mark.parametrize("command", [["sync"], ["fetch", "*"], ["groups"]])
def test_starttls_once_seen_is_required(tidings, make_server, command):
    server = make_server(tls="starttls")
    server.add(GROUP)
    tidings.follow(server, GROUP)
    tidings("sync")
    server.tls = None
    assert "TLS" in tidings(*command, status=1).stderr
    assert not sent_in_clear(server)


def test_tls_required_never_goes_on_in_clear(tidings, server):
    tidings.follow(server, GROUP, "--tls", "required")
    assert "TLS" in tidings("sync", status=1).stderr
    assert not sent_in_clear(server)


def test_tls_off_never_asks(tidings, make_server):
    server = make_server(tls="starttls")
    tidings.follow(server, GROUP, "--tls", "off")
    assert_works(tidings, server)
    assert not server.commands("STARTTLS")


def test_starttls_is_tried_where_capabilities_is_unknown(tidings, make_server):
    server = make_server(tls="starttls")
    server.disable("CAPABILITIES")
    tidings.follow(server, GROUP)
    assert_works(tidings, server)
    assert not sent_in_clear(server)


def test_clear_text_after_382_is_refused(tidings, make_server):
    server = make_server(tls="starttls")
    server.on("STARTTLS", b"382 Begin TLS\r\n111 20990101000000\r\n")
    tidings.follow(server, GROUP)
    assert "TLS" in tidings("sync", status=1).stderr
    assert not server.commands("DATE")


@EACH_TLS
def test_a_proxy_carries_everything_and_resolves_the_name(tidings, make_server, proxy, tls):
    server = proxy.routes["localhost"] = make_server(tls=tls)
    bystander = make_server()  # At the address in the URL; only a client that bypasses the proxy reaches it.
    tidings.follow(server, GROUP, url=f"{server.url.partition(':')[0]}://localhost:{bystander.port}")
    tidings.configure(f"proxy = {proxy.url}")
    assert_works(tidings, server)
    tidings("groups")
    assert set(proxy.requests) == {("localhost", bystander.port)}
    assert bystander.connections == 0


@pytest.mark.parametrize("fault", ["down", "refusing"])
def test_a_proxy_is_never_bypassed(tidings, server, proxy, fault):
    server.add(GROUP)
    tidings.follow(server, GROUP)
    tidings.configure(f"proxy = {proxy.url}")
    if fault == "down":
        proxy.stop()
    before = server.connections
    for command in ("sync", "groups"):
        assert re.search("proxy|SOCKS", tidings(command, status=1).stderr)
    assert server.connections == before


@pytest.mark.parametrize("tls", [None, "implicit"])
@pytest.mark.parametrize("setting, compressed", [("on", True), ("off", False)])
def test_compression(tidings, make_server, tls, setting, compressed):
    server = make_server(tls=tls, compress=True)
    articles = server.add_many(GROUP, 400)
    tidings.follow(server, GROUP)
    tidings.configure(f"compress = {setting}")
    tidings("sync", "--fetch")
    assert tidings.ids("is:fetched") == ids(articles)
    assert tidings("show", articles[-1].id, "--raw").raw == articles[-1].data
    assert any(request.compressed for request in server.log if request.verb == "ARTICLE") == compressed


def test_compression_under_tls_is_opt_in_even_on_a_slow_link(tidings, make_server):
    server = make_server(tls="implicit", compress=True)
    server.add_many(GROUP, 400)
    server.delay("GREETING|CAPABILITIES|DATE|GROUP|OVER|NEWNEWS", 0.03)
    tidings.follow(server, GROUP)
    assert_works(tidings, server)
    assert not server.commands("COMPRESS")


def test_a_refusal_to_compress_is_no_failure(tidings, make_server):
    server = make_server(compress=True)
    server.add_many(GROUP, 400)
    server.on("COMPRESS", "403 Out of memory")
    tidings.follow(server, GROUP)
    tidings.configure("compress = on")
    assert_works(tidings, server)
    assert server.commands("COMPRESS")


def test_a_transit_server_is_switched_to_reading(tidings, server):
    def transit(request):
        if any(earlier.connection == request.connection for earlier in server.log if earlier.matches("MODE READER")):
            return None
        if request.verb == "CAPABILITIES":
            return block("101 Capabilities", ["VERSION 2", "IHAVE", "MODE-READER"])
        return None if request.matches("GREETING|QUIT") else "401 MODE-READER"

    server.on("*", transit)
    tidings.follow(server, GROUP)
    assert_works(tidings, server)
    assert tidings.status()["method"] == "newnews"


def test_a_server_that_wants_fewer_connections_gets_fewer(tidings, server):
    articles = server.add_many(GROUP, 2000)
    tidings.add_server(server)
    tidings("subscribe", GROUP, "--since", "all")

    def one_only(request):
        if len(server.open) > 1:
            request.send("400 Too many connections")
            raise HangUp

    server.on("GREETING", one_only)
    tidings("sync", "--fetch")
    assert tidings.ids("is:fetched") == ids(articles)
    assert server.connections <= 8


def test_an_idle_drop_is_healed_unseen(tidings, server):
    tidings.follow(server, GROUP)
    tidings.configure("[settings]\npoll-interval = 1s")
    articles = [server.add(GROUP)]
    watch = tidings.start("sync", "--watch")
    wait_until(lambda: tidings.status()["checkpoint"], "the first poll")
    server.drop_connections()
    articles.append(server.add(GROUP))
    wait_until(lambda: tidings.ids() == ids(articles), "the second article")
    watch.signal(signal.SIGTERM)
    assert "connection" not in watch.wait(status=None).stderr


@pytest.mark.parametrize("greeting, said", [("502 Access denied from your network", "Access denied"),
                                            ("400 Down for maintenance", "maintenance"),
                                            ("HTTP/1.1 400 Bad Request", "not NNTP")])
def test_an_unwelcoming_greeting_is_reported(tidings, server, greeting, said):
    tidings.follow(server, GROUP)
    server.on("GREETING", greeting)
    before = server.connections
    assert said in tidings("sync", status=1).stderr
    assert server.connections - before <= 3


@pytest.mark.parametrize("command", ["GREETING", "CAPABILITIES", "STARTTLS", "DATE", "OVER"])
def test_every_wait_has_a_deadline(tidings, make_server, command):
    server = make_server(tls="starttls")
    server.add(GROUP)
    tidings.follow(server, GROUP, "--timeout", "1")
    server.stall(command, times=100)
    assert tidings("sync", status=1, timeout=60).stderr
    assert not sent_in_clear(server)
