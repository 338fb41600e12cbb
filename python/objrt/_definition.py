"""Makes an Objective-C class of a class statement."""

import inspect
import re
import warnings
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from types import FunctionType
from typing import Any, TypeVar

from . import _bridge
from ._bridge import Selector
from ._guesses import guess_types
from ._selectors import declaration, is_special, name_of, selector_of

_Function = TypeVar("_Function")
_Class = TypeVar("_Class", bound=type)

_COUNTING = ("retain", "release", "autorelease", "retainCount")
# A class name, or the types of a block that holds no other.
_ANNOTATION = re.compile(r'(?<=@)"[^"]*"|(?<=@\?)<[^<>]*>')


def _function_of(value: Any) -> Any:
    return value.__func__ if isinstance(value, classmethod) else value


def method(types: str, selector: str | None = None) -> Callable[[_Function], _Function]:
    """Gives a method its type encoding: the result, then `@:`, then each argument.

    The selector is the function's name with a colon for each underscore, unless it is given.
    """
    if not isinstance(types, str):
        raise TypeError('objrt.method takes a type encoding, as in @objrt.method("v@:")')
    _bridge.split_types(types)

    def mark(function: _Function) -> _Function:
        _function_of(function).__objrt_method__ = types, selector
        return function

    return mark


def python_method(function: _Function) -> _Function:
    """Keeps a function of a class from becoming an Objective-C method."""
    _function_of(function).__objrt_method__ = None
    return function


@dataclass
class _Method:
    name: str
    selector: str
    types: str
    function: Callable[..., Any]
    is_for_class: bool
    # Nothing gave its types, so Python code calls the function itself, with any values.
    is_guessed: bool


def _accepts(function: Callable[..., Any], count: int) -> bool:
    try:
        inspect.signature(function).bind(*range(count))
    except TypeError:
        return False
    return True


def _shape(types: str) -> list[str]:
    """What two encodings of one method must share, so that a caller of one can call the other."""
    kinds = {"#": "@", ":": "@", "^": "@", "*": "@", "[": "@", "b": "c", "l": "i"}
    parts = [re.sub(r"[^={(]*=", "", it.lstrip("rnNoORV")) for it in _bridge.split_types(types)]
    return [kinds.get(part[0].lower(), part.lower()) for part in parts]


def _read_method(name: str, value: Any, known: dict[tuple[str, bool], str]) -> _Method | None:
    function, is_for_class = _function_of(value), isinstance(value, classmethod)
    declared = getattr(function, "__objrt_method__", ()) if callable(function) else None
    if declared is None or not (declared or isinstance(function, FunctionType)):
        return None
    if is_special(name) or name == "dealloc":
        return None
    types, selector = declared or (None, None)
    selector = selector or selector_of(name)
    if selector in _COUNTING:
        raise TypeError(f"{selector} cannot be written in Python")
    if not (declared and declared[1]) and (selector, is_for_class) not in known:
        same_name = (it for it, side in known if side == is_for_class and name_of(it) == name)
        selector = next(same_name, selector)
    inherited, count = known.get((selector, is_for_class)), selector.count(":")
    is_guessed = not (types or inherited)
    if is_guessed and (name.startswith("_") or not (count or _accepts(function, 1))):
        return None
    types = types or inherited or guess_types(selector)
    if len(_bridge.split_types(types)) != count + 1:
        raise TypeError(f"{selector} has {count} colons, which the types {types!r} do not match")
    if not _accepts(function, count + 1):
        raise TypeError(f"{name} must take self and {count} more, as its selector {selector} does")
    if inherited and _shape(types) != _shape(inherited):
        raise TypeError(f"{selector} is declared with the types {inherited!r}, not {types!r}")
    return _Method(name, selector, types, function, is_for_class, is_guessed)


def _plain(types: str) -> str:
    """Without what clang adds for a protocol, which GNUstep cannot read."""
    while (stripped := _ANNOTATION.sub("", types)) != types:
        types = stripped
    return types


def _protocol_names(protocols: Iterable[Any]) -> Iterator[str]:
    addresses = _bridge.protocol_addresses()
    for protocol in protocols:
        if isinstance(protocol, _bridge.Proxy):
            address = _bridge.address(protocol)
            protocol = next((name for name, at in addresses.items() if at == address), protocol)
        if protocol not in addresses:
            raise ValueError(f"there is no Objective-C protocol {protocol!r}")
        yield protocol


def _prepare_for_super(base: type, selectors: Iterable[str]) -> None:
    """`super()` looks only in the dicts of classes, so the base's must have every method."""
    names = {name_of(selector): selector for selector in selectors}
    inherited = (item for each in reversed(base.__mro__) for item in vars(each).items())
    names |= {name: it.selector for name, it in inherited if isinstance(it, Selector)}
    for name, selector in names.items():
        present = declaration(base, name, NotImplemented)
        if name not in vars(base) and (present is NotImplemented or isinstance(present, Selector)):
            setattr(
                base, name, Selector(base, name, selector, getattr(present, "__wrapped__", None))
            )


def _members_of(mixins: tuple[type, ...]) -> dict[str, Any]:
    classes = [it for each in mixins for it in each.__mro__[:-1]]
    return {key: it for each in reversed(classes) for key, it in vars(each).items()}


def _finalize(call: _bridge.Call) -> None:
    receiver = call.receiver
    if finalizer := getattr(receiver, "__objrt_del__", None):
        finalizer()
    receiver.dealloc()


def define(
    name: str,
    bases: tuple[type, ...],
    namespace: dict[str, Any],
    protocols: Iterable[Any],
    create: Callable[[], _Class],
) -> _Class:
    """Checks the statement, has `create` make the Python class, and registers its mirror image."""
    supers = list(filter(_bridge.is_class, bases))
    if len(supers) != 1:
        raise TypeError(f"{name} must have exactly one Objective-C base, such as NSObject")
    if namespace.get("__slots__") is not None:
        raise TypeError(f"{name} cannot have __slots__: its attributes outlive each of its proxies")
    base, adopted = supers[0], list(_protocol_names(protocols))

    promised = _bridge.protocol_methods(base, adopted)
    known = {(selector, side): _plain(types) for selector, types, side, _ in promised if types}
    existing = {
        (selector, side): types
        for side in (True, False)
        for selector, types in _bridge.methods(base, side).items()
    }
    hidden = {name_of(selector) for selector, _ in existing}.union(*map(vars, base.__mro__))
    behind = _members_of(bases[bases.index(base) + 1 :])
    members = {key: it for key, it in behind.items() if key not in hidden}
    members |= _members_of(bases[: bases.index(base)]) | namespace
    # What overrides a function that Python calls directly is called so too.
    direct = {
        key for key in members if hasattr(_function_of(declaration(base, key)), "__objrt_direct__")
    }
    known |= existing
    methods = [it for item in members.items() if (it := _read_method(*item, known))]
    present = existing.keys() | {(it.selector, it.is_for_class) for it in methods}
    for selector, _, side, is_required in promised:
        if is_required and (selector, side) not in present:
            warnings.warn(f"{name} lacks {selector}, which a protocol requires", stacklevel=3)

    # A proxy may die many times before its object does.
    if "__del__" in members:
        namespace["__objrt_del__"] = members["__del__"]
        namespace["__del__"] = _do_nothing
    _prepare_for_super(base, [selector for selector, _ in existing])
    cls = create()
    exported = [(it.selector, it.types, it.function, it.is_for_class) for it in methods]
    _bridge.define_class(cls, name, base, exported, adopted)
    for it in methods:
        if it.is_guessed or it.name in direct and not hasattr(it.function, "__objrt_method__"):
            it.function.__objrt_direct__ = True  # type: ignore[attr-defined]
        else:
            setattr(cls, it.name, Selector(cls, it.name, it.selector, it.function))
    if members.keys() & {"dealloc", "__del__"} and not hasattr(cls, "__objrt_finalizer__"):
        hook = _bridge.Tokens(cls, "dealloc", (_finalize, None, None), False, False, True)
        cls.__objrt_finalizer__ = hook  # type: ignore[attr-defined]
    return cls


def _do_nothing(_: object) -> None:
    pass
