"""A long listing from a distant server that compresses takes a second connection, on which nothing depends."""

import functools
import threading
import time

import pytest

from harness.scripted import HangUp
from lab.articles import make_article
from lab.daemon import wait_until

GROUP = "example.talk"
FIRST_NUMBER = 100_000


@functools.cache
def make_articles(group):
    return [make_article(group, f"Article {number}") for number in range(24_000)]


def fill(server, group):
    """A gap below the newest keeps the backlog long enough to share, with few articles."""
    oldest, *others = make_articles(group)
    server.file(oldest, 1)
    for number, article in enumerate(others, FIRST_NUMBER):
        server.file(article, number)


@pytest.fixture
def server(tidings, make_server):
    server = make_server(compress=True, newnews=False)  # NEWNEWS would make up for lost rows.
    fill(server, GROUP)
    server.delay("GREETING|CAPABILITIES|DATE|GROUP|LIST", 0.03)
    tidings.add_server(server)
    tidings("subscribe", "example.*", "--since", "all")
    tidings.configure("timeout = 600")
    server.log.clear()
    server.first = server.connections + 1
    return server


def pace_first(server, pause, second=lambda _: None):
    """The first connection starts out as on a fast link, by blanks that mean nothing, and then pauses for each OVER."""
    served, server.deflate_level = [], 0

    def hook(request):
        if request.connection != server.first:
            return second(request)
        served.append(request)
        if len(served) <= 6:
            return request.answer().replace(b"\t<", b" " * 2000 + b"\t<")
        pause()
        return None

    server.on("OVER", hook)


def slow_first_until_second(server, action, after=1):
    """`action` answers the second's OVERs after so many; the first of them is the check of its numbers."""
    reached, served = threading.Event(), []

    def second(request):
        served.append(request)
        if len(served) <= after:
            return None
        reached.set()
        return action(request)

    pace_first(server, lambda: reached.wait(0.5), second)
    return served


def assert_lists_all(tidings, server):
    """The next sync must find all accounted for."""
    assert not tidings("sync").stderr
    assert tidings.ids() == set(server.entries)
    earlier = server.connections
    server.behave()
    tidings("sync")
    asked = [request for request in server.log if request.connection > earlier and request.verb == "OVER"]
    assert max(map(dense_rows, asked)) == 1


def dense_rows(request):
    first, _, last = request.args[0].partition("-")
    top = FIRST_NUMBER + len(make_articles(GROUP)) - 2
    return max(min(int(last or top), top) - max(int(first), FIRST_NUMBER) + 1, 0)


def test_the_rows_are_shared_and_the_second_stays_plain(tidings, server):
    second = slow_first_until_second(server, lambda _: None, after=2)
    tidings("sync")
    assert len(second) > 2 and not any(request.compressed for request in second)
    first = [request for request in server.log if request.verb == "OVER" and request.connection == server.first]
    assert first[-1].compressed
    assert sum(map(dense_rows, first)) < len(server.entries) - 1 <= sum(map(dense_rows, first + second[1:]))
    assert tidings.ids() == set(server.entries)


def cut_midway(request):
    request.send(request.answer()[:20_000])
    raise HangUp


def stall_midway(request):
    request.send(request.answer()[:20_000])
    while True:
        request.session.read_line()  # Until tidings hangs up.


@pytest.mark.parametrize("action", [cut_midway, stall_midway, "403 Try later", "400 Going down", "500 What?"])
def test_the_first_takes_over_what_the_second_fails_to_bring(tidings, server, action):
    second = slow_first_until_second(server, action if callable(action) else lambda _: action)
    assert_lists_all(tidings, server)
    assert len(second) > 1 and not server.commands("XOVER|HEAD")


@pytest.mark.parametrize("after", [0, 1])
def test_nothing_waits_for_a_second_that_stays_silent(tidings, server, after):
    over = threading.Event()
    second = slow_first_until_second(server, lambda _: over.wait() and None, after)
    try:
        assert_lists_all(tidings, server)
    finally:
        over.set()
    assert len(second) > after


def test_a_second_that_numbers_otherwise_is_not_used(tidings, server):
    second = slow_first_until_second(server, lambda request: request.answer().replace(b"\t<", b"\t<other."), after=0)
    assert_lists_all(tidings, server)
    assert [dense_rows(request) for request in second] == [1]


def test_a_second_that_keeps_less_is_not_used(tidings, server):
    marks = f"211 999 123000 123998 {GROUP}"
    server.on("GROUP", lambda request: marks if request.connection > server.first else None)
    second = slow_first_until_second(server, lambda _: None, after=0)
    assert_lists_all(tidings, server)
    assert len(second) == 1


def test_a_bad_row_that_the_second_does_not_mend_is_asked_for_again(tidings, server):
    server.stall("HEAD")
    second = slow_first_until_second(server, lambda request: request.answer().replace(b"\t<", b"\t", 1))
    assert_lists_all(tidings, server)
    assert len(second) > 1


def test_a_renumbered_group_is_not_shared_while_its_floor_is_sought(tidings, make_server):
    server = make_server(compress=True, newnews=False)
    old = make_articles(GROUP)
    server.feed(old)
    server.delay("GREETING|CAPABILITIES|DATE|GROUP|LIST", 0.03)
    tidings.follow(server, GROUP)
    tidings("sync")
    listed = tidings.ids()
    server.renumber(GROUP, FIRST_NUMBER)
    server.file(make_article(GROUP), 1)
    new = server.add_many(GROUP, 8000)
    server.first = server.connections + 1
    pace_first(server, lambda: time.sleep(0.1))
    tidings("sync")
    assert server.connections == server.first
    assert tidings.ids() - listed == {article.id for article in new}


def test_a_slow_link_gets_no_second(tidings, server):
    server.delay("OVER", 0.2)
    tidings("sync")
    assert server.connections == server.first


def test_a_second_that_gets_little_is_given_up(tidings, server):
    def dawdle(request):
        reply = request.answer()
        request.send(reply[:1000])
        time.sleep(1)
        return reply[1000:]

    second = slow_first_until_second(server, dawdle)
    assert_lists_all(tidings, server)
    assert 2 <= len(second) <= 3


@pytest.mark.parametrize("greeting", ["400 Too many connections", None])
def test_a_second_that_is_refused_or_ignored_goes_unmentioned(tidings, server, greeting):
    if greeting:
        server.on("GREETING", greeting, skip=1, times=1)
    else:
        server.stall("GREETING", skip=1)
    pace_first(server, lambda: wait_until(lambda: server.connections > server.first))
    assert_lists_all(tidings, server)


@pytest.mark.parametrize("setting", ["connections = 2", "compress = on", "compress = off"])
def test_settings_that_leave_no_room_for_a_second(tidings, server, setting):
    tidings.configure(setting)
    pace_first(server, lambda: None)
    tidings("sync")
    assert server.connections == server.first


def test_the_second_goes_on_to_the_next_large_group(tidings, server):
    fill(server, "example.more")
    pace_first(server, lambda: time.sleep(0.1))
    tidings("sync")
    shared = [request for request in server.log if request.verb == "GROUP" and request.connection > server.first]
    assert {request.args[0] for request in shared} == {GROUP, "example.more"}
    assert tidings.ids() == set(server.entries)
