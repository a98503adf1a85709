"""Servers merge by Message-ID, and neither wait for nor learn of each other."""

import pytest

from harness.program import ids
from lab.daemon import wait_until

GROUP = "example.talk"


@pytest.fixture
def pair(tidings, make_server):
    servers = make_server(), make_server()
    for name, server in zip(("one", "two"), servers):
        tidings.follow(server, server.add_group(GROUP), "--timeout", "600", name=name)
    return servers


def on_both(pair, count):
    articles = pair[0].add_many(GROUP, count)
    pair[1].feed(reversed(articles))
    return articles


def test_one_row_one_read_mark_and_separate_checkpoints(tidings, pair):
    one, two = pair
    two.advance(-86400)
    first = one.add(GROUP)
    tidings("sync")
    tidings("read", "*")
    two.feed([first])
    second = two.add(GROUP)
    tidings("sync")
    assert (tidings.ids("is:read"), tidings.ids("is:unread")) == ({first.id}, {second.id})
    rows = {row["server"]: row for row in tidings.json("status")}
    assert (rows["one"]["listed"], rows["two"]["listed"]) == (1, 2)
    assert rows["two"]["checkpoint"][:10] < rows["one"]["checkpoint"][:10]


def test_a_body_is_asked_only_of_servers_that_listed_it(tidings, pair):
    own = [server.add(GROUP) for server in pair]
    shared = on_both(pair, 20)
    tidings("sync")
    assert "22 articles" in tidings("fetch", "*").stdout
    assert tidings.ids("is:fetched") == ids(own + shared)
    for server, foreign in zip(pair, reversed(own)):
        assert foreign.id not in " ".join(server.commands())


def test_a_body_that_one_server_lost_comes_from_the_other(tidings, pair):
    articles = on_both(pair, 3)
    tidings("sync")
    for server, article in zip(pair, articles):
        server.lose_body(article)
        server.lose_body(articles[2])
    tidings("fetch", "*", status=None)
    assert [tidings.states()[article.id] for article in articles] == ["fetched", "fetched", "unavailable"]


def test_a_new_servers_sighting_ends_unavailable(tidings, pair):
    article = pair[0].add(GROUP)
    pair[0].lose_body(article)
    tidings("sync", "--fetch", status=None)
    assert tidings.states() == {article.id: "unavailable"}
    pair[1].feed([article])
    tidings("sync", "--fetch")
    assert tidings.states() == {article.id: "fetched"}


def test_the_reader_fetches_from_a_slower_server_what_the_quicker_refused(tidings, pair):
    [article] = on_both(pair, 1)
    pair[0].lose_body(article)
    tidings.configure("[settings]\nfetch = *")
    slow = pair[1].stall("DATE")
    tidings.terminal()
    wait_until(lambda: tidings.states() == {article.id: "unavailable"}, "the refusal")
    slow.release()
    wait_until(lambda: tidings.states() == {article.id: "fetched"}, "the other server's copy")


@pytest.mark.parametrize("dead", [0, 1])
def test_a_stalled_server_delays_no_others_sync(tidings, pair, dead):
    article = pair[1 - dead].add(GROUP)
    pair[dead].stall("DATE")
    running = tidings.start("sync", "--fetch")
    wait_until(lambda: tidings.states() == {article.id: "fetched"}, "the living server's article")
    pair[dead].behave()
    running.wait()


@pytest.mark.parametrize("dead", [0, 1])
@pytest.mark.parametrize("fault", ["down", "GREETING", "ARTICLE"])
def test_a_fetch_that_one_server_can_do_alone_succeeds(tidings, pair, dead, fault):
    articles = on_both(pair, 5)
    tidings("sync")
    if fault == "down":
        pair[dead].stop()
    else:
        pair[dead].stall(fault, times=100)
    tidings("fetch", "*")
    assert tidings.ids("is:fetched") == ids(articles)


def test_a_server_that_is_down_makes_nothing_unavailable(tidings, pair):
    [article] = on_both(pair, 1)
    tidings("sync")
    tidings("mark", "*")
    pair[0].lose_body(article)
    pair[1].stop()
    assert "two" in tidings("fetch", status=1).stderr
    assert tidings.states() == {article.id: "marked"}
