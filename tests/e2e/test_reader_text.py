"""The pager, and what can be done with an article's text and files."""

import base64
import binascii
import mailbox
import random

import pytest

from harness.reader import GROUP, add_topics, command, in_order, open_reader, row
from harness.terminal import ENTER, END, UP, control
from lab.daemon import wait_until


def read(tidings, server, body, subject="Text", headers=None, **options):
    server.add(GROUP, subject, body, headers=headers)
    screen = open_reader(tidings, server, GROUP, **options)
    screen.press(ENTER)
    screen.wait_for("From: Ann")
    return screen


def test_quotes_signatures_emphasis_and_patches_stand_out(tidings, server):
    patch = "--- a/f\n+++ b/f\n@@ -1 +1 @@\n-before\n+after\n"
    screen = read(tidings, server, f"> > twice\n> once\nplain *strong* words\n{patch}-- \nsigned\n", rows=40)
    colours = [screen.style_of(text).fg for text in ("twice", "once", "plain", "-before", "+after")]
    assert colours == ["green", "cyan", "default", "red", "green"]
    assert screen.style_of("strong").bold and not screen.style_of("plain").bold


def test_quotes_fold_and_are_skipped(tidings, server):
    screen = read(tidings, server, "".join(f"> quoted {n}\n" for n in range(60)) + "My own words.\n")
    assert "My own words." not in screen.text
    screen.press("T")
    screen.wait_for("My own words.")
    screen.press("T")
    screen.wait_gone("My own words.")
    screen.press('"')
    screen.wait_for("My own words.")


def test_all_headers_the_source_and_rot13(tidings, server):
    headers = {"X-Face": "smile", "MIME-Version": "1.0", "Content-Transfer-Encoding": "quoted-printable"}
    screen = read(tidings, server, "Uryyb=21", headers=headers, rows=40)
    screen.wait_for("Uryyb!")
    assert "X-Face" not in screen.text
    for key, expected in [("%", "Hello!"), ("h", "X-Face: smile"), ("%R", "Uryyb=21")]:
        screen.press(key)
        screen.wait_for(expected)


def test_a_charset_can_be_forced(tidings, server):
    screen = read(tidings, server, "Привет, мир".encode("koi8-r"), subject="Тема".encode("koi8-r"))
    assert "Привет" not in screen.text
    command(screen, "charset koi8-r")
    screen.wait_for("Привет, мир", row("●", "Тема"), row("Ann Example: Тема", "koi8-r"))
    command(screen, "charset klingon")
    screen.wait_for("klingon", "Привет, мир")


def test_undeclared_text_is_read_in_its_hierarchys_charset(tidings, server):
    server.add("tw.bbs.test", "中文".encode("big5"), "內容".encode("big5"))
    server.add("pl.test", "Żółw".encode("iso-8859-2"), "Łąka".encode("iso-8859-2"))
    screen = open_reader(tidings, server, "tw.bbs.test", pattern="*.test", config="[charsets]\npl.* = ISO-8859-2")
    screen.press(ENTER)
    screen.wait_for(row("●", "中文"), "內容")
    screen.press("N", ENTER)
    screen.wait_for(row("●", "Żółw"), "Łąka")


def test_wide_characters_line_up(tidings, server):
    for subject, author in [("中文" * 40, "王小明"), ("Обсуждение", "Иван"), ("Cafe\u0301 🎉", "Zoë")]:
        server.add(GROUP, subject, author=f"{author} <a@a.example>")
    screen = open_reader(tidings, server, GROUP)
    screen.wait_for("王小明", "Иван", "Zoë")
    assert len({screen.find(author)[1] for author in ("王小明", "Иван", "Zoë")}) == 1


def test_searching_the_text(tidings, server):
    screen = read(tidings, server, "".join(f"{'Needle' if n in (40, 90) else 'hay'} {n}\n" for n in range(100)))
    screen.press("/", "needle", ENTER)
    assert screen.style_of("Needle 40").reverse
    screen.press("\\")
    screen.wait_for("Needle 90")
    screen.press("/", "thimble", ENTER)
    screen.wait_for("is not in this text")
    screen.press(END)
    screen.wait_for("hay 99", "100%")


def test_a_link_is_opened_without_a_shell(tidings, server):
    browser = tidings.write("browser", '#!/bin/sh\nprintf "%s\\n" "$@" > opened\n', 0o700)
    other = server.add("other.place", "Far", "Far words.")
    url = "https://a.example/?a=$HOME&b=1;c"
    screen = read(tidings, server, f"See {url} and article {other.id}", config=f"[settings]\nbrowser = {browser}")
    screen.press("U")
    screen.wait_for("Links")
    screen.click(screen.find(row("│", url))[0], 40)
    wait_until((tidings.home / "opened").exists, "the browser")
    wait_until(lambda: not screen.cooked, "the reader to have the terminal again")
    screen.wait_gone("Links")
    screen.press("U")
    screen.wait_for("Links")
    screen.click(screen.find(row("│", "news:", other.id[1:-1]))[0], 40)
    screen.wait_for("Far words.")
    assert (tidings.home / "opened").read_text() == f"{url}\n"


def test_a_split_file_is_fetched_joined_and_saved(tidings, server):
    data = random.Random(1).randbytes(900)
    lines = [binascii.b2a_uu(data[at : at + 45], backtick=True).decode() for at in range(0, len(data), 45)]
    server.add(GROUP, "photo.bin (1/2)", "begin 644 ../photo.bin\n" + "".join(lines[:10]))
    server.add(GROUP, "photo.bin (2/2)", "".join(lines[10:]) + "`\nend\n")
    tidings.write("News/photo.bin", "mine")
    screen = open_reader(tidings, server, GROUP)
    screen.press("v")
    screen.wait_for(row("photo.bin", "900"))
    screen.press("1", "s")
    screen.wait_for("Saved as")
    assert {path.read_bytes() for path in (tidings.home / "News").iterdir()} == {b"mine", data}


def test_an_attachment_is_viewed(tidings, server):
    body = "--b\n\nSee it.\n--b\nContent-Disposition: attachment; filename=notes.txt\n\nInside the file.\n--b--\n"
    screen = read(tidings, server, body, headers={"MIME-Version": "1.0", "Content-Type": "multipart/mixed; boundary=b"})
    screen.press("v")
    screen.wait_for("Attachments")
    screen.press("1", "v")
    screen.wait_for(row("tidings", "notes.txt"), "Inside the file.")


def test_tagged_articles_are_fetched_and_saved(tidings, server):
    add_topics(server, "Alpha")
    server.add(GROUP, "Beta", "From here on\nit goes.")
    screen = open_reader(tidings, server, GROUP)
    screen.press("t", "t", "s", ENTER)
    screen.wait_for("Saved 2 articles")
    box = mailbox.mbox(tidings.home / f"News/{GROUP}.mbox")
    assert [message["Subject"] for message in box] == ["Beta", "Alpha"]
    box.close()
    screen.press("s", control("u"), "/dev/null/x", ENTER)
    screen.wait_for("/dev/null")


@pytest.mark.parametrize("quits", [False, True])
def test_a_save_that_waits_for_its_article_is_not_dropped_unasked(tidings, server, quits):
    add_topics(server, "Alpha")
    screen = open_reader(tidings, server, GROUP)
    stall = server.stall("ARTICLE")
    screen.press("s", ENTER)
    stall.wait()
    screen.press("q", "q")
    screen.wait_for("Quit without saving?")
    screen.press("y" if quits else "n")
    if not quits:
        stall.release()
        screen.wait_for("Saved 1 article")
        screen.press("Q")
    assert screen.wait_exit() == 0
    assert (tidings.home / f"News/{GROUP}.mbox").exists() != quits


def test_piping_an_article(tidings, server):
    screen = read(tidings, server, "quiet words")
    screen.press("|", "tail -n 1 | tr a-z A-Z", ENTER)
    screen.wait_for(in_order("QUIET WORDS", "Press Enter"))
    screen.press(ENTER)
    screen.wait_for("quiet words")


def test_every_sample_article_shows(tidings, samples):
    for path in sorted([*samples.glob("mail/*.mbox"), samples / "usenet/net.lang.lisp-1982-1986.mbox"]):
        tidings("import", "mbox", path, status=None)
    count = len(tidings.ids())
    screen = tidings.terminal()
    screen.wait_for("Not subscribed")
    screen.press("/", "*", ENTER)
    screen.wait_for("threads")
    screen.press("n" * (count + 1))
    screen.wait_for("No more unread", timeout=600)
    assert tidings.ids("is:unread") == set()
    screen.raw.decode()


def test_a_large_article_is_read_like_any_other(tidings, server):
    large = server.add(GROUP, "Large", "".join(f"line {n} of many\n" for n in range(60_000)) + "The very end.\n")
    later = server.add(GROUP, "Small", "Another.")
    screen = open_reader(tidings, server, GROUP)
    tidings("fetch", large.id)
    command(screen, f"go-to {large.id}")
    screen.wait_for("line 0 of many")
    screen.press(END)
    screen.wait_for("The very end.")
    screen.press("h", "?")
    screen.wait_gone("The very end.")
    screen.press("q")
    screen.wait_for(f"Message-ID: {large.id}")
    assert list(tidings.ids("is:unread")) == [later.id]


def test_a_step_back_during_a_long_jump_counts_from_its_end(tidings, server):
    screen = read(tidings, server, "".join(f"line {n} of many\n" for n in range(200_000)))
    screen.press(END + UP + UP)
    screen.wait_for("line 199997 of many")
    screen.wait_gone("line 199998 of many")


def test_a_search_goes_through_a_long_article_and_on_from_its_top(tidings, server):
    lines = [f"{'Needle' if n in (50, 150_000) else 'hay'} {n} of many\n" for n in range(200_000)]
    screen = read(tidings, server, "".join(lines))
    screen.press("/", "needle", ENTER)
    screen.wait_for("Needle 50 ")
    screen.press("\\")
    screen.wait_for("Needle 150000 ")
    screen.wait_gone("Searching")
    screen.press("\\")
    screen.wait_for("Needle 50 ", "went on from the top")
    screen.press("/", "thimble", ENTER)
    screen.wait_for("is not in this text")


@pytest.mark.parametrize("charset", ["utf-8", "euc-kr", "iso-2022-kr", "utf-16"])
def test_a_text_of_several_megabytes_is_decoded_whole(tidings, charset):
    text = "".join(f"{n} 안녕하세요 여러분\n" for n in range(200_000))
    head = ("From ann Thu Jan  1 00:00:00 2015\nFrom: ann@a.example\nNewsgroups: example.talk\nSubject: Long\n"
            f"Message-ID: <long@a.example>\nMIME-Version: 1.0\nContent-Type: text/plain; charset={charset}\n"
            "Content-Transfer-Encoding: base64\n\n")
    tidings("import", "mbox", str(tidings.write("long.mbox", head + base64.encodebytes(text.encode(charset)).decode())))
    is_whole = tidings("show", "<long@a.example>").stdout.endswith("\n\n" + text)
    assert is_whole


def test_words_typed_before_the_article_has_come_are_found_in_it(tidings, server):
    server.add(GROUP, "Text", "hay\n" * 100 + "The needle.\n")
    screen = open_reader(tidings, server, GROUP, config="[settings]\nread-ahead = 0")
    stall = server.stall("ARTICLE")
    screen.press(ENTER, "/", "needle", ENTER)
    screen.wait_for("Fetching the article", "Searching")
    stall.release()
    screen.wait_for("The needle.")


def test_a_long_search_can_be_cancelled(tidings, server):
    screen = read(tidings, server, "hay\n" * 1_000_000 + "The needle.\n")
    screen.wait_gone("checking for news")
    screen.press("/", "needle", ENTER, control("g"), control("g"))  # At once, or the search might end first.
    screen.wait_for("Nothing to cancel")
    assert "The needle." not in screen.text
