"""Runs a function on the main thread's run loop."""

import functools
import itertools
import os
import threading
import time
from collections.abc import Callable
from concurrent.futures import Future, wait
from typing import Any, TypeVar

from . import _bridge, classes
from ._interop import variable
from ._interruption import Interruptible
from ._methods import method
from ._process import new_lock
from ._values import has_foundation

_T = TypeVar("_T")
# In seconds: how long Ctrl-C may have to wait.
_TURN = 0.05
# An application's run loop is in these while it shows a panel or a menu.
_OTHER_MODES = "NSModalPanelRunLoopMode", "NSEventTrackingRunLoopMode"

# A run loop cannot be made to drop a request, so it is given only the number.
_waiting: dict[int, Callable[[], None]] = {}
_numbers = itertools.count()
_lock = new_lock()


@functools.cache
def _runner() -> Any:
    class ObjrtMainThreadRunner(classes.NSObject):
        @method("v@:@")
        def run_(self, number: int) -> None:
            if work := _waiting.pop(int(number), None):
                work()

    return ObjrtMainThreadRunner.new()


def _post(number: int) -> bool:
    # Until the main thread has used GNUstep Base, that would run the request on this thread.
    if classes.NSThread.mainThread() is None:
        return False
    with _lock:
        runner = _runner()
    modes = variable("NSDefaultRunLoopMode"), *_OTHER_MODES
    selector = "performSelectorOnMainThread:withObject:waitUntilDone:modes:"
    _bridge.send(runner, selector, ("run:", number, False, modes))
    return True


def on_main(function: Callable[[], _T], timeout: float = 5) -> _T:
    """Runs the function on the main thread's run loop, and gives its result or raises its error.

    If no run loop has begun it after `timeout` seconds, it never runs, and `RuntimeError` is raised.
    On the main thread it is simply called.
    """
    if threading.get_native_id() == os.getpid():
        return function()
    if not has_foundation():
        raise RuntimeError("the main thread has no run loop: no Foundation is loaded")
    outcome: Future[_T] = Future()
    running = Interruptible()

    def work() -> None:
        try:
            outcome.set_result(running.run(function))
        except BaseException as error:  # noqa: BLE001
            outcome.set_exception(error)

    number, deadline, is_posted = next(_numbers), time.monotonic() + timeout, False
    try:
        _waiting[number] = work
        while not outcome.done():
            is_posted = is_posted or _post(number)
            wait([outcome], _TURN)
            if time.monotonic() > deadline and _waiting.pop(number, None) is work:
                raise RuntimeError(
                    f"the main thread has not run its run loop in {timeout} s: it has none, or is busy"
                )
    finally:
        _waiting.pop(number, None)
        running.interrupt()
    return outcome.result()
