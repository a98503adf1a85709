"""The thread list: trees, orders, going places, tags, scores and saved searches."""

import time

import pytest

from harness.program import ids
from harness.reader import (FETCHED, GROUP, MARKED, add_discussion, add_topics, command, in_order, open_reader, row,
                            wait_selected)
from harness.terminal import DOWN, END, ENTER, ESCAPE, HOME, LEFT, PAGE_DOWN, RIGHT, UP, control
from lab.articles import make_article


def test_a_folded_thread_shows_counts_and_is_marked_whole(tidings, server):
    thread = add_discussion(server)
    screen = open_reader(tidings, server, GROUP)
    screen.press("d", LEFT)
    screen.wait_for("▸ 3/4 Which pen")
    screen.wait_gone("Bob")
    screen.press("m")
    screen.wait_for(row(MARKED, "Which pen"), "4 marked")
    screen.press("m")
    screen.wait_for("Unmarked 4 articles")
    tidings("fetch", thread[2].id)
    screen.wait_for(row("◐", "Which pen"))
    screen.press(RIGHT)
    screen.wait_for(row(FETCHED, "Cyd"))


def test_a_placeholder_fetches_the_missing_parent(tidings, server):
    parent = server.add("other.place", "Origins", "Where it began.")
    server.add(GROUP, None, parent=parent)
    screen = open_reader(tidings, server, GROUP)
    screen.wait_for(row("?", "Origins", "(not listed)"))
    screen.press("^", ENTER)
    screen.wait_for("Where it began.", row(FETCHED, "Origins", "Ann"))


def add_orphans(server):
    """Two threads whose first articles are not listed, and nor is one in the middle of the second."""
    now = time.time()
    server.add(GROUP, None, "Alpha's answer.", parent=server.add("other.place", "Alpha"), date=now - 100)
    early = server.add(GROUP, None, "Early answer.", author="Bob <bob@b.example>",
                       parent=server.add("other.place", "Beta"), date=now - 300)
    server.add(GROUP, None, "Late answer.", parent=server.add("other.place", parent=early), date=now - 200)


def test_passing_keys_do_not_ask_for_missing_articles(tidings, server):
    add_orphans(server)
    screen = open_reader(tidings, server, GROUP)
    for keys, expected in [(UP + " ", "Alpha's answer."), ("}", "Early answer."), ("]", "Late answer."),
                           ("[", "Early answer."), ("[", "Alpha's answer."), ("[", "This is the first."),
                           ("D" + ENTER, "Early answer.")]:
        screen.press(keys)
        screen.wait_for(expected)
    assert len(tidings.ids("*")) == 3


@pytest.mark.parametrize("keys, hidden", [(DOWN + control("k"), 2), (DOWN * 3 + "Kb", 1)])
def test_killing_from_a_placeholder(tidings, server, keys, hidden):
    add_orphans(server)
    screen = open_reader(tidings, server, GROUP)
    screen.press(UP, "!")
    screen.wait_for("This article is not listed")
    screen.press(DOWN, keys)
    screen.wait_for(f"{hidden} hidden", "Alpha")


def test_a_whole_thread_is_completed(tidings, server):
    *_, deeper, _ = thread = add_discussion(server, "other.place")
    server.add(GROUP, None, parent=deeper)
    screen = open_reader(tidings, server, GROUP)
    screen.wait_for("(not listed)")
    screen.press("A")
    screen.wait_for("Listed 3 more articles")
    assert ids(thread[:3]) <= tidings.ids()


def test_the_parent_key_reaches_read_articles(tidings, server):
    question, first, _, second = add_discussion(server)
    screen = open_reader(tidings, server)
    tidings("read", f"{question.id} or {first.id} or {second.id}")
    screen.press(ENTER, ENTER)
    screen.wait_for("Deeper answer.")
    assert "Bob" not in screen.text
    screen.press("^")
    screen.wait_for("First answer.")
    screen.press("L")
    screen.wait_for("Deeper answer.")


def test_a_guess_is_marked(tidings, server):
    server.add(GROUP, "Topic", date=time.time() - 60)
    server.add(GROUP, "Re: Topic", headers={"References": "<original@example.net>"})
    open_reader(tidings, server, GROUP).wait_for(in_order("Topic", "≈", "Topic"))


def test_a_deep_thread_stays_legible(tidings, server):
    start, chain = time.time() - 9000, [make_article(GROUP, "Deep", id="<0@deep.example>")]
    for depth in range(1, 1500):
        chain.append(make_article(GROUP, "Re: Deep", id=f"<{depth}@deep.example>", author=f"No{depth} <n@n.example>",
                                  date=start + depth, headers={"References": chain[-1].id}))
    server.feed(chain)
    screen = open_reader(tidings, server, GROUP, config="[settings]\nfirst-sync = 2000")
    screen.press(END)
    wait_selected(screen, "No1499")
    screen.wait_for(row("+149", "└─▸", "No1499"))
    screen.press("m", UP, "^")
    wait_selected(screen, "No1497")
    screen.wait_for(row(MARKED, "No1499"))


def test_a_long_list_grows_as_far_as_the_cursor_goes(tidings, server):
    add_topics(server, *(f"Topic {n}." for n in range(1500)))
    screen = open_reader(tidings, server, GROUP, config="[settings]\nfirst-sync = 2000")
    screen.press(PAGE_DOWN * 20)
    wait_selected(screen, "Topic 420.")
    screen.press(END)
    wait_selected(screen, "Topic 1499.")
    screen.press(HOME)
    wait_selected(screen, "Topic 0.")


@pytest.mark.parametrize("key, order", [("l", "BCA"), ("d", "CAB"), ("s", "ABC"), ("a", "CBA"), ("c", "ABC")])
def test_sorting(tidings, server, key, order):
    now = time.time()
    server.add(GROUP, "A-topic", author="Zed <z@z.example>", date=now - 200)
    oldest = server.add(GROUP, "B-topic", author="Max <m@m.example>", date=now - 300)
    server.add(GROUP, "C-topic", author="Abe <a@a.example>", date=now - 100)
    server.add(GROUP, parent=oldest, date=now)
    tidings.write(".config/tidings/rules", "20 subject:A-topic\n10 subject:B-topic\n")
    screen = open_reader(tidings, server, GROUP)
    screen.press("o", key)
    screen.wait_for(in_order(*(f"{letter}-topic" for letter in order)))


def test_a_list_without_threads(tidings, server):
    add_discussion(server)
    screen = open_reader(tidings, server, GROUP)
    command(screen, "sort t")
    screen.wait_for(in_order("Cyd", "Dee", "Bob", "Ann"), "Re: Which pen")
    screen.press("^")
    wait_selected(screen, "Bob")


@pytest.mark.parametrize("sort", ["activity", "subject"])
def test_a_key_typed_behind_end_acts_on_the_last_thread(tidings, server, sort):
    *_, last = add_topics(server, *(f"Topic {n:04}." for n in range(4000)))
    screen = open_reader(tidings, server, GROUP, config=f"[settings]\nfirst-sync = 5000\nsort = {sort}")
    wait_selected(screen, "Topic 0000.")
    screen.press(END + "*")
    screen.wait_for("★")
    assert tidings.ids("is:starred") == {last.id}


def test_a_cancelled_listing_of_older_articles_is_taken_up_again(tidings, server):
    server.add_many(GROUP, 2500)
    screen = open_reader(tidings, server, GROUP, config="[settings]\nfirst-sync = 100")
    stall = server.stall("OVER", skip=2)
    screen.press("B", "a")
    stall.wait()
    screen.wait_gone("100 unread  2400 older")
    screen.press(control("g"))
    screen.wait_for("Cancelled", " older")
    server.behave()
    screen.press("B", "a")
    screen.wait_for("2500 unread", "more articles.")
    screen.wait_gone(" older")


def test_fetching_the_marked_twice_keeps_the_count(tidings, server):
    add_topics(server, "First", "Second")
    screen = open_reader(tidings, server, GROUP, config="[settings]\nread-ahead = 0")
    stall = server.stall("ARTICLE")
    screen.press("m", DOWN, "m", "M")
    stall.wait()
    screen.press("M", "\N{SNOWMAN}")
    screen.wait_for("does nothing here")
    stall.release()
    screen.wait_for("Fetched 2 articles")
    screen.wait_gone("fetching")
    assert "Nothing is marked" not in screen.text


def test_older_articles_are_offered(tidings, server):
    add_topics(server, "Oldest", "Middle", "Newest")
    screen = open_reader(tidings, server, GROUP, config="[settings]\nfirst-sync = 1")
    screen.wait_for("2 older")
    screen.press("B", "a")
    screen.wait_for("Oldest", "Middle", "Listed 2 more articles")


def test_going_to_a_group_an_id_or_a_url(tidings, server):
    question, first, *_ = add_discussion(server)
    unlisted = server.add("other.place", "Far away", "Far words.")
    screen = open_reader(tidings, server, f"news:{first.id[1:-1]}")
    screen.wait_for("First answer.", "Dee")
    for place, expected in [(unlisted.id, "Far words."), (f"{server.url}/{GROUP}/1", "The question."),
                            ("<no@where.example>", "Nothing to show"), ("other.place", "other.place"),
                            ("two words", "is no group")]:
        screen.press("g", place, ENTER)
        screen.wait_for(expected)


def test_a_link_to_an_unknown_host_asks_first(tidings, server, make_server):
    stranger = make_server()
    add_topics(stranger, "Abroad")
    screen = open_reader(tidings, server, f"{stranger.url}/{GROUP}")
    screen.wait_for("Unknown server")
    screen.press(ENTER)
    screen.wait_gone("Unknown server")
    assert not stranger.log
    screen.press("g", f"{stranger.url}/{GROUP}", ENTER, "y")
    screen.wait_for("Use plain text?")
    screen.press("y")
    screen.wait_for("Abroad")


def test_tag_then_act(tidings, server):
    alpha, _, gamma = add_topics(server, "Alpha", "Beta", "Gamma")
    screen = open_reader(tidings, server, GROUP)
    screen.press("t", DOWN, "t")
    screen.wait_for("2 tagged", row("#", "Alpha"), row("#", "Gamma"))
    screen.press("d")
    screen.wait_for("Marked 2 articles as read")
    assert "tagged" not in screen.text
    assert tidings.ids("is:read") == {alpha.id, gamma.id}


@pytest.mark.parametrize("key, left", [("t", []), ("b", ["Ann", "Dee"]), ("a", ["Ann", "Cyd", "Dee"]), ("s", ["Dee"])])
def test_killing_and_undoing_it(tidings, server, key, left):
    add_discussion(server)
    server.add(GROUP, "Which pen is best", author="Jim <jimbob@b.example>", date=time.time() - 900)
    screen = open_reader(tidings, server, GROUP)
    screen.press(DOWN, "K", key)
    screen.wait_for(f"{4 - len(left)} hidden", "Jim", *left)
    screen.wait_gone("Bob")
    screen.press("H")
    screen.wait_for(row("K", "-9999", "Bob"))
    screen.press("H", "Z")
    screen.wait_for("5 unread", "Bob")


def test_watching_explains_its_score_and_covers_later_answers(tidings, server):
    question, *_ = add_discussion(server)
    screen = open_reader(tidings, server, GROUP)
    screen.press("W", "t")
    screen.wait_for(row("+100", "Dee"))
    server.add(GROUP, parent=question, author="Eve <eve@e.example>")
    screen.press("G")
    screen.wait_for(row("+100", "Eve"))
    screen.press("V")
    screen.wait_for("Its score is 100", row("1: ", "thread:"))


def test_edits_of_the_rules_need_no_restart(tidings, server):
    add_topics(server, "Alpha", "Beta")
    editor = tidings.write("editor", "#!/bin/sh\necho 'kill subject:Beta' > \"$1\"\n", 0o700)
    screen = open_reader(tidings, server, GROUP, env={"VISUAL": str(editor)})
    screen.press("E")
    screen.wait_for("1 hidden")
    tidings.write(".config/tidings/rules", "# A remark.\nnonsense\n")
    screen.wait_for("rules:2:", "1 hidden")
    tidings.write(".config/tidings/rules", "")
    screen.wait_for("Beta")


def test_a_search_is_saved_counted_and_forgotten(tidings, server):
    add_discussion(server)
    screen = open_reader(tidings, server)
    screen.press("/", "from:bob", ENTER, control("s"), "By Bob", ENTER, "q")
    screen.wait_for(row("By Bob", " 1"))
    assert "By Bob = from:bob" in tidings.config.read_text()
    screen.press(UP, UP, "u")
    screen.wait_for("Forgot the search")
    assert "By Bob" not in tidings.config.read_text()


def test_a_search_within_a_group_and_a_faulty_one(tidings, server):
    add_topics(server, "Pens here", "Other")
    add_topics(server, "Pens there", group="example.work")
    screen = open_reader(tidings, server, GROUP)
    screen.press("&", "pens")
    screen.wait_for("1 thread", "Pens here")
    screen.press(ESCAPE)
    screen.wait_for("Other")
    screen.press("/", "is:purple", ENTER)
    screen.wait_for("purple", "Other")


@pytest.mark.parametrize("query, words", [
    ('INK "blue pens" from:ann', {"ink", "Blue pens"}),
    ("Subject:nibs or not ink", {"nibs"}),
    ("nibs not ((ink wet) or (dry pens)) blue", {"nibs", "Blue"})])
def test_the_words_of_a_search_stand_out(tidings, server, query, words):
    server.add(GROUP, "Blue pens, ink, nibs", "Then: Blue pens, ink, nibs")
    screen = open_reader(tidings, server)
    screen.press("/", query, ENTER)
    screen.wait_for("1 thread", "Enter open")
    screen.press(ENTER)
    screen.wait_for("Then:", "Space read on")
    line, _ = screen.find("Then:")
    lit = "".join(cell.data if cell.reverse else "|" for cell in (screen.cell(line, x) for x in range(80)))
    assert set(lit.split("|")) - {""} == words


def test_the_built_in_searches_are_thread_lists_with_every_action(tidings, server):
    _, _, gone = add_topics(server, "Alpha", "Beta", "Gone")
    server.lose_body(gone)
    screen = open_reader(tidings, server, GROUP)
    screen.press("*", DOWN, "m", DOWN, ENTER)
    screen.wait_for("cannot be shown")
    screen.press("q", "q")
    screen.wait_for(row("Starred", " 1"), row("Marked", " 1"), row("Unavailable", " 1"))
    for keys, name, subject in [(UP * 2, "Unavailable", "Gone"), ("q" + UP, "Marked", "Beta"),
                                ("q" + UP, "Starred", "Alpha")]:
        screen.press(keys, ENTER)
        screen.wait_for(row("tidings", name, "1 thread"), subject)
    screen.press("m", "M")
    screen.wait_for("Fetched 2 articles", row(FETCHED, "Alpha"))


def test_a_fetch_rule_works_behind_the_screen(tidings, server):
    add_topics(server, "Alpha", "Beta")
    tidings.write(".config/tidings/rules", "watch from:eve\n")
    screen = open_reader(tidings, server, GROUP, config="[settings]\nfetch = score:>0")
    wanted = server.add(GROUP, "Wanted", author="Eve <eve@e.example>")
    screen.press("G")
    screen.wait_for(row(FETCHED, "Wanted"))
    assert tidings.ids("is:fetched") == {wanted.id}
