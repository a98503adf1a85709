"""Where NEWNEWS or article numbers mislead on real servers, and what each costs to get right."""

import pytest

from harness.commands import block
from harness.program import ids
from harness.scripted import hang_up
from lab.articles import make_article

GROUP, OTHER = "example.talk", "example.other"
HOUR, DAY = 3600, 86400


@pytest.fixture
def old(tidings, server):
    """Articles in two groups, listed an hour ago by the server's clock."""
    articles = server.add_many(GROUP, 3) + server.add_many(OTHER, 3)
    server.advance(HOUR)
    tidings.follow(server, "example.*")
    tidings("sync")
    server.advance(HOUR)
    server.log.clear()
    return articles


def counts(tidings, *names):
    status = tidings.status()
    return tuple(status[name] for name in names)


def test_what_only_one_method_found_is_listed_and_counted(tidings, server, old):
    backdated = [server.add(GROUP, arrived=server.now() - DAY) for _ in range(2)]
    others = [server.add_unnumbered(GROUP), server.add([GROUP, OTHER])]
    tidings("sync")
    assert tidings.ids() == ids(old + backdated + others)
    assert counts(tidings, "only_numbers", "only_newnews") == (2, 1)


def test_an_article_that_newnews_names_for_ever_is_new_once(tidings, server, old):
    server.add(GROUP, arrived=server.now() + 100 * DAY)
    assert "1 new article" in tidings("sync").stdout
    server.advance(DAY)
    assert "No new articles" in tidings("sync").stdout
    assert not server.commands("HEAD")


def test_a_clock_that_steps_back_is_warned_of(tidings, server, old):
    server.advance(-DAY)
    article = server.add_unnumbered(GROUP)
    assert "stepped back" in tidings("sync").stderr
    assert article.id in tidings.ids()
    assert not tidings("sync").stderr


def test_an_overview_that_cannot_be_opened_makes_holes_and_no_rescan(tidings, server):
    tidings.configure("[settings]\nfirst-sync = 5")
    listed = server.add_many(GROUP, 40)[-5:]
    server.disable("NEWNEWS")
    tidings.follow(server, GROUP)
    tidings("sync")
    new = server.add_many(GROUP, 4)
    server.on("OVER", "423 No articles in that range")
    tidings("sync")
    assert counts(tidings, "holes") == (4,)
    server.behave()
    assert not tidings("sync").stderr
    assert tidings.ids() == ids(listed + new)


def test_an_overview_that_stops_short_with_a_proper_dot(tidings, server, old):
    server.disable("NEWNEWS")
    new = server.add_many(GROUP, 4)
    server.on("OVER", lambda request: b"".join(request.answer().splitlines(True)[:3]) + b".\r\n")
    tidings("sync")
    assert counts(tidings, "holes") == (3,)
    server.behave()
    tidings("sync")
    assert tidings.ids() == ids(old + new)


def test_a_group_is_selected_anew_after_newnews(tidings, server):
    tidings.configure("[settings]\nfirst-sync = 5")
    server.add_many(GROUP, 20)
    tidings.follow(server, GROUP)
    tidings("sync")
    tidings("sync")
    verbs = [request.verb for request in server.log]
    assert "OVER" in verbs[len(verbs) - verbs[::-1].index("NEWNEWS") :]
    assert ("NEWNEWS", "OVER") not in zip(verbs, verbs[1:])
    assert len(tidings.ids()) == 5


@pytest.mark.parametrize("reply", ["411 No such group", "480 Log in", "502 Not for you", "403 Fault", "211 nonsense"])
def test_a_refused_group_is_named_and_stops_no_other(tidings, server, reply):
    tidings.follow(server, f"{OTHER},{GROUP}")
    articles = [server.add(OTHER), server.add(GROUP)]
    tidings("sync")
    server.disable("NEWNEWS")
    refused, served = server.add(GROUP), server.add(OTHER)
    server.on(f"GROUP {GROUP}", reply, skip=1)
    assert GROUP in tidings("sync", status=1).stderr
    assert {id: row["groups"] for id, row in tidings.articles().items()} == {
        article.id: article.groups for article in [*articles, served]}
    assert counts(tidings, "refused", "holes") == (1, 0)
    server.behave()
    tidings("sync")
    assert refused.id in tidings.ids()
    assert counts(tidings, "refused", "error") == (0, None)


def test_an_error_for_over_is_no_empty_list(tidings, server, old):
    new = server.add(GROUP, arrived=0)
    before = counts(tidings, "checkpoint", "complete_to", "holes")
    server.on("OVER", "403 The overview is being rebuilt")
    assert "being rebuilt" in tidings("sync", status=1).stderr
    assert counts(tidings, "checkpoint", "complete_to", "holes") == before
    server.behave()
    tidings("sync")
    assert new.id in tidings.ids()


def test_a_group_that_always_costs_the_connection_stops_no_other(tidings, server):
    server.add("example.a")
    articles = server.add_many("example.b", 600)
    tidings.add_server(server)
    tidings("subscribe", "example.*", "--since", "all")
    server.on("OVER", lambda request: hang_up(request) if request.group == "example.a" else None)
    tidings("sync", status=1)
    assert tidings.ids() == ids(articles)


def test_a_removed_group_is_mentioned_once_and_may_come_back(tidings, server, old):
    server.remove_group(OTHER)
    assert f"{OTHER} has been removed" in tidings("sync").stderr
    assert not tidings("sync").stderr
    article = server.add(OTHER, arrived=0)
    tidings("sync")
    assert tidings.ids() == ids([*old, article])


def test_a_group_that_the_list_leaves_out_is_still_polled(tidings, server, old):
    server.on("LIST", block("215 Groups"))
    article = server.add(GROUP, arrived=0)
    tidings("sync")
    assert article.id in tidings.ids()


def test_a_server_that_takes_no_wildmat_for_its_list(tidings, server):
    article = server.add(GROUP)
    server.add("other.talk")
    server.on("LIST ACTIVE", "501 Syntax error")
    tidings.follow(server, "example.*")
    tidings("sync")
    assert tidings.ids() == {article.id}


def test_a_group_created_later_is_listed_in_full(tidings, server, old):
    articles = server.add_many("example.new", 510)
    server.disable("NEWNEWS")
    tidings("sync")
    assert tidings.ids("group:example.new") == ids(articles)


def test_so_is_one_that_newnews_was_the_first_to_reveal(tidings, server, old):
    articles = []

    def create_group(request):
        articles.append(server.add("example.new", headers={"Xref": "scripted.example example.new:1"}))
        return request.answer()

    server.on("NEWNEWS", create_group, times=1)
    tidings("sync")
    articles += server.add_many("example.new", 510)
    server.disable("NEWNEWS")
    tidings("sync")
    assert tidings.ids("group:example.new") == ids(articles)


def test_a_pattern_too_long_for_one_command(tidings, server):
    names = [f"example.{'x' * 40}.{number}" for number in range(30)]
    articles = [server.add(name) for name in names]
    tidings.follow(server, ",".join(f"{name[:-1]}?" for name in names) + f",!{names[0]}")
    tidings("sync")
    articles += [server.add_unnumbered(name) for name in (names[1], names[-1])]
    server.add_unnumbered(names[0])
    tidings("sync")
    assert tidings.ids() == ids(articles[1:])
    assert max(len(line) for line in server.commands()) <= 510
    assert not any("," in line or "?" in line for line in server.commands("LIST"))
    assert counts(tidings, "method") == ("newnews",)


@pytest.mark.parametrize("marks", ["0 0 0", "0 4 3", "0 1 3"], ids=["zeros", "empty", "no-count"])
def test_odd_marks_lose_nothing_and_claim_nothing(tidings, server, old, marks):
    server.on(f"GROUP {GROUP}", lambda request: request.answer() and f"211 {marks} {GROUP}")
    assert not tidings("sync").stderr
    server.behave()
    article = server.add(GROUP, arrived=0)
    assert not tidings("sync").stderr
    assert article.id in tidings.ids()
    assert counts(tidings, "holes", "missed") == (0, 0)


def test_a_high_mark_that_falls_is_no_renumbering_and_its_number_may_return(tidings, server, old):
    server.cancel(old[2])
    server.groups[GROUP].high = 2
    assert not tidings("sync").stderr
    article = server.add(GROUP, arrived=0)
    assert not tidings("sync").stderr
    assert article.id in tidings.ids()


def test_cancelling_the_newest_article_makes_no_hole(tidings, server, old):
    server.cancel(old[2])
    assert not tidings("sync").stderr
    assert counts(tidings, "holes", "missed") == (0, 0)


def test_a_hole_is_asked_for_at_once_and_then_less_often(tidings, server, old):
    hole = server.skip_number(GROUP)
    server.add(GROUP)
    tidings("sync")
    asked = []
    for poll in range(1, 9):
        server.log.clear()
        tidings("sync")
        asked += [poll] * len(server.commands(f"OVER {hole}-{hole}"))
    assert asked == [1, 2, 4, 8]
    server.expire(GROUP, below=hole + 1)
    tidings("sync")
    assert counts(tidings, "holes", "missed") == (0, 1)


def test_thousands_of_cancelled_numbers_cost_little(tidings, server):
    server.disable("NEWNEWS")
    for number in range(1, 12000, 8):
        server.add(GROUP, number=number)
    tidings.add_server(server)
    tidings("subscribe", GROUP, "--since", "all")
    tidings("sync")
    assert counts(tidings, "holes") == (1499 * 7,)
    sent = server.bytes_sent
    server.log.clear()
    tidings("sync")
    assert len(server.log) < 50 and server.bytes_sent - sent < sent / 2


def test_a_jump_of_billions_of_numbers_takes_a_dozen_flights(tidings, server, old):
    articles = [server.add(GROUP, number=number, arrived=0) for number in (10, 2**31, 2**40)]
    tidings("sync")
    assert tidings.ids() == ids(old + articles)
    # A flight has twelve ranges, each eight times as wide as those that came back empty.
    assert len(server.commands("OVER")) < 12 * 12


def test_the_first_sync_counts_articles_and_not_numbers(tidings, server):
    tidings.configure("[settings]\nfirst-sync = 10")
    articles = [server.add(GROUP, number=number) for number in range(5, 201, 5)]
    tidings.follow(server, GROUP)
    tidings("sync")
    assert ids(articles[-10:]) <= tidings.ids() <= ids(articles[-12:])


@pytest.mark.parametrize("damage", [b"\tcut short", b"x" * 2**20], ids=["short", "overlong"])
def test_a_row_without_even_a_number_is_asked_for_with_head(tidings, server, damage):
    articles = server.add_many(GROUP, 3)
    server.disable("NEWNEWS")
    server.on("OVER", lambda request: request.answer().replace(b"\n2\t", b"\n" + damage))
    tidings.follow(server, GROUP)
    tidings("sync")
    assert tidings.ids() == ids(articles)


def test_a_poll_with_nothing_new_costs_about_a_line_a_group(tidings, server):
    for number in range(200):
        server.add(f"example.g{number}", arrived=0)
    tidings.follow(server, "example.*")
    tidings("sync")
    sent = server.bytes_sent
    server.log.clear()
    tidings("sync")
    assert server.bytes_sent - sent < 200 * 50 and len(server.log) < 25


def spread_over_days(server, count):
    """Ten a day, the last of them now."""
    times = [server.now() - age * DAY / 10 for age in range(count, 0, -1)]
    return [server.file(make_article(GROUP, date=time + 600), arrived=time + 600) for time in times]


@pytest.mark.parametrize("newnews", [True, False])
def test_since_places_the_floor_and_can_be_moved_back(tidings, make_server, newnews):
    server = make_server(newnews=newnews)
    articles = spread_over_days(server, 900)
    tidings.add_server(server)
    for days in (3, 70, 30):
        tidings("subscribe", GROUP, "--since", f"{days}d")
        tidings("sync")
        assert tidings.ids() == ids(articles[-30 if days == 3 else -700 :])
        assert counts(tidings, "estimated", "holes", "missed") == (not newnews, 0, 0)


def test_since_goes_by_arrival_where_it_can(tidings, server):
    server.add(GROUP, arrived=server.now() - 9 * DAY)
    backdated = server.add(GROUP, date=server.now() - 9 * DAY)
    tidings.add_server(server)
    tidings("subscribe", GROUP, "--since", "2d")
    tidings("sync")
    assert tidings.ids() == {backdated.id}


def test_a_later_since_ends_an_unfinished_backfill(tidings, server):
    articles = spread_over_days(server, 900)
    tidings.add_server(server)
    tidings("subscribe", GROUP, "--since", "all")
    server.cut("OVER 1-400", times=100)
    tidings("sync", status=1)
    server.behave()
    tidings("subscribe", GROUP, "--since", "60d")
    tidings("sync")
    assert tidings.ids() == ids(articles[-600:])
    assert counts(tidings, "older", "error") == (300, None)


def test_coverage_survives_an_edit_of_the_patterns(tidings, server, old):
    tidings.configure("[settings]\nfirst-sync = 2")
    new = server.add_many(GROUP, 5)
    tidings("unsubscribe", "example.*")
    tidings("subscribe", GROUP)
    tidings("sync")
    assert tidings.ids() == ids(old + new)


def test_what_a_check_finds_lacking_the_next_sync_lists(tidings, server, old):
    article = server.add(GROUP, number=1, arrived=0)
    assert article.id in tidings("check", "--server", status=1).stdout
    tidings("sync")
    assert article.id in tidings.ids()


def test_a_check_sees_past_the_floor_of_a_former_numbering(tidings, server):
    tidings.configure("[settings]\nfirst-sync = 2")
    server.renumber(server.add_group(GROUP), 1001)
    server.add_many(GROUP, 5)
    tidings.follow(server, GROUP)
    tidings("sync")
    article = server.add(GROUP)
    server.renumber(GROUP, 1)
    assert article.id in tidings("check", "--server", status=1).stdout
    tidings("sync")
    tidings("check", "--server")


def test_a_check_says_what_it_could_not_compare(tidings, server, old):
    server.on("OVER", "423 No articles in that range")
    assert "under 6 numbers" in tidings("check", "--server").stdout
