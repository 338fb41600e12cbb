"""References that a Foundation keeps without retaining them: delegates, targets and observers.

Python frees an object as its last name goes, which would leave those dangling. So each that was
made from Python is undone as its object dies. An object that is observed loses its observers too,
since GNUstep Base goes on using one that dies with any.
"""

import contextlib
from collections import Counter
from collections.abc import Callable
from functools import cache, partial
from typing import Any

from . import _bridge, _keys, _wrapper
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
        # How often each observer, by its address, has been added for each key path.
        self.observers: Counter[tuple[int, str]] = Counter()
        _bridge.Tokens(held, "dealloc", (self._undo_all, None, None), False, False, True)

    def add(self, holder: _bridge.Proxy, undo: _Undo, details: tuple[str, ...]) -> None:
        self._references[_bridge.address(holder), undo, *details] = _bridge.Weak(holder)
        if len(self._references) > self._limit:
            self._references = {
                key: it for key, it in self._references.copy().items() if it() is not None
            }
            self._limit = 16 + 2 * len(self._references)

    def _undo_all(self, call: _bridge.Call) -> None:
        for observer, path in list(self.observers):
            _remove_observer(call.receiver, observer, path)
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
# An object that never dies may not be hooked.
_unless_immortal = contextlib.suppress(ValueError, AttributeError, ReferenceError)


def _holders_of(held: _bridge.Proxy) -> _Holders:
    if (address := _bridge.address(held)) not in _holders:
        _holders[address] = _Holders(held)
    return _holders[address]


def _note(undo: _Undo, holder: Any, held: Any, *details: str) -> None:
    """The details tell one use from another."""
    if isinstance(holder, _bridge.Proxy) and isinstance(held, _bridge.Proxy):
        with _lock, _unless_immortal:
            _holders_of(held).add(holder, undo, details)


def _note_first(undo: _Undo, holder: Any, arguments: tuple[Any, ...], _: Any) -> None:
    _note(undo, holder, arguments[0])


def check(selector: str, arguments: tuple[Any, ...]) -> None:
    """A value that is converted for the send would be gone at its end."""
    held = arguments[0] if arguments and selector in _HOLDING else None
    if not (held is None or isinstance(held, _bridge.Proxy | type) or hasattr(held, "__objc__")):
        kind = type(held).__name__
        raise TypeError(
            f"{selector} does not retain its argument, which must be an NSObject, not {kind}"
        )


def _clear(getter: str, setter: str, holder: Any, held: Any) -> None:
    if _bridge.send(holder, getter, is_raw=True) is held:
        _bridge.send(holder, setter, (None,))


def _remove(selector: str, holder: Any, *arguments: Any) -> None:
    _bridge.send(holder, selector, arguments)


def _remove_observer(observed: Any, observer: int, path: str) -> None:
    """The observer is an address, since it may have begun to die."""
    holders = _holders.get(_bridge.address(observed))
    arguments = _bridge.Pointer(observer), path
    # The program may have removed it.
    with contextlib.suppress(ObjCError):
        for _ in range(holders.observers.pop((observer, path), 1) if holders else 1):
            _bridge.send(observed, "removeObserver:forKeyPath:", arguments, "v@:^v@")


def _stop_observing_key(observed: Any, observer: Any, path: str) -> None:
    _remove_observer(observed, _bridge.address(observer), path)


_stop_observing = partial(_remove, "removeObserver:")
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


def _note_observer(center: Any, arguments: tuple[Any, ...], _: Any) -> None:
    with _lock:
        _watch_posts(_stop_observing)
    _note(_stop_observing, center, arguments[0])


def _refuse_plain(observed: Any) -> None:
    if type(observed).__name__ == _wrapper.NAME:
        kind = type(observed.value).__name__
        raise TypeError(f"a {kind} cannot be observed: give its class the base NSObject")


def _prepare_key_path(observed: Any, arguments: tuple[Any, ...]) -> None:
    observer, path = arguments[0], str(arguments[1])
    holder, keys = observed, path.split(".")[:-1]
    _keys.waypoints.keys.update(keys)
    for key in keys:
        _refuse_plain(holder)
        if holder is not None:
            holder = _bridge.send(holder, "valueForKey:", (key,), is_raw=True)
    _refuse_plain(holder)
    # The Base that has this class replaces a path's observer, and leaves the first one dangling.
    if keys and observer is not None and _bridge.find_class("NSKeyValueObservationForwarder"):
        _remove_observer(observed, _bridge.address(observer), path)


_bridge.precede("addObserver:forKeyPath:options:context:", _prepare_key_path)


def _note_key_observer(observed: Any, arguments: tuple[Any, ...], _: Any) -> None:
    observer, path = arguments[0], str(arguments[1])
    with _lock, _unless_immortal:
        _watch_posts(_stop_observing_key)
        _note(_stop_observing_key, observed, observer, path)
        if isinstance(observed, _bridge.Proxy) and observer is not None:
            _holders_of(observed).observers[_bridge.address(observer), path] += 1
            if "." in path:
                _bridge.watch_for_cycle(observed)


def end_key_paths(observed: Any) -> None:
    """Comes before the collector clears the object's attributes, through which those may lead."""
    if holders := _holders.get(_bridge.address(observed)):
        for observer, path in list(holders.observers):
            if "." in path:
                _remove_observer(observed, observer, path)


def _note_observer_of_elements(array: Any, arguments: tuple[Any, ...], _: Any) -> None:
    observer, indexes, path, *_ = arguments
    for observed in array.objectsAtIndexes_(indexes):
        _note_key_observer(observed, (observer, path), None)


_SETTERS = {"delegate": "setDelegate:", "dataSource": "setDataSource:", "target": "setTarget:"}
_CLEARERS = {key: partial(_clear, key, setter) for key, setter in _SETTERS.items()}
_forget_actions = partial(_remove, "removeAllActionsWithTarget:")

_SEQUELS: dict[str, Callable[..., None]] = {
    "addObserver:selector:name:object:": _note_observer,
    "addObserver:forKeyPath:options:context:": _note_key_observer,
    "addObserver:toObjectsAtIndexes:forKeyPath:options:context:": _note_observer_of_elements,
    "registerUndoWithTarget:selector:object:": partial(_note_first, _forget_actions),
    "prepareWithInvocationTarget:": partial(_note_first, _forget_actions),
    **{setter: partial(_note_first, _CLEARERS[key]) for key, setter in _SETTERS.items()},
}
for _selector, _sequel in _SEQUELS.items():
    _HOLDING.add(_selector)
    _bridge.follow(_selector, _sequel)


def _note_key(holder: Any, key: Any) -> None:
    """Key-value coding calls those setters too."""
    setter = isinstance(key, str) and _SETTERS.get(key)
    if setter and all(_bridge.method_types(holder, it) for it in (key, setter)):
        _note(_CLEARERS[key], holder, _bridge.send(holder, key, is_raw=True))


def _note_key_path(root: Any, arguments: tuple[Any, ...], _: Any) -> None:
    path, _, key = str(arguments[1]).rpartition(".")
    if key in _SETTERS:
        holder = _bridge.send(root, "valueForKeyPath:", (path,)) if path else root
        if isinstance(holder, _bridge.Proxy):
            _note_key(holder, key)


def _note_keys(holder: Any, arguments: tuple[Any, ...], _: Any) -> None:
    for key in arguments[0] or ():
        _note_key(holder, key)


_bridge.follow("setValue:forKey:", lambda holder, arguments, _: _note_key(holder, arguments[1]))
_bridge.follow("setValue:forKeyPath:", _note_key_path)
_bridge.follow("setValuesForKeysWithDictionary:", _note_keys)


def _keep_when_closed(_: Any, arguments: Any, window: Any) -> None:
    """By default a window that closes releases a reference, which would be Python's."""
    if hasattr(window, "setReleasedWhenClosed_"):
        window.setReleasedWhenClosed_(False)


for _ending in "", "screen:":
    _bridge.follow("initWithContentRect:styleMask:backing:defer:" + _ending, _keep_when_closed)
