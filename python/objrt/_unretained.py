"""References that a Foundation keeps without retaining them: delegates, targets and observers.

Python frees an object as its last name goes, which would leave those dangling. So each that was
made from Python is undone as its object dies.
"""

import contextlib
from collections.abc import Callable
from functools import cache, partial
from typing import Any

from . import _bridge
from ._errors import ObjCError
from ._process import new_lock

# Is given the holder, the object that is dying, and any further arguments of the message.
_Undo = Callable[..., None]


class _Holders:
    """What refers to one object."""

    def __init__(self, held: _bridge.Proxy) -> None:
        self._address = _bridge.address(held)
        self._references: dict[tuple[Any, ...], _bridge.Weak] = {}
        self._limit = 16
        _bridge.Tokens(held, "dealloc", (self._undo_all, None, None), False, False, True)

    def add(self, holder: _bridge.Proxy, undo: _Undo, details: tuple[str, ...]) -> None:
        self._references[_bridge.address(holder), undo, *details] = _bridge.Weak(holder)
        if len(self._references) > self._limit:
            self._references = {
                key: it for key, it in self._references.copy().items() if it() is not None
            }
            self._limit = 16 + 2 * len(self._references)

    def _undo_all(self, call: _bridge.Call) -> None:
        _holders.pop(self._address, None)
        for (address, undo, *details), reference in self._references.items():
            # A holder in the same collected cycle has lost its attributes.
            with contextlib.suppress(ObjCError, AttributeError):
                # A weak reference is already empty for an object that observes itself.
                holder = call.receiver if address == self._address else reference()
                if holder is not None:
                    undo(holder, call.receiver, *details)
        if any(undo in _POSTERS for _, undo, *_ in self._references):
            _bridge.await_posts()


# By the address of the object that they hold.
_holders: dict[int, _Holders] = {}
_lock = new_lock()
# The selectors whose first argument is not retained.
_HOLDING: set[str] = set()


def _note(undo: _Undo, count: int, holder: Any, arguments: tuple[Any, ...], _: Any) -> None:
    """The first argument is what is held, and `count` strings after it tell one use from another."""
    held = arguments[0]
    if not (isinstance(holder, _bridge.Proxy) and isinstance(held, _bridge.Proxy)):
        return
    # An object that never dies may not be hooked.
    with _lock, contextlib.suppress(ValueError, AttributeError, ReferenceError):
        if (address := _bridge.address(held)) not in _holders:
            _holders[address] = _Holders(held)
        _holders[address].add(holder, undo, tuple(map(str, arguments[1 : 1 + count])))


def check(selector: str, arguments: tuple[Any, ...]) -> None:
    """A value that is converted for the send would be gone at its end."""
    held = arguments[0] if arguments and selector in _HOLDING else None
    if not (held is None or isinstance(held, _bridge.Proxy | type) or hasattr(held, "__objc__")):
        kind = type(held).__name__
        raise TypeError(
            f"{selector} does not retain its argument, which must be an NSObject, not {kind}"
        )


def _clear(getter: str, setter: str, holder: Any, held: Any) -> None:
    if _bridge.send(holder, getter) is held:
        _bridge.send(holder, setter, (None,))


def _remove(selector: str, holder: Any, *arguments: Any) -> None:
    _bridge.send(holder, selector, arguments)


_stop_observing = partial(_remove, "removeObserver:")
_stop_observing_key = partial(_remove, "removeObserver:forKeyPath:")
# For each kind of observer, the methods of GNUstep Base that may be about to call one.
_POSTERS: dict[_Undo, tuple[str, list[str]]] = {
    _stop_observing: ("NSNotificationCenter", ["_postAndRelease:"]),
    _stop_observing_key: (
        "NSObject",
        [
            when + what
            for when in ("will", "did")
            for what in (
                "ChangeValueForKey:",
                "Change:valuesAtIndexes:forKey:",
                "ChangeValueForKey:withSetMutation:usingObjects:",
            )
        ],
    ),
}


@cache
def _watch_posts(undo: _Undo) -> None:
    name, selectors = _POSTERS[undo]
    if poster := _bridge.find_class(name):
        for selector in selectors:
            _bridge.watch_posts(poster, selector)


def _note_observer(undo: _Undo, count: int, *sent: Any) -> None:
    with _lock:
        _watch_posts(undo)
    _note(undo, count, *sent)


for _adder, _undo, _count in [
    ("addObserver:selector:name:object:", _stop_observing, 0),
    ("addObserver:forKeyPath:options:context:", _stop_observing_key, 1),
]:
    _HOLDING.add(_adder)
    _bridge.follow(_adder, partial(_note_observer, _undo, _count))

for _getter, _setter in [
    ("delegate", "setDelegate:"),
    ("dataSource", "setDataSource:"),
    ("target", "setTarget:"),
]:
    _HOLDING.add(_setter)
    _bridge.follow(_setter, partial(_note, partial(_clear, _getter, _setter), 0))

for _adder in "registerUndoWithTarget:selector:object:", "prepareWithInvocationTarget:":
    _HOLDING.add(_adder)
    _bridge.follow(_adder, partial(_note, partial(_remove, "removeAllActionsWithTarget:"), 0))


def _keep_when_closed(_: Any, arguments: Any, window: Any) -> None:
    """By default a window that closes releases a reference, which would be Python's."""
    if hasattr(window, "setReleasedWhenClosed_"):
        window.setReleasedWhenClosed_(False)


for _ending in "", "screen:":
    _bridge.follow("initWithContentRect:styleMask:backing:defer:" + _ending, _keep_when_closed)
