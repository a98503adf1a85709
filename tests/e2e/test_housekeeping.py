"""Keeping two machines in step, backups, and expiry."""

import time

import pytest

from harness.files import SAVED_AS, load
from harness.program import ids
from lab.articles import make_article

LONG_AGO = time.time() - 400 * 86400
STATE = """\
tidings state 1
read 2020-01-01T00:00:00.001Z <a@example.org>
unread 2020-01-01T00:00:00.002Z <b@example.org>
starred 2020-01-01T00:00:00.999Z <b@example.org>
mine 2020-01-01T00:00:00.000Z <odd id>
"""


def send(source, target, *options, **expected):
    return target("import", "state", "-", *options, input=source("export", "state").raw, **expected)


def test_two_machines_stay_in_step(make_tidings, server):
    first, second, third = server.add_many("example.talk", 3)
    desk, laptop = make_tidings(), make_tidings()
    desk.follow(server, "example.*")
    laptop.add_server(server, name="named-otherwise")
    desk("sync")
    desk("read", f"{first.id} or {second.id}")
    desk("star", third.id)
    assert "Marks that change: 3" in send(desk, laptop, "--dry-run").lines
    assert laptop("export", "state").lines == ["tidings state 1"]
    send(desk, laptop)
    laptop("sync")
    assert (laptop.ids("is:read"), laptop.ids("is:starred")) == (ids([first, second]), {third.id})

    laptop("unread", first.id)
    laptop("unsubscribe", "example.*")
    desk("unstar", third.id)
    send(desk, laptop)
    send(laptop, desk)
    for machine in (desk, laptop):
        assert (machine.ids("is:read"), machine.ids("is:starred")) == ({second.id}, set())
        assert machine.json("status", status=None) == []
    assert desk("export", "state").stdout == laptop("export", "state").stdout


def test_a_backup_holds_an_imported_newsrc_and_waits_for_its_server(make_tidings, server):
    articles = server.add_many("example.talk", 3)
    old, new = make_tidings(), make_tidings()
    old.add_server(server)
    old("import", "newsrc", "-", input="example.talk: 1-2\n")
    assert "add it, and import again" in send(old, new, status=1).stderr
    new.add_server(server)
    send(old, new)
    new("sync")
    assert new.ids("is:unread") == {articles[2].id}


@pytest.mark.parametrize("form", SAVED_AS)
def test_a_state_file_comes_back_as_it_went_in(tidings, form):
    tidings("import", "state", tidings.write("state", SAVED_AS[form](STATE)))
    assert tidings("export", "state").stdout == STATE


@pytest.mark.parametrize("text, line", [(STATE + "read 2020-01-01T00:00:00Z <cut", 6), (STATE + "read now <a@b>", 6),
                                        (STATE + "seen", 6), ("alt.a: 1-5\n", 1), ("tidings state 2\n", 1)])
def test_a_wrong_state_file_changes_nothing(tidings, text, line):
    assert f"state:{line}: " in tidings("import", "state", tidings.write("state", text), status=1).stderr
    assert tidings("export", "state").lines == ["tidings state 1"]


def test_by_default_nothing_expires(tidings, server):
    article = server.add("example.talk", date=LONG_AGO)
    tidings.follow(server, "example.*")
    tidings("sync", "--fetch")
    assert "Nothing expires" in tidings("expire").stdout
    assert tidings.states() == {article.id: "fetched"}


def test_expiry_follows_each_groups_policy_and_lasts(tidings, server):
    gone, bare, kept = (server.add(f"example.{name}", date=LONG_AGO) for name in ("gone", "bare", "kept"))
    crosspost = server.add("example.gone,example.bare", date=LONG_AGO)
    young, imported = server.add("example.gone"), server.add("example.gone", date=LONG_AGO)
    tidings.follow(server, "example.*")
    tidings("sync", "--fetch")
    load(tidings, [imported, archived := make_article("example.gone", date=LONG_AGO)])
    tidings.configure("[expire example.gone]\nlisting-age = 1y\n[expire example.bare]\nbody-age = 30d\n"
                      "[settings]\nfetch = *")
    assert "Listings to drop: 1 (1 unread)" in tidings("expire", "--dry-run").lines
    assert set(tidings.states().values()) == {"fetched"}

    tidings("expire")
    expected = dict.fromkeys(ids([kept, young, imported, archived]), "fetched")
    expected |= dict.fromkeys(ids([bare, crosspost]), "listed")
    assert tidings.states() == expected
    tidings("subscribe", "example.gone", "--since", "all")
    tidings("sync")
    assert tidings.states() == expected and gone.id not in expected
    assert "example.gone: 1" in tidings("export", "newsrc").lines
    tidings("check")


def test_a_link_brings_back_an_expired_article(tidings, server):
    old = server.add("example.talk", body="Old words.", date=LONG_AGO)
    tidings.follow(server, "example.*")
    tidings("sync")
    tidings.configure("[expire]\nlisting-age = 1y")
    tidings("expire")
    assert tidings.states() == {}
    tidings.terminal(f"{server.url}/{old.id[1:-1]}").wait_for("Old words.")
    assert tidings.states() == {old.id: "fetched"}


def test_expiry_gives_the_space_back(tidings, server):
    def size():
        return sum(path.stat().st_size for path in tidings.data.iterdir())

    server.feed(make_article("example.talk", body="".join(f"word{n}x{line}\n" for line in range(5000)))
                for n in range(60))
    tidings.follow(server, "example.*")
    tidings("sync", "--fetch")
    before = size()
    tidings.configure("[expire]\nbody-size = 100k")
    tidings("expire")
    assert size() < before / 5
    assert tidings.ids("word59x7") == tidings.ids("is:fetched") != set()


def test_status_counts_each_of_a_servers_articles_once(tidings, server, make_server):
    def counts():
        rows = tidings.json("status")
        return {(row["server"], row["pattern"]): (row["listed"], row["fetched"]) for row in rows}

    other = make_server()
    wide = server.add(["example.a", "example.b", "example.c", "else.where"], date=LONG_AGO)
    pair = server.add(["example.a", "else.where"])
    server.add("example.b")
    other.feed([wide])
    other.add("example.a")
    tidings.follow(server, "example.*")
    tidings("subscribe", "example.a")
    tidings("sync")
    tidings("fetch", wide.id)
    tidings.follow(other, "example.*", name="other")
    tidings("sync")
    tidings("fetch", pair.id)
    assert counts() == {("test", "example.*"): (3, 2), ("test", "example.a"): (2, 2), ("other", "example.*"): (2, 1)}
    tidings.configure("[expire]\nlisting-age = 1y")
    tidings("expire")
    assert counts() == {("test", "example.*"): (2, 1), ("test", "example.a"): (1, 1), ("other", "example.*"): (1, 0)}
    tidings("check")
