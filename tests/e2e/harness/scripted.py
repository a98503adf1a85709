"""An in-process news server that can be told to misbehave."""

import contextlib
import math
import ssl
import threading
import time
import zlib
from dataclasses import dataclass

from harness.commands import Commands
from harness.listener import Listener
from harness.spool import Spool
from lab.articles import Article, as_bytes
from lab.daemon import PATIENCE, wait_until


class HangUp(Exception):
    """Raise it in a hook to close the connection after what has been sent."""


def wire(reply):
    """Text is a status line that still needs its CRLF; bytes go as they are."""
    return as_bytes(reply + "\r\n") if isinstance(reply, str) else reply


class Request:
    """A command, as a hook and the log see it."""

    def __init__(self, session, line):
        self.session, self.line = session, line
        verb, *self.args = line.split() or [""]
        self.verb = verb.upper()
        self.connection, self.group = session.number, session.group
        self.tls, self.compressed = session.tls, session.compressed

    def __repr__(self):
        return f"[{self.connection}] {self.line}"

    def matches(self, command):
        """A command is "*", or a line's first words, with alternatives: "OVER|XOVER", "GROUP a.b"."""
        line = " ".join([self.verb, *self.args, ""])
        return command == "*" or any(line.startswith(f"{words} ") for words in command.split("|"))

    def answer(self):
        """Carry the command out, and return the ordinary reply as bytes without sending it."""
        return wire(self.session.answer(self.verb, self.args))

    def send(self, reply):
        self.session.send(wire(reply))


class Session(Commands):
    def __init__(self, server, connection, number):
        super().__init__(server)
        self.socket, self.number = connection, number
        self.received = bytearray()
        self.budget, server.budget = server.budget, math.inf
        self.deflater = zlib.compressobj(server.deflate_level, wbits=-15)
        self.inflater = zlib.decompressobj(wbits=-15)

    def send(self, data):
        if self.compressed:
            data = self.deflater.compress(data) + self.deflater.flush(zlib.Z_SYNC_FLUSH)
        allowed = min(len(data), self.budget)
        self.budget -= allowed
        self.server.bytes_sent += allowed
        if allowed:
            self.socket.sendall(data[:allowed])
        if allowed < len(data):
            raise HangUp

    def receive(self):
        if not (data := self.socket.recv(65536)):
            raise HangUp
        self.received += self.inflater.decompress(data) if self.compressed else data

    def read_line(self):
        while (end := self.received.find(b"\r\n")) < 0:
            self.receive()
        line = bytes(self.received[:end])
        del self.received[: end + 2]
        return line

    def start_tls(self):
        self.socket = self.server.tls_context().wrap_socket(self.socket, server_side=True)
        self.tls, self.group = True, None

    def run(self):
        try:
            if self.server.tls == "implicit":
                self.start_tls()
            self.respond(Request(self, "GREETING"))
            while True:
                request = Request(self, self.read_line().decode(errors="surrogateescape"))
                self.server.log.append(request)
                self.respond(request)
        finally:
            self.socket.close()

    def respond(self, request):
        hook = self.server.take_hook(request)
        reply = hook(request) if callable(hook) else hook
        reply = request.answer() if reply is None else wire(reply)
        self.send(reply)
        step = request.verb, reply[:3]
        if step == ("STARTTLS", b"382"):
            self.start_tls()
        elif step == ("COMPRESS", b"206"):
            self.compressed = True
        elif step == ("POST", b"340"):
            lines = (line.removeprefix(b".") + b"\n" for line in iter(self.read_line, b"."))
            self.server.posted.append(Article.parse(b"".join(lines)))
            self.respond(Request(self, "POSTED"))
        elif request.verb == "QUIT":
            raise HangUp


class Stall:
    """A hook that sends the first bytes of the ordinary reply, and the rest once released."""

    def __init__(self, after):
        self.after, self.reached, self.released = after, threading.Event(), threading.Event()

    def __call__(self, request):
        reply = request.answer()
        request.send(reply[: self.after])
        self.reached.set()
        self.released.wait()
        return reply[self.after :]

    def wait(self):
        assert self.reached.wait(PATIENCE), "the command that was to stall never came"

    def release(self):
        self.released.set()


@dataclass
class Hook:
    command: str
    action: object
    times: float
    skip: int


class ScriptedServer(Spool, Listener):
    """`tls` is None, "starttls" or "implicit"; `login` is (user, password). Both can change while it runs."""

    def __init__(self, certificate, *, tls=None, login=None, compress=False, newnews=True, host="127.0.0.1"):
        Spool.__init__(self)
        self.certificate, self.tls, self.login, self.compress = certificate, tls, login, compress
        self.ca_file = certificate.ca_file if tls else None
        self.deflate_level = zlib.Z_DEFAULT_COMPRESSION
        self.hooks, self.stalls, self.disabled = [], [], {}
        self.log = []  # Every Request, in order.
        self.posted = []  # Every Article sent with POST, accepted or not.
        self.bytes_sent, self.budget = 0, math.inf
        if not newnews:
            self.disable("NEWNEWS")
        Listener.__init__(self, host)
        self.url = f"{'nntps' if tls == 'implicit' else 'nntp'}://{self.address}"

    def serve(self, connection, number):
        with contextlib.suppress(HangUp):
            Session(self, connection, number).run()

    def close(self):
        for stall in self.stalls:
            stall.release()
        super().close()

    def tls_context(self):
        context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
        context.load_cert_chain(self.certificate.file, self.certificate.key)
        return context

    def commands(self, command="*"):
        """The lines received that match the command."""
        return [request.line for request in list(self.log) if request.matches(command)]

    def wait_for(self, command, count=1):
        wait_until(lambda: len(self.commands(command)) >= count, f"{count} x {command}")

    def disable(self, *verbs, reply="500 Unknown command"):
        """Refuse the verbs, and leave them out of CAPABILITIES."""
        self.disabled |= dict.fromkeys(verbs, reply)

    def on(self, command, action, times=math.inf, skip=0):
        """Answer with a reply, or with what action(request) returns (None: the ordinary reply). The newest hook wins.

        Two more commands exist for hooks: GREETING, and POSTED for the reply to a posted article's text.
        """
        with self.lock:
            self.hooks.insert(0, Hook(command, action, times, skip))

    def take_hook(self, request):
        with self.lock:
            for hook in self.hooks:
                if hook.times and request.matches(hook.command):
                    if not hook.skip:
                        hook.times -= 1
                        return hook.action
                    hook.skip -= 1
        return None

    def behave(self):
        """Forget all hooks and cuts, and release all stalls."""
        with self.lock:
            self.hooks, self.budget = [], math.inf
        for stall in self.stalls:
            stall.release()

    def stall(self, command, after=0, times=1, skip=0):
        self.stalls.append(stall := Stall(after))
        self.on(command, stall, times, skip)
        return stall

    def cut(self, command, after=0, times=1, skip=0):
        """Carry the command out, send `after` bytes of the reply (negative: all but so many), and hang up."""
        def action(request):
            request.send(request.answer()[:after])
            raise HangUp

        self.on(command, action, times, skip)

    def cut_next_connection(self, after):
        """Hang up once the next connection has been sent this many bytes in all; see bytes_sent."""
        self.budget = after

    def delay(self, command, seconds):
        self.on(command, lambda _: time.sleep(seconds))

    def trickle(self, command, size=3, pause=0.001, times=math.inf):
        def action(request):
            reply = request.answer()
            for at in range(0, len(reply), size):
                request.send(reply[at : at + size])
                time.sleep(pause)
            return b""

        self.on(command, action, times)


def hang_up(_):
    """A hook that closes the connection without carrying the command out."""
    raise HangUp
