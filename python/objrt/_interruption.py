"""Ctrl-C for code that runs on another thread, where no signal is Python's."""

import ctypes
import threading
from collections.abc import Callable
from typing import TypeVar

_T = TypeVar("_T")


def _raise_in(thread: int, error: type[BaseException] | None) -> None:
    """None takes back an error that has not yet been raised."""
    ctypes.pythonapi.PyThreadState_SetAsyncExc(
        ctypes.c_ulong(thread), error and ctypes.py_object(error)
    )


class Interruptible:
    """Runs one function at a time, which another thread can interrupt once."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._thread: int | None = None

    def run(self, function: Callable[[], _T]) -> _T:
        """`KeyboardInterrupt` never comes after this has ended."""
        try:
            self._thread = threading.get_ident()
            return function()
        finally:
            with self._lock:
                was_interrupted, self._thread = self._thread is None, None
            if was_interrupted:
                _raise_in(threading.get_ident(), None)

    def interrupt(self) -> None:
        """Raises `KeyboardInterrupt` in the function, as soon as that is running Python's code."""
        with self._lock:
            if (thread := self._thread) is not None:
                self._thread = None
                _raise_in(thread, KeyboardInterrupt)
