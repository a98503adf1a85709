"""Articles and threads past the sizes at which they are handled in pieces, or behind the screen."""

import base64
import contextlib
import quopri
import sqlite3
import time

import pytest

from harness.files import load, mbox
from harness.reader import GROUP, MARKED, in_order, row, wait_selected
from harness.terminal import DOWN, END, ENTER, HOME, LEFT, UP
from lab.articles import make_article

LINES = 36_000
FILLER = "lorem ipsum " * 10
TEXT = "".join(f"start{n} {FILLER}é end{n}\n" for n in range(LINES))
LONG = 2100


def test_a_huge_article_travels_byte_for_byte(make_tidings, server):
    article = server.add(GROUP, "Huge", TEXT + "From here\n.\nthe last line\n")
    first, second = make_tidings(), make_tidings()
    first.follow(server, GROUP)
    first("sync", "--fetch")
    second("import", "mbox", "-", input=first("export", "mbox").raw)
    second("export", "maildir", "--output", "box")
    copies = [first("show", article.id, "--raw").raw, *(path.read_bytes() for path in second.home.glob("box/new/*"))]
    is_same = len(copies) == 2 and copies[0] == copies[1] and copies[0].endswith(article.data.partition(b"\n\n")[2])
    assert is_same
    assert not [*first.home.rglob("spool-*"), *second.home.rglob("spool-*")]


@pytest.mark.parametrize("encoding, encode", [("8bit", bytes), ("base64", base64.encodebytes),
                                              ("quoted-printable", quopri.encodestring)])
def test_every_phrase_of_a_huge_article_is_found(tidings, encoding, encode):
    headers = {"Content-Type": "text/plain; charset=utf-8", "Content-Transfer-Encoding": encoding}
    huge = make_article(GROUP, body=encode(TEXT.encode()), headers=headers)
    load(tidings, [make_article(GROUP), huge, make_article(GROUP)])
    first_cut = TEXT.encode()[:1 << 18].count(b"\n")
    across = [f'"end{n} start{n + 1}"' for n in range(first_cut - 3, first_cut + 3)]
    assert tidings.ids(" ".join(["start0", *across, f"end{LINES // 2}", f"end{LINES - 1}"])) == {huge.id}
    assert tidings.ids(f"end{LINES}") == set()
    tidings("check")


@pytest.mark.parametrize("kind, charset", [("html", "utf-8"), ("plain", "utf-16"), ("plain", "utf-16be"),
                                           ("plain", "utf-32"), ("plain", "iso-2022-jp"), ("plain", "iso-2022-kr")])
def test_a_huge_text_is_decoded_alike_throughout(tidings, kind, charset):
    lines = [f"line{n} 日本 {FILLER}上" for n in range(9000)]
    article = make_article(GROUP, body=base64.encodebytes("\n".join(lines).encode(charset)), headers={
        "Content-Type": f"text/{kind}; charset={charset}", "Content-Transfer-Encoding": "base64"})
    load(tidings, [article])
    is_whole = tidings("show", article.id).lines[-len(lines):] == lines
    assert is_whole
    assert tidings.ids("line0 line8999") == {article.id}


@pytest.mark.parametrize("kind, body, last_line", [
    ("plain; charset=utf-32", "not wide: é\n".encode() * 90_000, "not wide: é"),
    ("plain; charset=iso-2022-jp", b"\x1b$B" + b"F|K\\\n" * 300_000 + b"\x1b(B", "日本"),
    ("html; charset=utf-16", ("<p>here &amp; there</p>\n" * 30_000).encode("utf-16"), "here & there"),
], ids=["mislabelled", "shifted-throughout", "small-as-utf-8"])
def test_an_odd_huge_text_reads_as_a_small_one_would(tidings, kind, body, last_line):
    article = make_article(GROUP, body=base64.encodebytes(body),
                           headers={"Content-Type": f"text/{kind}", "Content-Transfer-Encoding": "base64"})
    load(tidings, [article])
    assert tidings("show", article.id).lines[-1] == last_line


def test_a_huge_flowed_text_keeps_its_paragraphs(tidings):
    paragraphs = [[f"word{n} "] * 500 + ["end"] for n in range(500)]
    article = make_article(GROUP, body="".join(f"{line}\n" for lines in paragraphs for line in lines),
                           headers={"Content-Type": "text/plain; format=flowed"})
    load(tidings, [article])
    is_whole = tidings("show", article.id).lines[-500:] == ["".join(lines) for lines in paragraphs]
    assert is_whole


def test_the_place_in_a_huge_article_survives_a_new_layout(tidings):
    load(tidings, [make_article(GROUP, "Huge", TEXT + "> asked\nAnswered at https://far.example/away\n")])
    screen = tidings.terminal(GROUP, columns=160, rows=40)
    screen.wait_for("Huge")
    screen.press(ENTER)
    screen.wait_for("start0 ")
    screen.press("/", "start30000 ", ENTER)
    screen.wait_for("start30000 ")
    screen.resize(rows=40, columns=60)
    screen.wait_for("start30000 ", "end30000")
    screen.press('"')
    screen.wait_for("Answered at")
    screen.press("U")
    screen.wait_for("Links")


def test_a_huge_article_is_saved_and_piped_whole(tidings):
    huge = make_article(GROUP, "Huge", TEXT + "From here\n")
    load(tidings, [huge])
    screen = tidings.terminal(GROUP)
    screen.wait_for("Huge")
    screen.press("s", "\x15~/saved", ENTER)
    screen.wait_for("Saved 1 article")
    screen.press("|", "cat > ~/piped; echo finished$?", ENTER)
    screen.wait_for("finished0")
    is_whole = ((tidings.home / "saved").read_bytes() == tidings("export", "mbox").raw
                and (tidings.home / "piped").read_bytes() == tidings("show", huge.id, "--raw").raw)
    assert is_whole


def add_long_thread(tidings, topics_above, below=True):
    start = time.time() - 9000
    chain = [make_article(GROUP, "Long", id="<0@long.example>", author="No0. <n@n.example>", date=start)]
    for n in range(1, LONG):
        chain.append(make_article(GROUP, "Re: Long", id=f"<{n}@long.example>", author=f"No{n}. <n@n.example>",
                                  date=start + n, headers={"References": chain[-1].id}))
    above = [make_article(GROUP, f"Above {n}.", date=start + 5000 - n) for n in range(topics_above)]
    last = [make_article(GROUP, "Below", date=start - 1)] if below else []
    tidings("import", "mbox", "-", input=mbox([*chain, *above, *last]))


@pytest.mark.parametrize("topics_above", [0, 2])
def test_keys_typed_ahead_reach_a_long_thread(tidings, topics_above):
    add_long_thread(tidings, topics_above)
    screen = tidings.terminal(GROUP)
    screen.wait_for(" tidings ")
    screen.press(DOWN * (topics_above + 2))
    wait_selected(screen, "No2.")
    screen.press(END, UP)
    wait_selected(screen, f"No{LONG - 1}.")


@pytest.mark.parametrize("topics_above", [150, 300], ids=["listed-whole", "listed-in-part"])
def test_keys_typed_behind_a_jump_into_a_long_thread_act_there(tidings, topics_above):
    add_long_thread(tidings, topics_above, below=False)
    screen = tidings.terminal(GROUP)
    screen.wait_for("Above 0.")
    screen.press(END + UP + "*Q")
    assert screen.wait_exit() == 0
    assert tidings.ids("is:starred") == {f"<{LONG - 2}@long.example>"}


@pytest.mark.parametrize("key", [DOWN, "d", "D", "]", "}"])
def test_a_key_that_leads_into_a_long_thread_acts_once(tidings, key):
    add_long_thread(tidings, 1)
    screen = tidings.terminal(GROUP)
    screen.press(key + "*Q")
    assert screen.wait_exit() == 0
    assert tidings.ids("is:starred") == {"<0@long.example>"}
    assert tidings.ids("is:read") == (tidings.ids("subject:Above") if key in "dD" else set())


@pytest.mark.parametrize("topics_above", [0, 150])
def test_the_place_in_a_long_thread_is_found_again(tidings, topics_above):
    add_long_thread(tidings, topics_above, below=False)
    screen = tidings.terminal(GROUP)
    screen.wait_for("Above 0." if topics_above else "No0.")
    screen.press(END + UP + "Q")
    assert screen.wait_exit() == 0
    wait_selected(tidings.terminal(), f"No{LONG - 2}.")


def test_a_message_id_leads_into_a_long_thread(tidings):
    add_long_thread(tidings, 0)
    screen = tidings.terminal("<1234@long.example>")
    screen.press("]*")
    screen.wait_for("From: No1235.", "No1233.")
    screen.press("Q")
    assert screen.wait_exit() == 0
    assert tidings.ids("is:starred") == {"<1235@long.example>"}


def test_a_thread_far_down_keeps_its_neighbours_at_the_next_launch(tidings):
    add_long_thread(tidings, 600)
    screen = tidings.terminal(GROUP)
    screen.wait_for("Above 0.")
    screen.press("}" * 420 + "Q")
    assert screen.wait_exit() == 0
    screen = tidings.terminal()
    screen.wait_for(in_order("Above 419.", "Above 420.", "Above 421."))
    wait_selected(screen, "Above 420.")


@pytest.mark.parametrize("order", "tc")
def test_keys_typed_behind_a_sort_act_on_the_new_list(tidings, order):
    add_long_thread(tidings, 3)
    screen = tidings.terminal(GROUP)
    screen.wait_for("Above 0.")
    screen.press("o" + order + DOWN + "*Q")
    assert screen.wait_exit() == 0
    assert [article["subject"] for article in tidings.json("list", "is:starred")] == ["Above 1."]


def test_a_long_thread_is_sorted_with_the_rest(tidings):
    add_long_thread(tidings, 1)
    screen = tidings.terminal(GROUP)
    screen.wait_for(in_order("Above 0.", "No1."))
    screen.press("os")
    screen.wait_for(in_order("Above 0.", "Below", "No1."))


@pytest.mark.parametrize("pause", [0, 0.5], ids=["at-once", "laid-out-again"])
def test_sorting_leaves_out_what_was_read_in_a_long_thread(tidings, pause):
    add_long_thread(tidings, 0)
    screen = tidings.terminal(GROUP)
    screen.wait_for("No2.")
    screen.press("ddddd")
    time.sleep(pause)
    screen.press("olé")
    screen.wait_for("does nothing here")
    wait_selected(screen, "No5.")


def test_the_last_seen_is_opened_even_at_the_top_of_a_folded_thread(tidings):
    add_long_thread(tidings, 0)
    screen = tidings.terminal(GROUP)
    screen.wait_for("No2.")
    screen.press(ENTER, "q", LEFT, "L")
    screen.press("Q")
    assert screen.wait_exit() == 0
    assert tidings.ids("is:read") == {"<0@long.example>"}


def test_a_long_thread_below_the_cursor_appears_by_itself(tidings):
    add_long_thread(tidings, 2)
    screen = tidings.terminal(GROUP)
    screen.wait_for(in_order("Above 0.", "Above 1.", "No0.", "No1."))
    wait_selected(screen, "Above 0.")


def test_next_unread_leads_into_a_long_thread(tidings):
    add_long_thread(tidings, 1)
    tidings("read", "thread:<0@long.example> not id:<1234@long.example>")
    screen = tidings.terminal(GROUP)
    screen.wait_for("Above 0.")
    screen.press("n", "n")
    screen.wait_for("From: No1234.")


def test_showing_the_read_keeps_the_place_in_a_long_thread(tidings):
    add_long_thread(tidings, 0)
    tidings("read", "<1@long.example>")
    screen = tidings.terminal(GROUP)
    screen.wait_for("No2.")
    screen.press(DOWN, "l")
    screen.wait_for(in_order("No0.", "No1.", "No2."))
    wait_selected(screen, "No2.")


def test_toggles_of_many_articles_count_in_order(tidings, server):
    first = server.add(GROUP, "Busy")
    server.feed([make_article(GROUP, parent=first) for _ in range(300)])
    tidings.follow(server, GROUP)
    tidings("sync")
    tidings("fetch", first.id)
    screen = tidings.terminal(GROUP)
    screen.wait_for("Busy")
    screen.press("+++")
    screen.wait_for("Marked 300 articles", "300 marked", row(MARKED, "Ann"))
    screen.press("+")
    screen.wait_for("Unmarked 300 articles")
    screen.press("Z")
    screen.wait_for("Undone: Unmarked 300 articles", "300 marked")


@pytest.mark.parametrize("is_above", [False, True])
def test_next_unread_finds_an_arrival_in_a_long_thread_out_of_view(tidings, is_above):
    add_long_thread(tidings, 40)
    tidings("read", "*" if is_above else "not subject:Below")
    screen = tidings.terminal(GROUP)
    screen.wait_for("No unread" if is_above else "Below")
    screen.press("l")
    screen.wait_for("Showing read")
    screen.press(END if is_above else HOME)
    wait_selected(screen, "Below" if is_above else "Above 0.")
    screen.press(ENTER, "z")
    screen.wait_for("From: Ann")
    load(tidings, [make_article(GROUP, "Re: Long", author="Late <l@l.example>", date=time.time() - 8000,
                                headers={"References": "<5@long.example>"})])
    screen.wait_for("1 unread" if is_above else "2 unread")
    screen.press("n")
    screen.wait_for("From: Late")


@pytest.mark.parametrize("keys, query, count", [
    ("DZ<jdD", "is:unread", 1),
    ("DZ<jd", "is:read", 1),
    ("D<ju", "is:unread", 2),
    ("DZ<j*_*Z", "is:starred", 1),
])
def test_marks_typed_quickly_take_effect_in_order(tidings, keys, query, count):
    add_long_thread(tidings, 0)
    screen = tidings.terminal(GROUP)
    screen.wait_for("No2.")
    screen.press(keys, "Q")
    assert screen.wait_exit() == 0
    assert len(tidings.ids(query)) == count


def test_a_catch_up_that_has_to_wait_leaves_later_marks_alone(tidings):
    load(tidings, [make_article(GROUP, "Keep", date=time.time()), make_article(GROUP, "Pass", date=time.time() - 9)])
    screen = tidings.terminal(GROUP)
    screen.wait_for("Pass")
    with contextlib.closing(sqlite3.connect(tidings.data / "news.db", isolation_level=None)) as other:
        other.execute("BEGIN IMMEDIATE")
        screen.press("*c")
        screen.wait_for("Caught up")
        screen.press(ENTER, ENTER)
        screen.wait_for("Subject: Keep")
        screen.press("u", "é")
        screen.wait_for("does nothing here")
    screen.press("Q")
    assert screen.wait_exit() == 0
    assert tidings.ids("is:unread") == tidings.ids("subject:Keep")
