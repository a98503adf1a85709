"""Ordinary bad luck, met in the reader."""

import time

from harness.reader import FETCHED, GROUP, LISTED, MARKED, add_topics, open_reader, quit_reader, row, wait_selected
from harness.terminal import DOWN, ENTER, control


def test_trial_4_every_mark_survives_kill_9(tidings, server):
    read, marked, starred = add_topics(server, "Alpha", "Beta", "Gamma")
    screen = open_reader(tidings, server, GROUP)
    screen.press(ENTER)
    screen.wait_for("Body of Alpha.")
    screen.press("q", DOWN, "m", DOWN, "*")
    screen.wait_for(row("★", "Gamma"))
    screen.kill()
    kept = [tidings.ids(f"is:{mark}") for mark in ("read", "marked", "starred")]
    assert kept == [{read.id}, {marked.id}, {starred.id}]


def test_trial_5_two_readers_and_a_sync_at_once(tidings, server):
    alpha, beta = add_topics(server, "Alpha", "Beta")
    one = open_reader(tidings, server, GROUP)
    other = tidings.terminal(GROUP)
    other.wait_for("Alpha", "complete to")
    other.wait_gone("checking for news")
    server.add_many("example.busy", 300)
    server.add(GROUP, "From cron")
    sync = tidings.start("sync")
    one.press("m")
    other.press(DOWN, "*")
    sync.wait()
    for screen in one, other:
        screen.wait_for(row(MARKED, "Alpha"), row("★", "Beta"), "From cron")
        quit_reader(screen)
    assert (tidings.ids("is:marked"), tidings.ids("is:starred")) == ({alpha.id}, {beta.id})


def test_trial_6_keys_work_while_the_server_stalls(tidings, server):
    add_topics(server, "Alpha", "Beta")
    screen = open_reader(tidings, server, GROUP, config="[settings]\nread-ahead = 0")
    stall = server.stall("ARTICLE", after=20)
    screen.press("m", "M")
    stall.wait()
    screen.press(DOWN, "*")
    screen.wait_for(row("★", "Beta"), "^G cancels")
    screen.press(control("g"))
    screen.wait_for("Cancelled", row(MARKED, "Alpha"))
    screen.press("M")
    screen.wait_for(row(FETCHED, "Alpha"))


def test_trial_6_a_stalled_fetch_resumes_by_itself(tidings, server):
    add_topics(server, "Alpha")
    tidings.follow(server, GROUP, "--timeout", "1")
    server.stall("ARTICLE", after=20)
    screen = tidings.terminal(GROUP)
    screen.wait_for("Alpha")
    screen.press(ENTER)
    screen.wait_for("Body of Alpha.")
    assert len(server.commands("ARTICLE")) > 1


def test_trial_6_quitting_does_not_wait_for_a_stalled_server(tidings, server):
    tidings.follow(server, GROUP, "--timeout", "600")
    stall = server.stall("GREETING")
    screen = tidings.terminal()
    stall.wait()
    screen.wait_for(GROUP)
    quit_reader(screen)


def test_trial_7_the_server_is_down_at_launch(tidings, server):
    stored, listed = add_topics(server, "Alpha", "Beta")
    tidings.follow(server, GROUP)
    tidings("sync")
    tidings("fetch", stored.id)
    server.stop()
    screen = tidings.terminal(GROUP)
    screen.wait_for("offline", row(LISTED, "Beta"))
    screen.press(ENTER)
    screen.wait_for("Body of Alpha.")
    screen.press("n")
    screen.wait_for("the server cannot be reached")
    screen.press("m")
    screen.wait_for(row(MARKED, "Beta"))
    assert tidings.ids("is:unread is:marked") == {listed.id}
    server.start()
    screen.press("G")
    screen.wait_for("Body of Beta.", "complete to")


def test_a_connection_error_leaves_the_screen_once_the_server_is_back(tidings, server):
    tidings.follow(server, server.add_group(GROUP))
    server.stop()
    screen = tidings.terminal()
    screen.wait_for("cannot connect")
    server.start()
    screen.wait_for("complete to")
    screen.wait_gone("cannot connect")


def test_trial_8_articles_that_expired_unseen_are_reported(tidings, server):
    server.add(GROUP)
    tidings.follow(server, "example.*")
    tidings("sync")
    server.add_many(GROUP, 7)
    server.expire(GROUP)
    server.add(GROUP, "Survivor")
    screen = tidings.terminal()
    screen.wait_for(row(GROUP, "7 missed"))
    screen.press("S")
    screen.wait_for(row("7 articles expired unseen between", ":", "and", ":"))
    screen.press("q", ENTER)
    screen.wait_for("Survivor", row(GROUP, "7 missed"))


def test_trial_12_no_escape_sequence_reaches_the_terminal(tidings, server):
    attack = "\x1b]0;owned\x07\x1b[6n\x9b6n\u202e"
    server.add_group(GROUP, f"Talk {attack}")
    server.add(GROUP, f"Subject {attack}".encode(), f"Body {attack} http://a.example/{attack}\nEnd of it",
               author=f"Eve {attack} <eve@e.example>".encode(), headers={"Organization": attack.encode()})
    screen = open_reader(tidings, server)
    for keys, expected in [("a", "Talk "), (ENTER + ENTER, "Eve "), (ENTER, "End of it"), ("h", "Organization"),
                           ("R", "Path:"), ("U", "Links"), ("qK", "The author"), ("qqS", "Method")]:
        screen.press(keys)
        screen.wait_for(expected)
    server.on("*", f"502 Go away {attack}".encode() + b"\r\n")
    screen.press("G")
    screen.wait_for("Go away")
    quit_reader(screen)
    for sequence in ["\x1b]0", "\x07", "\x1b[6n", "\x9b", "\u202e"]:
        assert sequence.encode() not in screen.raw


def test_a_password_is_asked_for_and_never_shown(tidings, make_server):
    server = make_server(tls="implicit", login=("ann", "s3cret"))
    add_topics(server, "Alpha")
    tidings.follow(server, GROUP, "--user", "ann")
    screen = tidings.terminal(GROUP)
    screen.wait_for("Password for ann at test:")
    screen.press("wrong", ENTER)
    screen.wait_for("Refused.")
    screen.press("s3cret", ENTER)
    wait_selected(screen, "Alpha")
    quit_reader(screen)
    assert b"s3cret" not in screen.raw
    assert not [path for path in tidings.home.rglob("*") if path.is_file() and b"s3cret" in path.read_bytes()]


def test_leaving_the_list_while_its_details_load_shows_no_error(tidings, server):
    for number in range(300):
        server.add(f"example.g{number:03}", f"Topic {number}")
    screen = open_reader(tidings, server, rows=200)
    screen.press(ENTER)
    # One of these pauses ends while the details are being read.
    for pause in range(0, 60, 2):
        screen.press("q")
        time.sleep(pause / 1000)
        screen.press(ENTER + "*")
        screen.wait_for("Topic 0", "★")
        screen.press("*")
        screen.wait_gone("★")
    assert b"cancelled" not in screen.raw
