"""Times the reader through a terminal: from a key to the screen that answers it."""

import contextlib
import itertools
import re
import time
from collections.abc import Callable, Iterator

from bench import feed
from bench.chart import duration
from bench.home import Home, cpu_seconds

PATIENCE = 900
ROUNDS = 25
IDLE_SECONDS = 10
CANCEL = "\x07"
# Each series leaves the thread list as it found it. A menu or prompt is timed with the key that ends it.
SERIES = {
    "move": ["j", "k", "\x06", "}", "{", "^", "b", "\x06", "_", "_"],
    "read": ["n", " ", "]", "[", "h", "h", "R", "R", "%", "%", "T", "T", "z", "z", "U" + CANCEL, "L", "q"],
    "mark and undo": ["m", "Z", "+", "Z", "*", "Z", "t", "\x14", "d", "u", "D", "Z"],
    "change view": ["q", "\r", "?", "q", "S", "q", "l", "l", "H", "H", "O", "q", ":" + CANCEL, "o" + CANCEL],
}
ORDERS = {"date": "d", "score": "c", "subject": "s", "author": "a", "activity": "l"}
YEAR = re.compile(r" (19|20)\d\d")
MARKERS = itertools.cycle(map(chr, range(0x4E00, 0x9000)))

Figure = tuple[str, str]


class Reader:
    def __init__(self, home: Home, *args: str) -> None:
        self.began = time.perf_counter()
        self.terminal = home.reader(*args)
        self.output_times: list[float] = []  # From each press to its answer's output, without the screen's model.

    def wait(self, ready: Callable[[str], object]) -> float:
        """The seconds since the launch or the last keys."""
        self.terminal.wait(ready, time.perf_counter() + PATIENCE)
        return time.perf_counter() - self.began

    def send(self, keys: str) -> None:
        self.began = time.perf_counter()
        self.terminal.send(keys)

    def press(self, keys: str, ready: Callable[[str], object] = bool) -> float:
        """An unbound key follows, which the reader names on the screen: the sign that the first was answered."""
        marker = next(MARKERS)
        self.send(keys + marker)
        self.output_times.append(self.terminal.await_output(marker, self.began + PATIENCE) - self.began)
        seconds = self.wait(ready)
        time.sleep(0.01)
        return seconds

    def shows(self, text: str) -> bool:
        return text in str(self.terminal.screen)

    def memory(self) -> str:
        return f"{self.terminal.peak_kb / 1024:.0f} MiB"

    def close(self) -> None:
        self.terminal.close()


def has_rows(screen: str) -> bool:
    return "Searching" not in screen and sum(bool(YEAR.search(line)) for line in screen.splitlines()) > 1


def is_at_rest(screen: str) -> bool:
    return "complete to" in screen and not any(word in screen for word in ("checking", "listing", "fetching "))


def worst_hundredth(times: list[float]) -> str:
    return duration(sorted(times)[len(times) * 99 // 100])


def searches(reader: Reader, rare_words: list[str]) -> Iterator[float]:
    """From the last letter of rare words and of the commonest ones."""
    for word in [*rare_words[:38], "the", "that"]:
        reader.send("/" + word[:-1])
        reader.wait(lambda screen: f"groups: {word[:-1]}" in screen)
        yield reader.press(word[-1] + "\r", lambda screen: "Searching" not in screen)
        reader.press("q")


def at_rest(reader: Reader, rare_words: list[str]) -> Iterator[Figure]:
    for name, keys in SERIES.items():
        yield f"Keys: {name}", worst_hundredth([reader.press(key) for key in keys * ROUNDS])
    yield "A search's first screen, worst of 40", duration(max(searches(reader, rare_words)))
    for order, key in ORDERS.items():
        yield f"Sorted by {order}", duration(reader.press("o" + key, has_rows))
    yield "Unthreaded", duration(reader.press("ot", has_rows))
    reader.press("ot", has_rows)


def under_load(reader: Reader) -> Iterator[Figure]:
    feed.big_size.value += 200_000
    reader.press("G", lambda screen: "listing" in screen)
    times: list[float] = []
    while reader.shows("listing"):
        times += [reader.press(key) for keys in SERIES.values() for key in keys]
    yield "All those keys, during a sync", worst_hundredth(times)
    yield "The same, until the output is written", worst_hundredth(reader.output_times[-len(times) :])
    for name, keys in {"killing an author": ["Ka"], "catching up": ["c", "\r", "l"]}.items():
        yield f"Keys while {name}", worst_hundredth([reader.press(key) for key in keys + SERIES["move"] * ROUNDS])


def time_start(home: Home, ready: Callable[[str], object], *args: str) -> str:
    def once() -> float:
        with contextlib.closing(Reader(home, *args)) as reader:
            return reader.wait(ready)

    return duration(sorted(once() for _ in range(5))[2])


def time_reader(home: Home) -> Iterator[Figure]:
    """Adds articles to the store, and leaves them all read."""
    yield "Launch to the group list", time_start(home, lambda screen: feed.BIG in screen)
    if not feed.big_size.value:
        return
    yield "Launch to a group's threads", time_start(home, has_rows, feed.BIG)
    with contextlib.closing(Reader(home, feed.BIG)) as reader:
        reader.wait(is_at_rest)
        before = cpu_seconds(reader.terminal.process.pid)
        time.sleep(IDLE_SECONDS)
        yield f"CPU in {IDLE_SECONDS} idle seconds", duration(cpu_seconds(reader.terminal.process.pid) - before)
        yield from at_rest(reader, [max(phrase.split(), key=len) for phrase in feed.PHRASES[:38]])
        yield from under_load(reader)
        yield "The reader's peak memory", reader.memory()


def time_archive_reader(home: Home, group: str, rare_words: list[str]) -> Iterator[Figure]:
    yield "Launch to a group's threads", time_start(home, has_rows, group)
    with contextlib.closing(Reader(home, group)) as reader:
        reader.wait(has_rows)
        yield from at_rest(reader, rare_words)
        yield "The reader's peak memory", reader.memory()
