"""A Foundation's run loops and threads, where their own ways do not suit an interpreter."""

from typing import Any, NoReturn

from . import classes
from ._interop import variable
from ._objects import either, extends
from ._selectors import send

# In seconds: how long Ctrl-C may have to wait.
_LONGEST_TURN = 0.1


@extends("NSRunLoop")
class _RunLoop:
    """Python acts on a signal only while it runs, so these come back to it after each turn."""

    def run(self: Any) -> None:
        self.runUntilDate_(classes.NSDate.distantFuture())

    def runUntilDate_(self: Any, limit: Any) -> None:
        if not isinstance(limit, classes.NSDate):
            send(self, "runUntilDate:", limit)
            return
        mode, is_first = variable("NSDefaultRunLoopMode"), True
        while (left := limit.timeIntervalSinceNow()) > 0 or is_first:
            end = classes.NSDate.dateWithTimeIntervalSinceNow_(min(left, _LONGEST_TURN))
            if not self.runMode_beforeDate_(mode, end):
                return
            is_first = False


def _refuse_to_exit(_: Any) -> NoReturn:
    raise RuntimeError("a thread cannot exit beneath Python's frames: return from its method")


@extends("NSThread")
class _Thread:
    exit = either(_refuse_to_exit)
