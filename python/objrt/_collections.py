"""A Foundation's collections as Python's sequences, mappings and sets."""

import operator
from collections.abc import (
    Iterable,
    Iterator,
    Mapping,
    MutableMapping,
    MutableSequence,
    MutableSet,
    Sequence,
)
from collections.abc import Set as AbstractSet
from typing import Any

from ._blocks import block
from ._objects import Object, either, extends
from ._selectors import send
from ._values import element, from_element


class _Collection:
    """What must come before the methods that `collections.abc` gives."""

    __eq__ = Object.__eq__
    __hash__ = Object.__hash__

    def __len__(self: Any) -> int:
        return int(self.count())


def _position(array: Any, index: int) -> int:
    try:
        return range(len(array))[operator.index(index)]
    except IndexError:
        raise IndexError("array index out of range") from None


@extends("NSArray", "NSOrderedSet", without="count")
class _Array(_Collection, Sequence[Any]):
    __objrt_interface__: type = Sequence

    def __getitem__(self: Any, index: int | slice) -> Any:
        if isinstance(index, slice):
            return [self[each] for each in range(len(self))[index]]
        return from_element(self.objectAtIndex_(_position(self, index)))


@extends("NSMutableArray", without="count")
class _MutableArray(_Array, MutableSequence[Any]):
    __objrt_interface__ = MutableSequence

    def __setitem__(self: Any, index: int | slice, value: Any) -> None:
        if isinstance(index, slice):
            items = list(self)
            items[index] = value
            self.setArray_(items)
        else:
            self.replaceObjectAtIndex_withObject_(_position(self, index), element(value))

    def __delitem__(self: Any, index: int | slice) -> None:
        several = range(len(self))[index] if isinstance(index, slice) else [_position(self, index)]
        for each in sorted(several, reverse=True):
            self.removeObjectAtIndex_(each)

    def insert(self: Any, index: int, value: Any) -> None:
        self.insertObject_atIndex_(element(value), len(range(len(self))[:index]))


@extends("NSDictionary")
class _Dictionary(_Collection, Mapping[Any, Any]):
    __objrt_interface__: type = Mapping

    def __getitem__(self: Any, key: Any) -> Any:
        if (value := self.objectForKey_(element(key))) is None:
            raise KeyError(key)
        return from_element(value)

    def __iter__(self: Any) -> Iterator[Any]:
        yield from self.allKeys()


@extends("NSMutableDictionary")
class _MutableDictionary(_Dictionary, MutableMapping[Any, Any]):
    __objrt_interface__ = MutableMapping

    def __setitem__(self: Any, key: Any, value: Any) -> None:
        self.setObject_forKey_(element(value), element(key))

    def __delitem__(self: Any, key: Any) -> None:
        if key not in self:
            raise KeyError(key)
        self.removeObjectForKey_(element(key))


@extends("NSSet")
class _Set(_Collection, AbstractSet[Any]):
    __objrt_interface__: type = AbstractSet

    def __contains__(self: Any, value: object) -> bool:
        return bool(self.containsObject_(element(value)))

    def __iter__(self: Any) -> Iterator[Any]:
        yield from self.allObjects()

    # An array's selectors are the same, and their block has an index too.
    def enumerateObjectsUsingBlock_(self, function: Any) -> None:
        self.enumerateObjectsWithOptions_usingBlock_(0, function)

    def enumerateObjectsWithOptions_usingBlock_(self, options: int, function: Any) -> None:
        visit = function if isinstance(function, Object) else block("v@?@^c", function)
        send(self, "enumerateObjectsWithOptions:usingBlock:", options, visit)

    @classmethod
    def _from_iterable(cls, values: Iterable[Any]) -> set[Any]:
        return set(values)


@extends("NSMutableSet")
class _MutableSet(_Set, MutableSet[Any]):
    __objrt_interface__ = MutableSet

    def add(self: Any, value: Any) -> None:
        self.addObject_(element(value))

    def discard(self: Any, value: Any) -> None:
        self.removeObject_(element(value))


@extends("NSEnumerator")
class _Enumerator:
    def __iter__(self: Any) -> Iterator[Any]:
        while (value := self.nextObject()) is not None:
            yield from_element(value)


class _IdlePool:
    """What Python gets for an `NSAutoreleasePool`. Each send has a pool, which would end this one."""

    def init(self) -> "_IdlePool":
        return self

    def drain(self) -> None:
        """There is nothing to release."""

    release = drain


@extends("NSAutoreleasePool")
class _Pool:
    alloc = new = either(lambda _: _IdlePool())
    allocWithZone_ = either(lambda _, zone: _IdlePool())
