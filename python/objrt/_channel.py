"""The socket to objrt-trace, and Python's standard streams on it.

Each message is a line of JSON: a list of strings, the first of which says what it is.
crates/trace/src/console/mod.rs has the other end, and lists them.
"""

import contextlib
import io
import json
import os
import socket
import sys
import threading
from collections.abc import Callable, Iterator
from typing import Any


class Channel:
    """Once the tracer has gone, what is sent is dropped."""

    def __init__(self, descriptor: int) -> None:
        self._socket = socket.socket(fileno=descriptor)
        self._socket.set_inheritable(False)
        self._socket.settimeout(None)
        self._file = os.fstat(descriptor)
        self._lock = threading.RLock()

    def _is_open(self) -> bool:
        """The program may have closed the descriptor, and opened another with its number."""
        try:
            return os.path.samestat(self._file, os.fstat(self._socket.fileno()))
        except OSError:
            return False

    def send(self, *words: str) -> None:
        line = json.dumps([word.encode(errors="backslashreplace").decode() for word in words])
        with self._lock, contextlib.suppress(OSError):
            if self._is_open():
                self._socket.sendall(line.encode() + b"\n", socket.MSG_NOSIGNAL)

    def __iter__(self) -> Iterator[list[str]]:
        rest = b""
        with contextlib.suppress(OSError):
            while self._is_open() and (data := self._socket.recv(1 << 16)):
                *lines, rest = (rest + data).split(b"\n")
                yield from map(json.loads, lines)

    def close(self) -> None:
        """The tracer sees the end, whoever else has the socket."""
        with contextlib.suppress(OSError):
            if self._is_open():
                self._socket.shutdown(socket.SHUT_RDWR)
        with self._lock:
            self.forget()

    def forget(self) -> None:
        """Closes the descriptor. In a forked child, a thread that is gone may hold the lock."""
        self._lock = threading.RLock()
        if self._is_open():
            self._socket.close()
        self._socket.detach()


class _Stream(io.TextIOBase):
    encoding = "utf-8"

    def close(self) -> None:
        """`exit()` closes `sys.stdin`, which is still needed afterwards."""


class Output(_Stream):
    """`sys.stdout` or `sys.stderr`."""

    channel: Channel

    def __init__(self, kind: str) -> None:
        self._kind = kind

    def writable(self) -> bool:
        return True

    def write(self, text: Any) -> int:
        if not isinstance(text, str):
            raise TypeError(f"write() argument must be str, not {type(text).__name__}")
        self.channel.send(self._kind, text)
        return len(text)


class Input(_Stream):
    """`sys.stdin`."""

    read_line: Callable[[], str | None]

    def readable(self) -> bool:
        return True

    def readline(self, size: int = -1, /) -> str:  # type: ignore[override]
        return "" if (line := self.read_line()) is None else line + "\n"

    def read(self, size: int | None = -1, /) -> str:
        return "".join(iter(self.readline, ""))


# They are never freed: Python 3.11's `print` keeps no reference to the stream that it is writing to.
_stdin, _stdout, _stderr = Input(), Output("out"), Output("err")


def redirect(channel: Channel, read_line: Callable[[], str | None]) -> None:
    """Puts Python's standard streams on the channel."""
    _stdin.read_line, _stdout.channel, _stderr.channel = read_line, channel, channel
    sys.stdin, sys.stdout, sys.stderr = _stdin, _stdout, _stderr


def restore() -> None:
    """Gives Python the program's standard streams."""
    sys.stdin, sys.stdout, sys.stderr = sys.__stdin__, sys.__stdout__, sys.__stderr__
