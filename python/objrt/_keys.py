"""Python's attributes as the keys of key-value coding and observing."""

import functools
import inspect
import re
from collections.abc import Callable, Collection
from types import FunctionType
from typing import Any

from . import _bridge, classes
from ._methods import Known, is_function
from ._selectors import declaration, is_special, make_selector

_MISSING = object()
_MUTATORS = "set{}:", "insertObject:in{}AtIndex:", "add{}Object:"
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
        return waypoints.keep(text, getattr(instance, name))
    if hasattr(type(instance), "__getattr__") and not _has_any(instance, getters):
        value = getattr(instance, text, _MISSING)
        if value is not _MISSING and not is_function(value):
            return waypoints.keep(text, value)
    return waypoints.keep(text, inherited(instance, key))


def _set(inherited: Callable[..., Any], instance: Any, value: Any, key: Any) -> None:
    text, cls = str(key), type(instance)
    if not _has_any(instance, [f"set{_capitalized(text)}:"]):
        name = _name_for(instance, text, ())
        if name is None and any(text in inspect.get_annotations(it) for it in cls.__mro__):
            name = text
        declared = declaration(cls, name or "")
        if name and not (isinstance(declared, property) and declared.fset is None):
            notifying(instance, text, lambda: setattr(instance, name, value))
            return
    inherited(instance, value, key)


def _set_by_path(inherited: Callable[..., Any], instance: Any, value: Any, path: Any) -> None:
    """A Foundation would change only its copy of a dict."""
    first, *keys = str(path).split(".")
    holder = getattr(instance, first) if keys and _is_attribute(instance, first) else None
    while isinstance(holder, dict) and len(keys) > 1:
        holder = holder.get(keys.pop(0))
        if not (holder is None or isinstance(holder, dict)):
            _bridge.send(converted(holder), "setValue:forKeyPath:", (value, ".".join(keys)))
            return
    if not isinstance(holder, dict):
        inherited(instance, value, path)
    elif value is None:
        notifying(instance, first, lambda: holder.pop(keys[0], None))
    else:
        notifying(instance, first, lambda: holder.__setitem__(keys[0], value))


def converted(value: Any) -> Any:
    """The array converts what is not yet an Objective-C object."""
    array = _bridge.send(classes.NSArray, "arrayWithObject:", (value,))
    return _bridge.send(array, "lastObject", is_raw=True)


def _has_observers(it: Any) -> bool:
    """The newer Base leaves an empty record on what a key path has led through."""
    record = _bridge.send(it, "observationInfo", (), "@@:")
    return record is not None and not (_has_any(record, ["isEmpty"]) and record.isEmpty())


class _Waypoints:
    """Base observes each object along a key path, and retains none. So one that may have no other
    owner, such as the copy of a dict, is kept here until it has no observers."""

    def __init__(self) -> None:
        self.keys: set[str] = set()
        self._kept: dict[int, Any] = {}
        self._limit = 8

    def keep(self, key: str, value: Any) -> Any:
        """An instance of a Python class is left to its owner, since it may be part of a cycle."""
        if key not in self.keys or value is None or isinstance(value, type):
            return value
        if isinstance(value, _bridge.Proxy) and type(value).__dictoffset__:
            return value
        return self.hold(value)

    def hold(self, value: Any) -> Any:
        if len(self._kept) > self._limit:
            for address, it in self._kept.copy().items():
                if it.retainCount() == 1 and not _has_observers(it):
                    self._kept.pop(address, None)
            self._limit = 8 + 2 * len(self._kept)
        value = converted(value)
        self._kept[_bridge.address(value)] = value
        return value


waypoints = _Waypoints()


class _ArrayOfKey:
    """The methods of a mutable array that stands for a list in an attribute."""

    owner: Any
    key: str
    name: str

    def _items(self) -> Any:
        return getattr(self.owner, self.name)

    def _change(self, method: str, *arguments: Any) -> None:
        notifying(self.owner, self.key, lambda: getattr(self._items(), method)(*arguments))

    def count(self) -> int:
        return len(self._items())

    def objectAtIndex_(self, index: int) -> Any:
        return classes.NSNull.null() if (item := self._items()[index]) is None else item

    def addObject_(self, item: Any) -> None:
        self._change("append", item)

    def insertObject_atIndex_(self, item: Any, index: int) -> None:
        self._change("insert", index, item)

    def removeObjectAtIndex_(self, index: int) -> None:
        self._change("__delitem__", index)

    def replaceObjectAtIndex_withObject_(self, index: int, item: Any) -> None:
        self._change("__setitem__", index, item)


@functools.cache
def _array_class() -> Any:
    base = classes.NSMutableArray
    return type(base)("ObjrtArrayOfKey", (_ArrayOfKey, base), {})


def _mutable(inherited: Callable[..., Any], instance: Any, key: Any, *, is_array: bool) -> Any:
    """With neither accessors nor an ivar, GNUstep Base would write over the object's class."""
    text = str(key)
    accessors = [it.format(_capitalized(text)) for it in _MUTATORS]
    if _has_any(instance, accessors) or not (name := _name_for(instance, text, ())):
        return inherited(instance, key)
    if is_array:
        array = _bridge.send(_array_class(), "alloc")
        array.owner, array.key, array.name = instance, text, name
        return array
    if not isinstance(value := getattr(instance, name), classes.NSMutableSet):
        raise TypeError(f"{name} must be an NSMutableSet: a Python set would be copied")
    return value


def _note_observers(inherited: Callable[..., Any], instance: Any, information: Any) -> None:
    (observed.add if information else observed.discard)(_bridge.address(instance))
    inherited(instance, information)


def notifying(instance: Any, key: str, change: Callable[[], Any]) -> Any:
    """Makes the change, and tells the object's observers."""
    is_observed = _bridge.address(instance) in observed and not key.startswith("_")
    if not (is_observed and type(instance).automaticallyNotifiesObserversForKey_(key)):
        return change()
    _bridge.send(instance, "willChangeValueForKey:", (key,))
    try:
        return change()
    finally:
        _bridge.send(instance, "didChangeValueForKey:", (key,))


def telling_observers(name: str, function: Any) -> Any:
    """For a method that Python calls directly. A Foundation sees a setter run only if that is sent."""
    match = re.fullmatch("set([A-Z][^_]*)_", name)
    if not (match and isinstance(function, FunctionType)) or hasattr(function, "__objrt_key__"):
        return function
    key = match[1] if match[1][1:2].isupper() else match[1][0].lower() + match[1][1:]

    @functools.wraps(function)
    def setter(self: Any, /, *arguments: Any, **keywords: Any) -> Any:
        if observed and isinstance(self, _bridge.Proxy):
            return notifying(self, key, lambda: function(self, *arguments, **keywords))
        return function(self, *arguments, **keywords)

    vars(setter)["__objrt_key__"] = key
    return setter


def methods_for(
    base: type, known: Known, own: Collection[str]
) -> list[tuple[str, str, Callable[..., Any], bool]]:
    """What the first Python class below a compiled one needs, beside its own selectors."""
    if base.__dictoffset__ or ("valueForUndefinedKey:", False) not in known:
        return []
    choices: dict[Callable[..., Any], list[str]] = {
        _get: ["valueForKey:", "valueForUndefinedKey:"],
        _set: ["setValue:forKey:", "setValue:forUndefinedKey:"],
        _set_by_path: ["setValue:forKeyPath:"],
        functools.partial(_mutable, is_array=True): ["mutableArrayValueForKey:"],
        functools.partial(_mutable, is_array=False): ["mutableSetValueForKey:"],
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
