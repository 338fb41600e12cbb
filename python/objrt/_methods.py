"""Which values in a class are methods, and with what selectors and types."""

import functools
import inspect
import re
import sys
import warnings
from collections.abc import Callable
from dataclasses import dataclass
from types import FunctionType, MethodType
from typing import Any, TypeVar, cast

from . import _bridge
from ._guesses import guess_types
from ._selectors import is_special, name_of, selector_of

_Function = TypeVar("_Function")
# The types of each selector, and whether it is a class's own.
Known = dict[tuple[str, bool], str]

_COUNTING = ("retain", "release", "autorelease", "retainCount")
# A class name, or the types of a block that holds no other.
_ANNOTATION = re.compile(r'(?<=@)"[^"]*"|(?<=@\?)<[^<>]*>')
_OWNED = re.compile(r"_*(alloc|init|copy|mutableCopy|new)(?![a-z])")
_PARTIAL = functools.partialmethod, functools.singledispatchmethod


def _function_of(value: Any) -> Any:
    if isinstance(value, property):
        return value.fget
    return value.__func__ if isinstance(value, classmethod | staticmethod) else value


def _marked(value: _Function, mark: tuple[str, str | None] | None) -> _Function:
    try:
        _function_of(value).__objrt_method__ = mark
    except AttributeError:
        if not is_function(value):
            raise
        # A built-in function or a bound method takes no attributes.
        stand_in: Any = functools.partial(_function_of(value))
        kind: Any = type(value) if isinstance(value, classmethod) else staticmethod
        return cast(_Function, _marked(kind(stand_in), mark))
    return value


def method(types: str, selector: str | None = None) -> Callable[[_Function], _Function]:
    """Gives a method its type encoding: the result, then `@:`, then each argument.

    The selector is the function's name with a colon for each underscore, unless it is given.
    """
    if not isinstance(types, str):
        raise TypeError('objrt.method takes a type encoding, as in @objrt.method("v@:")')
    _bridge.split_types(types)

    return lambda function: _marked(function, (types, selector))


def python_method(function: _Function) -> _Function:
    """Keeps a function of a class from becoming an Objective-C method."""
    return _marked(function, None)


@dataclass
class Definition:
    """A method that is written in Python."""

    name: str
    selector: str
    types: str
    is_for_class: bool
    # Takes the receiver, and then the arguments.
    body: Callable[..., Any]
    # What the class was given.
    value: Any
    # Python code calls the value itself, with any arguments, and sends no message.
    is_direct: bool


def is_function(value: Any) -> bool:
    """Whether it is callable as a class's attribute. A class or a block there is a mere value."""
    if isinstance(value, type | _bridge.Proxy):
        return False
    return callable(value) or isinstance(value, (classmethod, *_PARTIAL))


def marking(value: Any) -> Any:
    """The types and the selector from `method`; None from `python_method`; or else `()`."""
    found = getattr(function := _function_of(value), "__objrt_method__", ())
    if found == () and isinstance(function, functools.singledispatchmethod):
        return marking(function.func)
    return found if isinstance(found, tuple | None) else ()


def _accepts(function: Any, count: int) -> bool:
    if isinstance(function, _PARTIAL):
        count -= isinstance(function.func, classmethod | staticmethod)
        function = function.__get__(None, object)
    try:
        own = inspect.signature(function, follow_wrapped=False)
    except (TypeError, ValueError):
        own = None
    try:
        # A wrapper that takes anything passes it on.
        if own is None or any(it.kind is it.VAR_POSITIONAL for it in own.parameters.values()):
            own = inspect.signature(function)
        own.bind(*range(count))
    except TypeError:
        return False
    except ValueError:
        # Python does not know the signature of every built-in function.
        pass
    return True


def _is_for_class(value: Any) -> bool:
    return isinstance(value.func if isinstance(value, _PARTIAL) else value, classmethod)


def _without_receiver(function: Any) -> Callable[..., Any]:
    return lambda _, *arguments: function(*arguments)


def _bound(value: Any) -> Callable[..., Any]:
    def body(receiver: Any, *arguments: Any) -> Any:
        if isinstance(receiver, type):
            bound = value.__get__(*((None, receiver) if _is_for_class(value) else (receiver, type)))
        else:
            bound = value.__get__(receiver, type(receiver))
        return bound(*arguments)

    return body


def _body_of(value: Any, count: int) -> tuple[Callable[..., Any] | None, Any]:
    """Python's own rules bind the value, if it can then take that many arguments.

    Also gives what a class must hold for Python's calls to do the same.
    """
    function = _function_of(value)
    is_partial = isinstance(value, functools.partial)
    # This is true also of a mock that has such a method as its spec.
    if isinstance(value, _bridge.Selector):
        return value, value
    if isinstance(value, staticmethod):
        return (_without_receiver(function) if _accepts(function, count) else None), value
    if isinstance(function, FunctionType) or isinstance(value, classmethod):
        return (function if _accepts(function, count + 1) else None), value
    if hasattr(type(value), "__get__") and not (is_partial or isinstance(value, MethodType)):
        return (_bound(value) if _accepts(value, count + 1) else None), value
    # Such a callable is given no receiver unless it needs one. From 3.14 Python gives a partial one.
    takes_receiver = _accepts(value, count + 1)
    binds = is_partial and sys.version_info >= (3, 14)
    if _accepts(value, count) and not (binds and takes_receiver):
        return _without_receiver(value), staticmethod(value) if is_partial else value
    return (value if takes_receiver else None), functools.partialmethod(_call, value)


def _call(receiver: Any, function: Any, /, *arguments: Any, **keywords: Any) -> Any:
    return function(receiver, *arguments, **keywords)


def _shape(types: str) -> list[str]:
    """What two encodings of one method must share, so that a caller of one can call the other."""
    kinds = {"#": "@", ":": "@", "^": "@", "*": "@", "[": "@", "b": "c", "l": "i"}
    parts = [re.sub(r"[^={(]*=", "", it.lstrip("rnNoORV")) for it in _bridge.split_types(types)]
    return [kinds.get(part[0].lower(), part.lower()) for part in parts]


def types_by_selector(cls: type, promised: list[tuple[str, str, bool, bool]]) -> Known:
    """Of the methods that the class has, and of those that its protocols promise."""
    known = {(selector, side): _plain(types) for selector, types, side, _ in promised if types}
    for side in True, False:
        known |= {(it, side): types for it, types in _bridge.methods(cls, side).items()}
    return known


def _plain(types: str) -> str:
    """Without what clang adds for a protocol, which GNUstep cannot read."""
    while (stripped := _ANNOTATION.sub("", types)) != types:
        types = stripped
    return types


def selector_named(name: str, known: Known) -> str:
    """A known selector may have an underscore of its own."""
    selector = selector_of(name)
    if (selector, False) in known or (selector, True) in known or "_" not in name:
        return selector
    return next((it for it, _ in known if name_of(it) == name), selector)


def _read_property(name: str, value: Any, known: Known) -> list[Definition]:
    """A property is the getter that it is named after, unless that gives what Python cannot."""
    declared = marking(value)
    types = declared[0] if declared else known.get((name, False))
    if declared is None or types is None or name in _COUNTING or _OWNED.match(name):
        return []
    if _bridge.split_types(types)[0].lstrip("rnNoORV")[0] in "^v":
        return []
    return [Definition(name, name, types, False, lambda it: value.__get__(it), value, True)]


def _sides(value: Any, selector: str, known: Known, is_patch: bool) -> list[bool]:
    present = [side for side in (False, True) if (selector, side) in known]
    if _is_for_class(value):
        return [True]
    if isinstance(value, staticmethod):
        return present or [False, True]
    return [is_patch and present == [True]]


def read(name: str, value: Any, known: Known, patched: str | None = None) -> list[Definition]:
    """The methods that a class's attribute stands for: none, one, or one on each side.

    `patched` is the name's selector, if the class exists already.
    """
    if is_special(name) or name == "dealloc":
        return []
    if isinstance(value, property | functools.cached_property):
        return _read_property(name, value, known)
    if not is_function(value) or (declared := marking(value)) is None:
        return []
    types, selector = declared or (None, None)
    selector = selector or patched or selector_named(name, known)
    if selector in _COUNTING:
        raise TypeError(f"{selector} cannot be written in Python")
    found, count = [], selector.count(":")
    for side in _sides(value, selector, known, patched is not None):
        inherited = known.get((selector, side))
        is_guessed = not (types or inherited)
        if is_guessed and name.startswith("_"):
            continue
        body, held = _body_of(value, count)
        if body is None and side and isinstance(value, FunctionType):
            body, held = _body_of(staticmethod(value), count)
        if body is None and is_guessed and not count:
            _warn_of_near_miss(name, value, known, side)
            continue
        own = types or inherited or guess_types(selector)
        _check(name, value, selector, own, inherited)
        if body is None:
            raise TypeError(
                f"{name} must take self and {count} more, as its selector {selector} does"
            )
        found.append(Definition(name, selector, own, side, body, held, is_guessed))
    return found


def _check(name: str, value: Any, selector: str, types: str, inherited: str | None) -> None:
    result, *arguments = _bridge.split_types(types)
    if len(arguments) != (count := selector.count(":")):
        raise TypeError(f"{selector} has {count} colons, which the types {types!r} do not match")
    if inherited and _shape(types) != _shape(inherited):
        raise TypeError(f"{selector} is declared with the types {inherited!r}, not {types!r}")
    if result.lstrip("rnNoORV") == "v" and is_suspended(_function_of(value)):
        raise TypeError(f"{name} would never run: Objective-C neither awaits nor iterates")


def is_suspended(function: Any) -> bool:
    """Whether calling it runs none of its code."""
    flags = inspect.CO_COROUTINE | inspect.CO_GENERATOR | inspect.CO_ASYNC_GENERATOR
    return isinstance(function, FunctionType) and bool(function.__code__.co_flags & flags)


def _warn_of_near_miss(name: str, value: Any, known: Known, side: bool) -> None:
    meant = selector_of(name + "_")
    if (meant, side) in known and _body_of(value, meant.count(":"))[0]:
        reason = f"{name} does not override {meant}: name it {name}_, or use objrt.python_method"
        warnings.warn(reason, stacklevel=5)
