"""Times every command and the reader at several sizes of store, and then some extreme inputs."""

import argparse
import contextlib
import json
import re
import shutil
import sys
import time
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

from bench import feed, keys
from bench.chart import duration
from bench.home import Home
from bench.keys import Figure, Reader
from lab.certificates import Authority
from lab.daemon import scratch_folder

RULES = 1000
SUBSCRIPTIONS = 5000


def command(home: Home, *args: str | Path, label: str = "", runs: int = 1) -> Figure:
    cost = sorted(home.run(*args) for _ in range(runs))[runs // 2]
    return label or f"`{' '.join(map(str, args))}`", f"{duration(cost.wall)}, {cost.mebibytes:.0f} MiB"


def disk_per_article(home: Home, count: int) -> str:
    sample = range(count // 2, count // 2 + 1000)
    headers = sum(len("".join(feed.fields(feed.BIG, number))) for number in sample) / len(sample)
    return f"{sum(file.stat().st_size for file in home.store.iterdir()) / count:.0f} B ({headers:.0f} B)"


def write_rules(home: Home) -> None:
    """Authors, subjects, threads and regexes; a few of each kind match."""
    kinds = [lambda n: f'from:"{feed.AUTHORS[n % 40].partition("<")[2][:-1]}{"x" * (n > 40)}"',
             lambda n: f'subject:"{feed.PHRASES[n]}"',
             lambda n: f"thread:{feed.message_id(feed.BIG, n)}",
             lambda n: f"subject:/{feed.PHRASES[n].split()[0]} .*x{n}/"]
    home.rules.parent.mkdir(parents=True, exist_ok=True)
    home.rules.write_text("".join(f"{n % 7 - 2} {kinds[n % len(kinds)](n)}\n" for n in range(RULES)))


def time_store(home: Home, url: str, size: int) -> Iterator[Figure]:
    feed.big_size.value = size
    home.run("server", "add", "lab", url)
    home.run("subscribe", f"{feed.BIG},{feed.small_group(0)}", "--since", "all")
    yield command(home, "sync", label="`sync`, the first")
    if size:
        yield "Disk for each article (its overview's text)", disk_per_article(home, size)
        newest = time.gmtime(feed.EPOCH + feed.SECONDS_APART * (size - min(size // 10, 100_000)))
        yield command(home, "fetch", time.strftime("date:%Y-%m-%d..", newest), label="`fetch` a tenth, up to 100,000")
        yield from time_one_article(home, feed.message_id(feed.BIG, size))
    yield command(home, "sync", label="`sync`, nothing new", runs=5)
    yield command(home, "export", "newsrc", runs=5)
    yield from time_queries(home, max(feed.PHRASES[1].split(), key=len))
    yield from keys.time_reader(home)
    yield from time_changes(home)


def time_archives(home: Home, files: list[Path]) -> Iterator[Figure]:
    for file in files:
        home.run("import", "mbox", file)
    articles = [json.loads(line) for line in home.output("list", "*", "--format", "json").splitlines()]
    [(group, _)] = Counter(group for article in articles for group in article["groups"]).most_common(1)
    words = [max(re.findall(r"\w+", article["subject"]), key=len, default="the") for article in articles[::-50]]
    yield from time_one_article(home, articles[-1]["id"])
    yield from time_queries(home, words[0])
    home.run("unread", "*")
    yield from keys.time_archive_reader(home, group, words)
    yield from time_changes(home)


def time_one_article(home: Home, message_id: str) -> Iterator[Figure]:
    for verb in ("list", "show", "star", "read"):
        yield command(home, verb, message_id, label=f"`{verb}` one article", runs=5)


def time_queries(home: Home, rare_word: str) -> Iterator[Figure]:
    for args in (["status"], ["server", "list"], ["outbox"], ["list", "is:starred"]):
        yield command(home, *args, runs=5)
    yield command(home, "list", rare_word, label="`list` a rare word", runs=5)
    for form in ("ids", "text", "json"):
        yield command(home, "list", "*", "--format", form)
    yield command(home, "export", "mbox", "is:fetched")
    yield command(home, "check")


def time_changes(home: Home) -> Iterator[Figure]:
    for verb in ("unread", "read", "mark", "unmark"):
        yield command(home, verb, "*")
    yield command(home, "export", "state")
    write_rules(home)
    yield command(home, "list", "score:>100", label=f"Scoring all by {RULES:,} new rules")
    home.rules.unlink()
    home.run("list", "score:>100")
    with (home.rules.parent / "config").open("a") as config:
        config.write("[expire *]\nbody-age = 1s\nlisting-age = 1s\n")
    yield command(home, "expire", label="`expire` everything")


def time_many_groups(home: Home) -> Iterator[Figure]:
    yield command(home, "groups", label=f"`groups`, {feed.SMALL_GROUPS:,} of them")
    newsrc = home.path / "newsrc"
    newsrc.write_text("".join(f"{feed.small_group(index * 40 + index % 40)}: \n" for index in range(SUBSCRIPTIONS)))
    home.run("import", "newsrc", newsrc)
    yield command(home, "sync", label=f"`sync`, the first of {SUBSCRIPTIONS:,} subscriptions")
    yield command(home, "sync", label="The same, nothing new", runs=3)
    yield command(home, "status", label="Their `status`", runs=3)
    with contextlib.closing(Reader(home)) as reader:
        yield "Launch to their list", duration(reader.wait(lambda screen: feed.small_group(41) in screen))
        series = ["j", "\x06", "\r", "d", "q", "c", "Z"]
        yield "Keys there", keys.worst_hundredth([reader.press(key) for key in series * keys.ROUNDS])
        reader.send("a")
        yield "The browser of all groups", duration(reader.wait(lambda screen: feed.BIG in screen))
        typed = "small.h7.g19"
        times = []
        for length in range(1, len(typed) + 1):
            reader.send(typed[length - 1])
            times.append(reader.wait(lambda screen: typed[:length] in screen.splitlines()[-1]))
        yield "Typing in its filter, worst key", duration(max(times))
        yield "Memory there", reader.memory()


def time_deep_thread(home: Home) -> Iterator[Figure]:
    home.run("subscribe", feed.DEEP, "--since", "all")
    yield command(home, "sync", label="`sync` a thread 100,000 deep")
    yield command(home, "list", "*", "--format", "json", label="`list` it as JSON")
    with contextlib.closing(Reader(home, feed.DEEP)) as reader:
        yield "Launch to its group", duration(reader.wait(lambda screen: feed.DEEP in screen))
        yield "Until its rows show", duration(reader.wait(keys.has_rows))
        time.sleep(1)  # The launch's poll has the thread laid out once more.
        yield "Sorting its group", duration(reader.press("os"))
        series = ["j", "\x06", ">", "k", "^", "<", "n", "q", "d", "m"]
        yield "Keys in it", keys.worst_hundredth([reader.press(key) for key in series * keys.ROUNDS])
        series = ["+", "Z", "_", "*", "Z", "_"]
        yield "Marking all of it, worst key", duration(max(reader.press(key) for key in series))
        yield "Memory in it", reader.memory()
    with contextlib.closing(Reader(home, feed.message_id(feed.DEEP, 50_000))) as reader:
        yield "Launch to an article in it", duration(reader.wait(lambda screen: feed.DEEP in screen))
        yield "Until that opens", duration(reader.wait(lambda screen: "From:" in screen))


def time_huge_article(home: Home) -> Iterator[Figure]:
    home.run("subscribe", feed.HUGE)
    home.run("sync")
    yield command(home, "fetch", "*", label="`fetch` and index an article of 50 MiB")
    yield command(home, "export", "mbox", "--output", home.path / "huge", label="`export` it")
    yield command(home, "show", feed.message_id(feed.HUGE, 1), "--raw", label="`show --raw` it")
    yield command(home, "show", feed.message_id(feed.HUGE, 1), label="`show` it")
    with contextlib.closing(Reader(home, feed.HUGE)) as reader:
        reader.wait(lambda screen: " 202" in screen)
        reader.send("s\r")
        yield "Saving it in the reader", f"{duration(reader.wait(lambda screen: 'Saved' in screen))}, {reader.memory()}"
        yield "The key that opens it", duration(reader.press("\r"))
        yield "Until its text shows", duration(reader.wait(lambda screen: "%" in screen))
        yield "Page through it", keys.worst_hundredth([reader.press(key) for key in [" ", ">", "b", "<"] * keys.ROUNDS])
        reader.press(">", lambda screen: "100%" in screen)
        yield "A new layout at its end, worst key", duration(max(reader.press(key) for key in 'TkkTjj<"'))
        reader.press(keys.CANCEL)
        yield "Keys while searching it", keys.worst_hundredth([reader.press(key) for key in ["/qqq\r", *"tt" * 5]])
        yield "Memory with it", reader.memory()
        reader.press(keys.CANCEL)
        yield "The key that answers it", duration(reader.press("f"))
        yield "Until the draft can begin", duration(reader.wait(lambda screen: "Your name" in screen))


def time_extremes(home: Home, url: str, *options: str | Path) -> Iterator[Figure]:
    for task in (time_many_groups, time_deep_thread, time_huge_article):
        home.run("server", "add", "lab", url, *options)
        yield from task(home)
        shutil.rmtree(home.store)
        shutil.rmtree(home.rules.parent)


def print_table(columns: dict[str, Iterator[Figure]]) -> None:
    cells: dict[str, dict[str, str]] = {}
    for heading, figures in columns.items():
        for task, figure in figures:
            print(f"{heading}: {task}: {figure}", file=sys.stderr, flush=True)
            cells.setdefault(task, {})[heading] = figure
    headings = [*reversed(columns)]
    print(f"| Task | {' | '.join(headings)} |\n|---|{'--:|' * len(headings)}")
    for task, row in cells.items():
        print(f"| {task} | {' | '.join(row.get(heading, '') for heading in headings)} |")
    print(flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(prog="scripts/bench wide", description=__doc__)
    parser.add_argument("--tidings", required=True)
    parser.add_argument("--size", type=int, action="append", help="may be repeated (default: 0, 100000, 1000000)")
    parser.add_argument("--mbox", type=Path, action="append", help="adds a column for real articles; may be repeated")
    parser.add_argument("--only", choices=["sizes", "extremes"])
    args = parser.parse_args()
    with contextlib.ExitStack() as stack:
        def new_home() -> Home:
            return Home(args.tidings, stack.enter_context(scratch_folder()))

        url = stack.enter_context(feed.serve())
        if args.only != "extremes":
            sizes = sorted(args.size or [0, 100_000, 1_000_000], reverse=True)
            columns = {f"{size:,}": time_store(new_home(), url, size) for size in sizes}
            print_table(columns | ({"Real": time_archives(new_home(), args.mbox)} if args.mbox else {}))
        if args.only != "sizes":
            certificate = Authority(new_home().path).issue()
            secure = stack.enter_context(feed.serve(certificate))
            print_table({"TLS": time_extremes(new_home(), secure, "--ca-file", certificate.ca_file),
                         "Plain": time_extremes(new_home(), url)})


if __name__ == "__main__":
    main()
