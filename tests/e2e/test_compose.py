"""Writing in the reader, with a script for an editor."""

import re
import signal
import threading
from urllib.parse import parse_qs, urlsplit

import pytest

from harness.posting import ANN, GROUP, IDENTITY, draft, post, served
from harness.terminal import ENTER, UP, control
from lab.daemon import wait_until

BOB = "Bob Roe <bob@example.net>"
CHECKED = "nothing wrong"
NEW = "s/^Subject: *$/Subject: Fresh/; $ a My own words."
ANSWER = "$ a My answer."


def edit_with(tidings, script, then=""):
    """Makes the editor a sed script, for readers that are running too."""
    tidings.write("edit.sed", script.replace("; ", "\n"))
    editor = tidings.write("edit", f'#!/bin/sh\nsed -i -f "$HOME/edit.sed" "$1"\n{then}\n', 0o755)
    tidings.env["EDITOR"] = str(editor)


def reader(tidings, script, group=GROUP, shows="Question", then=""):
    edit_with(tidings, script, then)
    screen = tidings.terminal(group)
    screen.wait_for(shows)
    return screen


def step(screen, keys, *expected):
    __tracebackhide__ = True
    screen.press(keys)
    screen.wait_for(*expected)


def mail_to_file(tidings):
    program = tidings.write("mailer", '#!/bin/sh\ncat >"$HOME/mail"\n', 0o755)
    tidings.configure(f"[settings]\nsendmail = {program}")
    return tidings.home / "mail"


def question(server, **fields):
    return server.add(GROUP, "Question", "Why?\n\nAnd how?\n-- \nBob's motto", author=BOB, **fields)


def test_the_first_post_asks_who_is_writing(tidings, inn):
    tidings.follow(inn, group := inn.new_group())
    inn.add(group, "Question")
    screen = reader(tidings, NEW, group)
    step(screen, "w", "Your name:")
    step(screen, f"Zoë{ENTER}", "address:")
    step(screen, f"zoe{ENTER}", "An address looks like")
    step(screen, f"@example.org{ENTER}", CHECKED, "Zoë <zoe@example.org>", f"Newsgroups: {group}", "My own words.")
    step(screen, "y", re.compile("Fresh +Zoë"))
    [id] = tidings.ids("is:mine")
    assert served(inn, id).body == b"My own words.\n"


def test_a_follow_up(ann, server):
    parent = question(server, id=f"<{'x' * 70}@example.net>", headers={"Followup-To": server.add_group("alt.there")})
    ann.write("nemo", "Mobilis in mobili\n")
    ann.configure("[identity alt.*]\nname = Nemo\naddress = nemo@sea.invalid\nsignature = ~/nemo")
    screen = reader(ann, "/^> And how/ a My answer.")
    step(screen, "f", CHECKED, "public article")
    step(screen, "y", 'Posted "Re: Question"')
    [article] = server.posted
    assert (article.groups, article.header("From")) == (["alt.there"], b"Nemo <nemo@sea.invalid>")
    assert f"\nReferences: {parent.id}\n".encode() in article.head
    assert re.search(rb"Bob Roe wrote:\n> Why\?\n>\n> And how\?\nMy answer.\n+-- \nMobilis in mobili\n$", article.body)


def test_quoting_only_the_signature(ann, server):
    question(server)
    screen = reader(ann, ANSWER)
    step(screen, "F", "Quote from")
    step(screen, "3", "Quote up to")
    step(screen, ENTER, CHECKED, "> Bob's motto")
    screen.wait_gone("Why?")


def test_answering_a_large_article(ann, server):
    server.add(GROUP, "Question", "Why?\n\n" + "a line of a lóng log\n" * 60_000 + "\nAnd how?", author=BOB)
    screen = reader(ann, ANSWER)
    step(screen, control("w"), "past 1 MiB is not forwarded")
    step(screen, "f", CHECKED, "> Why?")
    step(screen, ">", "> [...]", "My answer.")
    screen.wait_gone("And how?")
    step(screen, "q", "Kept as a draft")
    step(screen, "F", "Quote from", "And how?")
    screen.wait_gone("Preparing")
    step(screen, "3" + ENTER, CHECKED, "> And how?", "My answer.")
    step(screen, "m", "private mail", f"To: {BOB}")
    step(screen, "my", "Posted")
    assert b"wrote:\n> And how?\n" in server.posted[0].body


def test_errors_bar_posting_until_they_are_mended(ann, server):
    question(server)
    screen = reader(ann, "")
    step(screen, "f", "only quoted text")
    step(screen, "y", "Mend the errors")
    edit_with(ann, "$ a " + "long " * 20)
    step(screen, "e", "at most 80 columns")
    step(screen, "y", "Posted")
    assert len(server.posted) == 1


def test_the_preview_has_the_servers_word_on_the_groups(tidings, inn, hierarchy):
    tidings.follow(inn, group := inn.new_group())
    tidings.configure(IDENTITY)
    inn.add(group, "Question")
    moderated = inn.add_group(f"{hierarchy}.mod", status="m")
    screen = reader(tidings, f"s/^Newsgroups: .*/&,no.such,{moderated}/; {NEW}", group)
    step(screen, "w", "no group no.such", "is moderated")
    edit_with(tidings, "s/,no.such.*//")
    step(screen, "e", CHECKED)
    screen.wait_gone("has not said")


def test_followup_to_poster_means_mail(ann, server):
    question(server, headers={"Followup-To": "poster", "Reply-To": "desk@example.net"})
    mail = mail_to_file(ann)
    screen = reader(ann, ANSWER)
    step(screen, "f", "asks for answers by mail")
    step(screen, ENTER, "private mail", "To: desk@example.net")
    step(screen, "y", "Mailed.")
    assert {f"From: {ANN}", "To: desk@example.net", "My answer."} <= set(mail.read_text().splitlines())
    assert not server.posted
    step(screen, f":sent{ENTER}", re.compile("Re: Question +desk@example.net"))


def test_a_change_of_mind_between_mail_and_news(ann, server):
    question(server)
    screen = reader(ann, ANSWER)
    step(screen, "r", "private mail")
    step(screen, "m", "public article", CHECKED, "My answer.")
    step(screen, "m", "private mail", f"To: {BOB}")
    step(screen, "my", "Posted")
    assert server.posted[0].groups == [GROUP] and not server.posted[0].header("To")


def test_without_sendmail_the_browser_gets_a_url(ann, server):
    server.add(GROUP, "Question $(touch pwned) &bcc=x@y.z", author=BOB)
    browser = ann.write("browser", '#!/bin/sh\nprintf %s "$1" >"$HOME/url"\n', 0o755)
    ann.configure(f"[settings]\nbrowser = {browser}")
    screen = reader(ann, ANSWER)
    step(screen, "r", "private mail")
    step(screen, "y", "Handed to your mail program")
    url = urlsplit((ann.home / "url").read_text())
    fields = parse_qs(url.query)
    assert (url.scheme, url.path) == ("mailto", "bob@example.net")
    assert fields["subject"] == ["Re: Question $(touch pwned) &bcc=x@y.z"] and "bcc" not in fields
    assert not (ann.home / "pwned").exists()


def test_forwarding(ann, server):
    question(server)
    mail = mail_to_file(ann)
    screen = reader(ann, "s/^To: *$/To: cy@example.com/")
    step(screen, control("W"), "Fwd: Question")
    step(screen, "y", "Mailed.")
    assert {"To: cy@example.com", f"From: {BOB}", "Why?"} <= set(mail.read_text().splitlines())


def test_mail_that_fails_stays_a_draft(ann, server):
    question(server)
    ann.configure("[settings]\nsendmail = false")
    screen = reader(ann, ANSWER)
    step(screen, "r", "private mail")
    step(screen, "y", "false: ")
    step(screen, "qO", "Drafts", "Re: Question")


def test_keeping_and_discarding(ann, server):
    question(server)
    screen = reader(ann, NEW)
    step(screen, "w", CHECKED)
    step(screen, "q", "Kept as a draft")
    step(screen, "q", re.compile(r"Drafts +1"))
    step(screen, "O", re.compile(f"Fresh +{GROUP}"))
    step(screen, "d", "Discard it?")
    step(screen, "y", "Nothing here")
    assert not list((ann.data / "drafts").iterdir()) and not server.posted


def test_a_draft_survives_its_editor(ann, server):
    question(server)
    screen = reader(ann, NEW, then="kill -9 $$")
    step(screen, "w", "My own words.", "signal")


def test_a_draft_survives_tidings(ann, server):
    question(server)
    screen = reader(ann, NEW, then="echo saved; exec cat")
    step(screen, "w", "saved")
    screen.signal(signal.SIGKILL)
    screen = reader(ann, "")
    step(screen, "O", "Fresh")
    step(screen, ENTER, "My own words.")
    step(screen, "y", "Posted")


def test_only_what_was_shown_is_posted(ann, server):
    question(server)
    screen = reader(ann, NEW)
    screen.wait_for("complete to")
    step(screen, "w", CHECKED)
    [file] = (ann.data / "drafts").iterdir()
    file.write_text(draft(GROUP, "Changed"))
    step(screen, "y", re.compile('confirms it|Posted "'))  # A reload may have shown the change already.
    if "confirms it" in screen.text:
        assert not server.posted
        step(screen, "y", 'Posted "')
    assert [article.header("Subject") for article in server.posted] == [b"Changed"]


def test_a_refusal_offers_to_edit(ann, server):
    question(server)
    server.on("POSTED", "441 No fresh things", times=1)
    screen = reader(ann, NEW)
    step(screen, "w", CHECKED)
    step(screen, "y", "441 No fresh things", "Edit it")
    edit_with(ann, "s/Fresh/Stale/")
    step(screen, "e", "Subject: Stale", "441 No fresh things")
    step(screen, "y", 'Posted "Stale"')
    assert ann.json("outbox") == [] and server.posted[0].id != server.posted[1].id


def test_a_refusal_takes_no_keys_from_one_who_has_moved_on(ann, server):
    question(server)
    moved_on = threading.Event()
    server.on("POSTED", lambda _: moved_on.wait() and "441 No fresh things")
    screen = reader(ann, NEW)
    step(screen, "w", CHECKED)
    step(screen, "y", "Posting through")
    step(screen, "é", "does nothing here")
    moved_on.set()
    screen.wait_for("kept in the outbox to edit")
    screen.press("qq")
    assert screen.wait_exit() == 0 and b"Edit it" not in screen.raw.partition(b"does nothing")[2]
    assert [post["state"] for post in ann.json("outbox")] == ["refused"]


def test_written_offline_it_waits_in_the_outbox(ann, server):
    question(server)
    ann("sync")
    server.stop()
    screen = reader(ann, NEW)
    step(screen, "w", CHECKED)
    step(screen, "y", "Question")
    step(screen, "q", re.compile(r"Outbox +1"))
    step(screen, "S", re.compile("queued +Fresh"))
    step(screen, "q", "Groups")
    step(screen, UP * 2 + ENTER, re.compile("queued +Fresh"))
    server.start()
    step(screen, "G", "Nothing here")
    assert len(server.posted) == 1


def test_quitting_says_what_has_not_gone_out(ann, server):
    question(server)
    stall = server.stall("POSTED")
    screen = reader(ann, NEW)
    step(screen, "w", CHECKED)
    step(screen, "y", "Posting through test")
    stall.wait()
    step(screen, "Q", "1 article waits in the outbox")
    assert screen.wait_exit() == 0
    ann("sync")
    assert len(server.posted) == 1 and ann.json("outbox") == []


def test_a_known_editor_starts_where_there_is_something_to_write(ann, server):
    question(server)
    editor = ann.write("bin/vim", '#!/bin/sh\necho "line: $(sed -n "${1#+}p" "$2")"; exec cat\n', 0o755)
    ann.configure(f"[settings]\neditor = {editor}")
    screen = reader(ann, "")
    step(screen, "w", "line: Subject:")
    step(screen, control("D"), "Subject is missing")
    step(screen, "qf", re.compile("line: .* wrote:"))


def test_an_answer_goes_to_the_server_that_had_the_question(ann, server, make_server):
    ann.follow(other := make_server(), GROUP, name="other")
    question(other)
    screen = reader(ann, ANSWER)
    step(screen, "f", "through other")
    step(screen, "s", "Post it through")
    step(screen, "1", "through test")
    step(screen, "y", "Posted")
    assert (len(server.posted), len(other.posted)) == (1, 0)


def test_superseding_and_cancelling_on_inn(tidings, inn):
    tidings.follow(inn, group := inn.new_group())
    tidings.configure(IDENTITY)
    first = post(tidings, draft(group, "Question", "Frist"))
    screen = reader(tidings, "s/Frist/First/", group)
    step(screen, control("X"), f"Supersedes: {first}", CHECKED)
    step(screen, "y", "Posted")
    wait_until(lambda: not served(inn, first), "the supersede")
    wait_until(lambda: len(tidings.ids("is:mine")) == 2, "the listing")
    [second] = tidings.ids("is:mine") - {first}
    assert served(inn, second).body == b"First\n"
    step(screen, f":sent{ENTER}X", "Control: cancel", CHECKED)
    step(screen, "y", "The cancel was sent.")
    wait_until(lambda: not served(inn, second), "the cancel")


def test_a_second_cancel_is_warned_of(ann, server):
    post(ann, draft(GROUP, "Question"))
    screen = reader(ann, "")
    step(screen, "X", "Control: cancel", CHECKED)
    step(screen, "y", "The cancel was sent.")
    step(screen, "X", "you have cancelled or superseded")
    assert CHECKED not in screen.text
    step(screen, f"q:sent{ENTER}>{ENTER}", "You have cancelled or superseded it.")


def test_a_post_outside_the_subscriptions_shows_and_offers_to_subscribe(ann, server):
    server.add("alt.there", "Question")
    screen = reader(ann, NEW, "alt.there")
    step(screen, "w", CHECKED, "alt.there is not subscribed, so you would miss the answers. + subscribes.")
    step(screen, "y", re.compile("Fresh +Ann Lee"))
    edit_with(ann, NEW.replace("Fresh", "Another").replace("own", "other"))
    step(screen, "w", CHECKED, "is not subscribed")
    step(screen, f"+{ENTER}", "Subscribed to alt.there.")
    assert "is not subscribed" not in screen.text


@pytest.mark.parametrize("key", ["X", control("X")])
def test_anothers_article_cannot_be_withdrawn(ann, server, key):
    question(server)
    step(reader(ann, ""), key, "only your own")
