"""Looks into a program's objects."""

from collections.abc import Iterator, Mapping
from typing import Any

from . import _bridge, classes

# By Cocoa's convention these are not retained. Only ARC records how an ivar keeps its object.
_UNRETAINED = {"delegate", "dataSource", "target"}


def instances(cls: Any) -> list[Any]:
    """The live instances of a class and its subclasses. The class may be given by its name."""
    return _bridge.instances(getattr(classes, cls) if isinstance(cls, str) else cls)


class Ivars(Mapping[str, Any]):
    """An object's instance variables by name, with those that it inherits."""

    def __init__(self, proxy: _bridge.Proxy) -> None:
        self._variables = dict(_bridge.variables(proxy))

    def __getitem__(self, name: str) -> Any:
        return self._variables[name].load()

    def __setitem__(self, name: str, value: Any) -> None:
        self._variables[name].store(value, name.lstrip("_") in _UNRETAINED)

    def __contains__(self, name: object) -> bool:
        return name in self._variables

    def __iter__(self) -> Iterator[str]:
        return iter(self._variables)

    def __len__(self) -> int:
        return len(self._variables)

    def __repr__(self) -> str:
        items = (f"{name!r}: {it.describe()}" for name, it in self._variables.items())
        return "{" + ", ".join(items) + "}"


def ivars(obj: Any) -> Ivars:
    """A mapping of the object's instance variables, which can be assigned into.

    An object is stored as ARC would store it. Without ARC it is retained and the old one released,
    unless the ivar is a delegate, a data source or a target, or backs an `assign` property.
    """
    proxy = getattr(obj, "__objc__", obj)
    if not isinstance(proxy, _bridge.Proxy):
        raise TypeError(f"expected an Objective-C instance, not {type(obj).__name__}")
    return Ivars(proxy)
