"""Check that each folder uses only what it may: python3 -m lint.layers [PROJECT]."""

import re
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

CORE = {"base", "nntp", "article", "store", "config", "sync", "exchange", "charts"}
# The modules whose public headers each module may include. Nobody includes another's private ones.
MAY_USE = {
    "base": set(),
    "nntp": {"base"},
    "article": {"base"},
    "store": {"base", "article"},
    "config": {"base", "nntp", "article", "store"},
    "sync": {"base", "nntp", "article", "store", "config"},
    "exchange": {"base", "nntp", "article", "store", "config"},
    "charts": {"base", "store"},
    "ui": CORE,
    "cli": CORE | {"ui"},
}


class Privilege(NamedTuple):
    name: str
    holders: set[str]
    headers: str | None = None  # This and the rest are regular expressions.
    code: str | None = None
    strings: str | None = None


def calls(*names: str) -> str:
    return rf"(?<![\w.>])(?:{'|'.join(names)})(?=\s*\()"


PRIVILEGES = [
    Privilege("curses", {"ui"}, r"(ncursesw?/.*|n?curses\.h|term\.h)",
              r"\bstdscr\b|" + calls("initscr", "newterm", "endwin", "doupdate", "(mv)?w?(getch|addstr)")),
    Privilege("printing", {"cli"},
              code=r"\bstderr\b|\bSTDERR_FILENO\b|" + calls("v?printf", "perror", "g_print(f|err)?", "g_message")),
    Privilege("standard output", {"cli", "ui"}, code=r"\bstdout\b|\bSTDOUT_FILENO\b|" + calls("puts", "putchar")),
    Privilege("SQL", {"store"}, r"sqlite3.*", r"\bsqlite3_\w+",
              r"\b(SELECT .*\bFROM|INSERT (OR \w+ )?INTO|UPDATE \w+ SET|DELETE FROM|CREATE (TABLE|INDEX)|PRAGMA)\b"),
    Privilege("the network", {"nntp"}, r"(sys/socket|netdb|netinet/.*|gio/gnetworking)\.h",
              calls("socket", "connect", "getaddrinfo", r"g_socket_\w+", r"g_resolver_\w+")),
    Privilege("TLS", {"nntp"}, r"openssl/(ssl|x509.*)\.h", calls(r"SSL_\w+", r"X509_\w+")),
    Privilege("the protocol", {"nntp", "sync"},
              code=calls(r"nntp_(connect|queue|flush|read_\w+|post)")),
    Privilege("GMime", {"article"}, r"gmime/.*", r"\bg_mime_\w+|\bGMime\w+"),
    Privilege("libxml2", {"article"}, r"libxml/.*"),
    Privilege("what only Linux or glibc has", set(),
              r"(linux/.*|sys/(epoll|eventfd|inotify|prctl|sendfile|signalfd|syscall|timerfd)|"
              r"alloca|byteswap|endian|error|execinfo|malloc|pty)\.h",
              r"\b(O_TMPFILE|O_PATH|F_OFD_\w+|TCP_QUICKACK|TCP_CORK|MSG_MORE|POLLRDHUP|program_invocation\w+)\b|"
              + calls("pipe2", "accept4", "dup3", "ppoll", "fallocate", "fdatasync", "posix_fadvise", "syncfs",
                      "renameat2", "memfd_create", "memrchr", "mempcpy", "rawmemchr", "strchrnul", "strverscmp",
                      "qsort_r", "execvpe", "secure_getenv", "explicit_bzero", "fopencookie", "sigtimedwait"),
              r"/proc/"),
]
# These headers are allowed on the line after their guard.
GUARDS = {"malloc.h": "__GLIBC__", "sys/syscall.h": "__linux__"}
# Comments, strings and characters are found in one pass, since each can hold the others' quotes.
NOT_CODE = re.compile(r"""/\*.*?\*/|//[^\n]*|(?P<strings>(?:"(?:\\.|[^"\\\n])*"\s*)+)|'(?:\\.|[^'\\\n])+'""", re.S)
INCLUDE = re.compile(r'^[ \t]*#[ \t]*include[ \t]*(["<])(.+?)[">]', re.M)

Fault = tuple[int, str]  # An offset into the file, and what is wrong there.


def folders(project: Path) -> dict[str, Path]:
    return {path.name: path for path in sorted([*project.glob("src/*/"), project / "ui"]) if path.is_dir()}


def header_owners(project: Path) -> dict[str, str]:
    """A public header belongs to the module whose makefile lists it."""
    return {header: module for module, folder in folders(project).items() for makefile in folder.glob("*.inc")
            for header in re.findall(r"include/(tidings/\S+\.h)", makefile.read_text("utf-8"))}


def include_faults(text: str, module: str, is_public: bool, owners: dict[str, str]) -> Iterator[Fault]:
    for found in INCLUDE.finditer(text):
        quote, header = found.groups()
        if header in owners:
            if owners[header] not in MAY_USE[module] | {module}:
                yield found.start(), f"{module} may not use {owners[header]} ({header})"
        elif quote == '"' or header.partition("/")[0] in MAY_USE:
            is_own = ".." not in header and header.rpartition("/")[0] in ("", module)
            if is_public or not is_own:
                yield found.start(), f"{header} is not a public header"


def privilege_faults(text: str, module: str, is_public: bool) -> Iterator[Fault]:
    code = NOT_CODE.sub(lambda found: " " * len(found[0]), text)
    strings = [(found.start(), re.sub(r'"\s+"', "", found[0])) for found in NOT_CODE.finditer(text) if found["strings"]]
    includes = [(found.start(), found[2]) for found in INCLUDE.finditer(text)
                if found[2] not in GUARDS or not text.endswith(f"#ifdef {GUARDS[found[2]]}\n", 0, found.start())]
    for rule in PRIVILEGES:
        uses, is_held = [], module in rule.holders
        # A public header would pass the library on to all who include it.
        if rule.headers and (is_public or not is_held):
            uses += [(at, header) for at, header in includes if re.fullmatch(rule.headers, header)]
        if rule.code and not is_held:
            uses += [(found.start(), found[0]) for found in re.finditer(rule.code, code)
                     if f"#ifdef {found[0]}" not in text]
        if rule.strings and not is_held:
            uses += [(at, found[0]) for at, string in strings if (found := re.search(rule.strings, string))]
        verdict = f"belongs in {' and '.join(sorted(rule.holders))}" if rule.holders else "is not portable"
        yield from ((at, f"{rule.name} {verdict} ({use})") for at, use in uses)


def violations(project: Path) -> Iterator[str]:
    owners = header_owners(project)
    modules = {path: owners.get(f"tidings/{path.name}") for path in project.glob("include/tidings/*.h")}
    modules |= {path: module for module, folder in folders(project).items() for path in folder.rglob("*.[ch]")}
    for path, module in sorted(modules.items()):
        name, text = path.relative_to(project), path.read_text("utf-8")
        if module not in MAY_USE:
            yield f"{name}:1: belongs to no module; list it in a Makefile.inc, and its module in MAY_USE"
            continue
        is_public = name.parts[0] == "include"
        faults = [*include_faults(text, module, is_public, owners), *privilege_faults(text, module, is_public)]
        for offset, message in sorted(faults):
            line = text.count("\n", 0, offset) + 1
            yield f"{name}:{line}: {message}"


def main() -> int:
    found = list(violations(Path(sys.argv[1] if sys.argv[1:] else ".")))
    for line in found:
        print(line)
    return 1 if found else 0


if __name__ == "__main__":
    sys.exit(main())
