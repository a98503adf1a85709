"""A large fetch from a distant server takes a second connection, on which nothing depends."""

import threading
import time
from collections import Counter

import pytest

from harness.scripted import HangUp, hang_up
from harness.terminal import ENTER
from lab.daemon import PATIENCE, wait_until

GROUP = "example.talk"
COUNT = 2100


@pytest.fixture
def server(make_server):
    return make_server(compress=True)


@pytest.fixture
def articles(tidings, server):
    """Listed, on a server that then becomes distant."""
    articles = server.add_many(GROUP, COUNT)
    tidings.add_server(server)
    tidings("subscribe", GROUP, "--since", "all")
    tidings("sync")
    server.delay("GREETING|CAPABILITIES", 0.03)
    server.log.clear()
    return articles


def hold_first_until_second(server, action, after=0, opening=lambda _: None):
    """The first connection waits for the second's ARTICLE number `after`, from which on `action` answers those.

    `opening` answers the second's first.
    """
    first, reached, served = server.connections + 1, threading.Event(), Counter()

    def hook(request):
        if request.connection == first:
            reached.wait(PATIENCE)
            return None
        served[request.connection] += 1
        if served[request.connection] <= after:
            return opening(request) if served[request.connection] == 1 else None
        reached.set()
        return action(request)

    server.on("ARTICLE", hook)


def connections_used(server):
    return {request.connection for request in server.log if request.verb == "ARTICLE"}


def assert_fetches_all(tidings, articles):
    result = tidings("fetch", "*")
    assert not result.stderr and f"Fetched {COUNT} articles" in result.stdout.replace(",", "")
    assert set(tidings.ids("is:fetched")) == {article.id for article in articles}


def test_each_article_is_asked_for_once(tidings, server, articles):
    hold_first_until_second(server, lambda _: None, after=300)
    assert_fetches_all(tidings, articles)
    assert len(connections_used(server)) == 2
    assert sorted(server.commands("ARTICLE")) == sorted(f"ARTICLE {article.id}" for article in articles)
    assert tidings("show", articles[-1].id, "--raw").raw == articles[-1].data


def test_a_second_connection_that_gets_little_is_compressed_too(tidings, server, articles):
    hold_first_until_second(server, lambda _: None, after=300, opening=lambda _: time.sleep(0.4))
    assert_fetches_all(tidings, articles)
    fetches = [request for request in server.log if request.verb == "ARTICLE"]
    second = [request.compressed for request in fetches if request.connection == max(connections_used(server))]
    assert not second[0] and second[-1]


def test_the_first_takes_over_from_a_second_that_is_cut(tidings, server, articles):
    def cut(request):
        request.send(request.answer()[:60])
        raise HangUp

    hold_first_until_second(server, cut, after=20)
    assert_fetches_all(tidings, articles)


def test_the_first_takes_over_from_a_second_that_falls_silent(tidings, server, articles):
    over = threading.Event()
    hold_first_until_second(server, lambda _: over.wait() and None, after=20)
    try:
        assert_fetches_all(tidings, articles)
    finally:
        over.set()


def test_an_article_that_the_second_is_refused_is_unavailable(tidings, server, articles):
    refused = []
    hold_first_until_second(
        server, lambda _: None, after=20, opening=lambda request: refused.extend(request.args) or "430 No such article"
    )
    assert tidings("fetch", "*", status=1).stderr.count("is unavailable") == 1
    assert list(tidings.ids("is:unavailable")) == refused
    assert len(tidings.ids("is:fetched")) == COUNT - 1


@pytest.mark.parametrize("greeting", ["400 Too many connections", "502 Access denied", None])
def test_a_second_connection_that_is_refused_or_ignored_goes_unmentioned(tidings, server, articles, greeting):
    if greeting:
        server.on("GREETING", greeting, skip=1)
    else:
        server.stall("GREETING", skip=1)
    before = server.connections
    assert_fetches_all(tidings, articles)
    assert len(connections_used(server)) == 1 and server.connections - before == 2


def test_large_articles_are_left_to_the_first(tidings, server, articles):
    large = server.add(GROUP, body="A line of a large article.\n" * 3000)
    tidings("sync")
    first = server.connections + 1
    hold_first_until_second(server, lambda _: None, after=20)
    tidings("fetch", "*")
    assert len(connections_used(server)) == 2
    assert [request.connection for request in server.log if request.args == [large.id]] == [first]


def test_an_opened_article_does_not_wait_for_a_second_connection_that_hangs(tidings, server, articles):
    tidings.configure("timeout = 600")
    tidings("mark", "*")
    server.delay("DATE|GROUP|OVER|NEWNEWS", 0.03)
    screen = tidings.terminal(GROUP)
    screen.wait_for(" tidings ")
    screen.wait_gone("checking for news")
    greeting, body = server.stall("GREETING"), server.stall("ARTICLE")
    screen.press("M")
    greeting.wait()
    body.wait()
    screen.press(ENTER)
    screen.wait_for("Text of ")


def test_one_of_the_allowed_connections_is_left_for_the_user(tidings, server, articles):
    tidings.configure("connections = 2")
    before = server.connections
    assert_fetches_all(tidings, articles)
    assert server.connections - before == 1


def test_a_first_sync_that_fetches_opens_no_third_connection(tidings, server):
    articles = server.add_many(GROUP, COUNT + 500)
    server.delay("GREETING|CAPABILITIES|DATE|GROUP|OVER|NEWNEWS", 0.03)
    tidings.add_server(server)
    tidings("subscribe", GROUP, "--since", "all")
    tidings("sync", "--fetch")
    assert set(tidings.ids("is:fetched")) == {article.id for article in articles}
    assert server.connections == 2


def subscribe_from_afar(tidings, server):
    """In the first sync, the second connection will open once there are subjects."""
    server.delay("GREETING|CAPABILITIES|DATE|GROUP|OVER", 0.03)
    tidings.add_server(server)
    tidings("subscribe", GROUP, "--since", "all")
    server.on("GREETING", lambda _: wait_until(tidings.ids) and None, skip=1)


@pytest.fixture
def listing_held(tidings, server):
    """A first sync whose NEWNEWS is stalled."""
    articles = server.add_many(GROUP, COUNT + 500)
    subscribe_from_afar(tidings, server)
    return articles, server.stall("NEWNEWS")


def test_fetching_begins_while_the_listing_goes_on(tidings, server, listing_held):
    articles, newnews = listing_held
    server.on("ARTICLE", lambda _: newnews.release())
    assert f"Fetched {len(articles)} articles" in tidings("sync", "--fetch").stdout.replace(",", "")
    assert sorted(server.commands("ARTICLE")) == sorted(f"ARTICLE {article.id}" for article in articles)


def test_a_listing_that_fails_does_not_wait_for_the_second_connection(tidings, server, listing_held):
    tidings.configure("timeout = 600")
    body = server.stall("ARTICLE")
    server.on("NEWNEWS", lambda request: body.wait() or hang_up(request))
    server.on("DATE", hang_up, skip=1)
    tidings("sync", "--fetch", status=1)


def test_nothing_is_fetched_early_that_a_thread_rule_then_hides(tidings, server):
    root = server.add(GROUP, "Quarrel")
    link = server.add(GROUP, None, parent=root)
    server.add_many(GROUP, COUNT + 500)
    late = server.add(GROUP, "Re: Quarrel", headers={"References": link.id})
    subscribe_from_afar(tidings, server)
    tidings.write(".config/tidings/rules", f"kill subthread:{root.id}\n")
    server.on("OVER", lambda _: time.sleep(2), skip=1, times=1)
    tidings("sync", "--fetch")
    assert f"ARTICLE {late.id}" not in server.commands("ARTICLE")
    assert len(tidings.ids("is:fetched")) == COUNT + 500
