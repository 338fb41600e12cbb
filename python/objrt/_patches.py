"""Assigning to a class, or to an object, changes the method that Objective-C runs.

As in Python, a method that was fetched before a patch stays what it was. So each `Selector` has a
history, which gets what later patches replace. Nothing else keeps a patch that has been undone.
"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any
from weakref import WeakValueDictionary

from . import _bridge, _finalizers, _keys, _methods
from ._bridge import Code, Selector
from ._methods import Definition
from ._process import new_lock
from ._selectors import (
    declaration,
    install,
    install_selector,
    is_special,
    make_selector,
    replaced_since,
    revise,
    selector_of,
)

# A class, a selector, and whether the method is the class's own.
_Place = tuple[type, str, bool]


@dataclass
class _State:
    """A method that a class itself has."""

    code: Code
    definition: Definition | None


class _Relay:
    """The function of all patches to one place, since the code that calls one lives for ever."""

    def __init__(self, place: _Place, types: str) -> None:
        self.body: Callable[..., Any] | None = None
        self._place = place
        self.code = Code(place[1], types, self._run, place[2])

    def _run(self, receiver: Any, *arguments: Any) -> Any:
        # A call may have begun just before its patch was undone.
        body = self.body or make_selector(self._place[0], "", self._place[1])
        return body(receiver, *arguments)


_MISSING = object()
_lock = new_lock()
_relays: dict[tuple[_Place, str], _Relay] = {}
# By a class and a name: the methods that Python has given it.
_definitions: dict[tuple[type, str], list[Definition]] = {}
# What a compiled class had before its first patch.
_originals: dict[_Place, _State | None] = {}
# What such a class's mirror had under the name, if that was not a method.
_covered: dict[tuple[type, str], Any] = {}


def is_direct(cls: type, name: str) -> bool:
    """Whether Python calls the function of that name itself, and sends no message."""
    owner = next((it for it in cls.__mro__ if name in vars(it)), cls)
    found = (_definitions.get((it, name)) for it in cls.__mro__[: cls.__mro__.index(owner) + 1])
    return any(it.is_direct for it in next(filter(None, found), []))


def publish(cls: type, name: str, definitions: list[Definition]) -> None:
    """Makes the attribute of a class that has just been given these methods."""
    _definitions[cls, name] = definitions
    first = definitions[0]
    if first.is_direct:
        install(cls, name, _keys.telling_observers(name, first.value))
    else:
        install_selector(cls, name, first.selector, getattr(first.value, "__func__", first.value))


def _is_compiled(cls: type) -> bool:
    return not cls.__dictoffset__


def _state(place: _Place, name: str) -> _State | None:
    if (code := _bridge.own_code(*place)) is None:
        return None
    own = _definitions.get((place[0], name), [])
    return _State(code, next((it for it in own if it.is_for_class == place[2]), None))


def _change(
    cls: type, name: str, selector: str, states: dict[bool, Definition | _State | None]
) -> None:
    kept = [it for it in _definitions.get((cls, name), []) if it.is_for_class not in states]
    for side, state in states.items():
        place = cls, selector, side
        previous = _state(place, name)
        if _is_compiled(cls):
            _originals.setdefault(place, previous)
        revise(selector, place, previous)
        definition = state.definition if isinstance(state, _State) else state
        relay = None
        if definition:
            if (relay := _relays.get((place, definition.types))) is None:
                relay = _relays[place, definition.types] = _Relay(place, definition.types)
            relay.body = definition.body
            kept.insert(0, definition)
        code = relay.code if relay else state.code if isinstance(state, _State) else None
        _bridge.set_code(*place, code)
        if previous and previous.definition:
            last = _relays.get((place, previous.definition.types))
            if last and last is not relay:
                last.body = None
    if kept:
        return publish(cls, name, kept)
    _definitions.pop((cls, name), None)
    if (cls, name) in _covered:
        install(cls, name, _covered.pop((cls, name)))
    elif _has_method(cls, selector) and not is_direct(_superclass(cls), name):
        # `super()` looks only in the dicts of classes.
        install_selector(cls, name, selector, None)
    elif name in vars(cls):
        type.__delattr__(cls, name)
        _bridge.forget_methods()


def _has_method(cls: type, selector: str) -> bool:
    return any(selector in _bridge.methods(cls, side) for side in (False, True))


def _superclass(cls: type) -> type:
    return next(filter(_bridge.is_class, cls.__mro__[1:]), object)


def _known(cls: type) -> _methods.Known:
    promised = _bridge.protocol_methods(cls, [])
    return _methods.types_by_selector(cls, promised)


def _restore(cls: type, name: str, fetched: Selector) -> None:
    former = replaced_since(fetched)
    places = [(cls, fetched.selector, side) for side in (False, True)]
    _change(cls, name, fetched.selector, {it[2]: former[it] for it in places if it in former})


def _alias(name: str, fetched: Selector, owner: type) -> Any:
    """A function for a method that is given another name, as in swizzling by hand."""

    def function(receiver: Any, *arguments: Any) -> Any:
        return _call(fetched, owner, receiver, arguments)

    selector = fetched.selector
    own = _bridge.methods(owner, False).get(selector)
    types = own or _bridge.methods(owner, True).get(selector)
    if types and selector_of(name).count(":") == selector.count(":"):
        _methods.method(types)(function)
    else:
        _methods.python_method(function)
    return function if own else classmethod(function)


def assign(cls: type, name: str, value: Any) -> None:
    """For `cls.name = value`."""
    if name in ("dealloc", "__del__") and _bridge.is_class(cls):
        if not hasattr(cls, "__objrt_finalizer__"):
            raise TypeError(
                f"{name} cannot be added: use objrt.hook({cls.__name__}, 'dealloc', before=...)"
            )
        return install(cls, name, _finalizers.for_object(value) if name == "__del__" else value)
    if is_special(name) or not _bridge.is_class(cls):
        return install(cls, name, value)
    present = declaration(cls, name, _MISSING)
    # A class's variable may be assigned often.
    is_variable = present is not _MISSING and not hasattr(type(present), "__get__")
    if is_variable and not (_methods.is_function(value) or (cls, name) in _definitions):
        return install(cls, name, value)
    with _lock:
        if type(value) is Selector or type(value) is _bridge.Method:
            fetched = value if isinstance(value, Selector) else value.__func__
            owner = value.__objclass__ if isinstance(value, Selector) else value.__self__
            if owner is cls and fetched.__name__ == name:
                return _restore(cls, name, fetched)
            if isinstance(owner, type) and issubclass(cls, owner):
                value = _alias(name, fetched, owner)
        if _covered.get((cls, name), _MISSING) is value:
            return delete(cls, name)
        _patch(cls, name, value)


def _patch(cls: type, name: str, value: Any) -> None:
    known = _known(cls)
    own = _definitions.get((cls, name))
    selector = own[0].selector if own else _methods.selector_named(name, known)
    if not (definitions := _methods.read(name, value, known, selector)):
        is_method = (selector, False) in known or (selector, True) in known
        is_hidden = _methods.marking(value) is None
        if own or is_method and _is_compiled(cls) and not is_hidden:
            raise TypeError(f"{name} is a method of {cls.__name__}, which {value!r} cannot be")
        return install(cls, name, value)
    if cls.__name__ == "NSAutoreleasePool":
        raise TypeError("NSAutoreleasePool cannot be patched: each send uses one")
    stays_direct = is_direct(cls, name) and not _methods.marking(value)
    for it in definitions:
        # In Python the function would hide the compiled methods of subclasses.
        hides = _is_compiled(cls) and _bridge.known_types(it.selector)
        # Only a send gives it a `str` or a number as its receiver.
        if it.is_direct and (hides or getattr(cls, "__objrt_present__", None)):
            it.is_direct = not _methods.is_function(value)
        it.is_direct |= stays_direct and (_binds_class(it) or not it.is_for_class)
    present = vars(cls).get(name)
    if _is_compiled(cls) and not (own or present is None or isinstance(present, Selector)):
        _covered[cls, name] = present
    _change(cls, name, definitions[0].selector, {it.is_for_class: it for it in definitions})


def _binds_class(definition: Definition) -> bool:
    return isinstance(definition.value, classmethod | staticmethod)


def delete(cls: type, name: str) -> None:
    """For `del cls.name`. A compiled class gets back what it had."""
    with _lock:
        if own := _definitions.get((cls, name)):
            selector = own[0].selector
            sides = {
                it.is_for_class: _originals.get((cls, selector, it.is_for_class)) for it in own
            }
            return _change(cls, name, selector, {**sides})
        if isinstance(vars(cls).get(name), Selector):
            raise AttributeError(f"{name} is not a method that Python gave {cls.__name__}")  # noqa: TRY004
        type.__delattr__(cls, name)
        _bridge.forget_methods()


def _search_path(start: type, selector: str, side: bool) -> Iterator[_Place]:
    classes = list(filter(_bridge.is_class, start.__mro__))
    yield from ((it, selector, side) for it in classes)
    if side:
        yield classes[-1], selector, False


def _call(fetched: Selector, start: type, receiver: Any, arguments: tuple[Any, ...]) -> Any:
    """Runs the method that a search from the class found when the selector was fetched."""
    former, selector = replaced_since(fetched), fetched.selector
    proxy = getattr(receiver, "__objc__", receiver)
    side = isinstance(proxy, type)
    if not issubclass(proxy if side else type(proxy), start):
        raise TypeError(f"the receiver is not a {start.__name__}")
    path = list(_search_path(start, selector, side))
    has_override = (_bridge.address(proxy), selector) in _overrides
    if start is type(proxy) and not has_override and not former.keys() & path:
        return _bridge.send(proxy, selector, arguments)
    for place in path:
        if state := former.get(place):
            if state.definition:
                return state.definition.body(receiver, *arguments)
            return state.code(proxy, *arguments)
        if place not in former and (code := _bridge.own_code(*place)):
            if place[2] != side:
                return code(proxy, *arguments)
            return make_selector(place[0], fetched.__name__, selector)(proxy, *arguments)
    raise AttributeError(f"{start.__name__} had no method for the selector {selector}")


def call_unbound(fetched: Selector, receiver: Any, arguments: tuple[Any, ...]) -> Any:
    """For a selector that was fetched before a patch."""
    return _call(fetched, fetched.__objclass__, receiver, arguments)


def call_bound(fetched: Selector, receiver: Any, arguments: tuple[Any, ...]) -> Any:
    """For a method that was fetched before a patch, or a class's that is given an instance."""
    if not isinstance(receiver, type):
        return _call(fetched, type(receiver), receiver, arguments)
    if len(arguments) == fetched.selector.count(":") + 1 and isinstance(arguments[0], receiver):
        return _call(fetched, receiver, arguments[0], arguments[1:])
    if not fetched.history:
        return _bridge.send(receiver, fetched.selector, arguments)
    return _call(fetched, receiver, receiver, arguments)


class _Override:
    """The handler that runs an object's own attribute for its method. The object's hook owns it."""

    def __init__(self, name: str) -> None:
        self._name = name

    def __call__(self, call: _bridge.Call) -> Any:
        function = vars(call.receiver).get(self._name)
        return function(*call.args) if _methods.is_function(function) else call.original()


# By the object's address, and the selector.
_overrides: WeakValueDictionary[tuple[int, str], _Override] = WeakValueDictionary()


def override(instance: Any, name: str) -> None:
    """Comes after a function has been assigned to an instance of a Python class."""
    selector = getattr(declaration(type(instance), name), "selector", None)
    if not isinstance(selector, str):
        selector = _methods.selector_named(name, {})
    key = _bridge.address(instance), selector
    if name not in vars(instance) or key in _overrides or is_special(name):
        return
    if selector in ("dealloc", "retain", "release", "autorelease"):
        return
    if _bridge.method_types(instance, selector):
        with _lock:
            handler = _overrides[key] = _Override(name)
            _bridge.Tokens(instance, selector, (None, handler, None), False, False, True)
            revise(selector, None, None)
