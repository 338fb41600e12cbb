"""Python's attributes as the keys of key-value coding and observing."""

import functools
import inspect
from collections.abc import Callable, Collection
from typing import Any

from . import _bridge
from ._methods import Known, is_function
from ._selectors import declaration, is_special, make_selector

_MISSING = object()
# The addresses of the instances of Python's classes that have observers.
observed: set[int] = set()


def _is_attribute(instance: Any, name: str) -> bool:
    """A method is left to the Foundation, as is all that a compiled class has in Python."""
    if name in vars(instance):
        return True
    owner = next((it for it in type(instance).__mro__ if name in vars(it)), None)
    if owner is None or not owner.__dictoffset__ or is_special(name):
        return False
    return not is_function(vars(owner)[name])


def _name_for(instance: Any, key: str, accessors: Collection[str]) -> str | None:
    """As for an ivar, `_key` counts if there is no accessor."""
    if _is_attribute(instance, key):
        return key
    if _is_attribute(instance, "_" + key) and not _has_any(instance, accessors):
        return "_" + key if type(instance).accessInstanceVariablesDirectly() else None
    return None


def _has_any(instance: Any, selectors: Collection[str]) -> bool:
    return any(_bridge.method_types(instance, it) for it in selectors)


def _capitalized(key: str) -> str:
    return key[:1].upper() + key[1:]


def _get(inherited: Callable[..., Any], instance: Any, key: Any) -> Any:
    text = str(key)
    getters = text, "get" + _capitalized(text), "is" + _capitalized(text)
    if name := _name_for(instance, text, getters):
        return getattr(instance, name)
    if hasattr(type(instance), "__getattr__") and not _has_any(instance, getters):
        value = getattr(instance, text, _MISSING)
        if value is not _MISSING and not is_function(value):
            return value
    return inherited(instance, key)


def _set(inherited: Callable[..., Any], instance: Any, value: Any, key: Any) -> None:
    text, cls = str(key), type(instance)
    if not _has_any(instance, [f"set{_capitalized(text)}:"]):
        name = _name_for(instance, text, ())
        if name is None and any(text in inspect.get_annotations(it) for it in cls.__mro__):
            name = text
        declared = declaration(cls, name or "")
        if name and not (isinstance(declared, property) and declared.fset is None):
            return notifying(instance, text, lambda: setattr(instance, name, value))
    inherited(instance, value, key)


def _note_observers(inherited: Callable[..., Any], instance: Any, information: Any) -> None:
    (observed.add if information else observed.discard)(_bridge.address(instance))
    inherited(instance, information)


def notifying(instance: Any, key: str, change: Callable[[], None]) -> None:
    """Makes the change, and tells the object's observers."""
    is_observed = _bridge.address(instance) in observed and not key.startswith("_")
    if not (is_observed and type(instance).automaticallyNotifiesObserversForKey_(key)):
        return change()
    _bridge.send(instance, "willChangeValueForKey:", (key,))
    try:
        change()
    finally:
        _bridge.send(instance, "didChangeValueForKey:", (key,))


def methods_for(
    base: type, known: Known, own: Collection[str]
) -> list[tuple[str, str, Callable[..., Any], bool]]:
    """What the first Python class below a compiled one needs, beside its own selectors."""
    if base.__dictoffset__ or ("valueForUndefinedKey:", False) not in known:
        return []
    choices: dict[Callable[..., Any], list[str]] = {
        _get: ["valueForKey:", "valueForUndefinedKey:"],
        _set: ["setValue:forKey:", "setValue:forUndefinedKey:"],
        _note_observers: ["setObservationInfo:"],
    }
    methods: list[tuple[str, str, Callable[..., Any], bool]] = []
    for function, selectors in choices.items():
        if selector := next((it for it in selectors if it not in own), None):
            body = functools.partial(function, functools.partial(_send_to_super, base, selector))
            methods.append((selector, known[selector, False], body, False))
    return methods


def _send_to_super(base: type, selector: str, instance: Any, *arguments: Any) -> Any:
    return make_selector(base, "", selector)(instance, *arguments)
