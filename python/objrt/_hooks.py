"""Hooks."""

import atexit
import difflib
import functools
import re
import sys
from collections.abc import Callable
from typing import Any, Self

from . import _bridge, classes
from ._bridge import Call
from ._methods import is_suspended
from ._selectors import name_of, selector_of
from ._values import to_objc, to_python

Handler = Callable[[Call], Any]


class Hook:
    """An installed hook. It stays until `remove()`, or until its `with` block ends."""

    __module__ = "objrt"

    __slots__ = ("__weakref__", "_description", "_enabled", "_is_unchecked", "_tokens")

    def __init__(self, tokens: _bridge.Tokens, description: str, is_pattern: bool) -> None:
        # A pattern may be meant for a class that comes later, so it is checked as it ends.
        self._is_unchecked = is_pattern
        self._tokens = tokens
        self._description = description
        self._enabled = True

    def remove(self) -> None:
        """Removes the hook, if it is still there. Calls that have begun still run it."""
        self._report_if_unmatched("matched no method")
        self._tokens.remove()
        _installed.pop(self, None)

    def _report_if_unmatched(self, verdict: str) -> None:
        is_unchecked, self._is_unchecked = self._is_unchecked, False
        if is_unchecked and self.installed and not self.matches:
            hint = _near_miss(self._description)
            print(f"objrt: the pattern '{self._description}' {verdict}{hint}", file=sys.stderr)

    @property
    def matches(self) -> list[str]:
        """The methods that it covers now, each as `-[Class selector]`."""
        return self._tokens.matches() if self.installed else []

    @property
    def installed(self) -> bool:
        """False once it is removed, or its object has died."""
        return self._tokens.is_installed()

    @property
    def enabled(self) -> bool:
        """Set it to False to pause the hook, which keeps its place among others."""
        return self._enabled

    @enabled.setter
    def enabled(self, enabled: bool) -> None:
        self._enabled = bool(enabled)
        (self._tokens.resume if enabled else self._tokens.pause)()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.remove()

    def __repr__(self) -> str:
        return f"<hook on {self._description}{'' if self.installed else ', removed'}>"


def _near_miss(pattern: str) -> str:
    if not (parts := re.fullmatch(r"([-+]?)\[(\w+) +(\S+)\]", pattern.strip())):
        return ""
    sign, name, selector = parts.groups()
    if (cls := _bridge.find_class(name)) is None:
        names = difflib.get_close_matches(name, _bridge.class_names(), 1, 0.75)
        return f". Did you mean '{sign}[{names[0]} {selector}]'?" if names else ""
    signs = {
        it: side
        for side in sorted("+-", key=sign.__eq__)
        for it in _bridge.methods(cls, side == "+")
    }
    found = difflib.get_close_matches(selector, signs, 1, 0.75)
    return f". Did you mean '{signs[found[0]]}[{name} {found[0]}]'?" if found else ""


@atexit.register
def report_unmatched(verdict: str = "matched no method") -> None:
    """Names each pattern that covers nothing, once."""
    for each in hooks():
        each._report_if_unmatched(verdict)


# In the order of installing. One whose object has died stays until the next sweep.
_installed: dict[Hook, None] = {}
_sweep_at = 16


def hooks() -> list[Hook]:
    """The hooks that Python has installed and that are still there, the oldest first."""
    for each in list(_installed):
        if not each.installed:
            _installed.pop(each, None)
    return list(_installed)


def _note(new: Hook) -> Hook:
    global _sweep_at
    _installed[new] = None
    if len(_installed) > _sweep_at:
        _sweep_at = 16 + 2 * len(hooks())
    return new


def _selector_for(target: Any, given: str) -> str:
    """A class's instance method comes before its class method, which starts with `+`."""
    name = given.lstrip("+-")
    is_class = _bridge.is_class(target)
    for sign in given.removesuffix(name) or ("-+" if is_class else "-"):
        for selector in _bridge.methods(target if is_class else type(target), sign == "+"):
            if name in (selector, name_of(selector)):
                return sign.strip("-") + selector
    return given.removesuffix(name).strip("-") + selector_of(name)


@functools.cache
def start_foundation() -> None:
    """A handler's values are converted by messages, which fail inside their class's `+initialize`."""
    for name in "NSProcessInfo", "NSException":
        _bridge.send(getattr(classes, name), "class")
    to_python(to_objc({"text": [1, 0.5, b"data"]}))


def hook(
    target: Any,
    selector: str | None = None,
    *,
    before: Handler | None = None,
    instead: Handler | None = None,
    after: Handler | None = None,
    overrides: bool = False,
    optional: bool = False,
    reentrant: bool = False,
) -> Hook:
    """Runs handlers before, instead of or after methods. Each is given an `objrt.Call`.

    `target` is a pattern such as `"-[NS*Array add*]"`; or an object or a class, with a selector.
    What an `instead` handler returns is the result, unless that is None.

    `overrides` covers the overrides of subclasses too, as a class cluster needs. `optional` hooks
    an optional method of a protocol that the class lacks. With `reentrant`, the messages that a
    handler sends run the hook too.
    """
    handlers = before, instead, after
    if all(it is None for it in handlers) or not all(it is None or callable(it) for it in handlers):
        raise TypeError("a hook needs a callable for before, instead or after")
    if any(map(is_suspended, handlers)):
        raise TypeError("the handler would never run: a hook neither awaits nor iterates")
    if selector is None and isinstance(target, str):
        description = target
    elif isinstance(selector, str):
        target = getattr(target, "__objc__", target)
        if not isinstance(target, _bridge.Proxy) and not _bridge.is_class(target):
            raise TypeError(f"cannot hook a {type(target).__name__}: it is not Objective-C's")
        selector = _selector_for(target, selector)
        description = f"{selector} of {getattr(target, '__name__', 'one object')}"
    else:
        raise TypeError("a hook needs a pattern, or an object or a class and a selector")
    if hasattr(classes, "NSProcessInfo"):
        start_foundation()
    tokens = _bridge.Tokens(target, selector, handlers, overrides, optional, reentrant)
    return _note(Hook(tokens, description, selector is None))
