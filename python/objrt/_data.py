"""`NSData` as a sequence of bytes, and as a buffer."""

import ctypes
from typing import Any

from . import _bridge, classes
from ._errors import ObjCError
from ._objects import Object, extends

# GNUstep Base moves the bytes only in the first. A subclass of another's need have only the second.
_RESIZERS = "setCapacity:", "setLength:", "appendBytes:length:"
_NO_BYTES = ctypes.c_char()


class _InUse(ObjCError, BufferError):
    """It is thrown also at a caller that is not Python."""


def _refuse(_: _bridge.Call) -> None:
    raise _InUse("NSGenericException", "the data cannot be resized while Python has a view of it")


class _Pin:
    """Keeps mutable data's bytes in place for as long as it lives, as a view of a `bytearray` does."""

    def __init__(self, data: Any) -> None:
        self._data = data
        self._hooks: list[_bridge.Tokens] = []
        for selector in _RESIZERS:
            if _bridge.method_types(data, selector):
                handlers = _refuse, None, None
                self._hooks.append(_bridge.Tokens(data, selector, handlers, False, False, True))

    def __del__(self) -> None:
        for hook in self._hooks:
            hook.remove()


def export(data: Any) -> tuple[Any, int, int, bool]:
    """What keeps the bytes in place, their address, their count, and whether they are read-only."""
    is_mutable = isinstance(data, classes.NSMutableData)
    owner = _Pin(data) if is_mutable else data
    length = _bridge.send(data, "length")
    start = _bridge.send(data, "mutableBytes" if is_mutable else "bytes") if length else None
    address = ctypes.addressof(_NO_BYTES) if start is None else start.address
    return owner, address, 0 if start is None else length, not is_mutable


def check_place(data: Any, address: int) -> None:
    """Comes before each use of a pointer from `bytes` or `mutableBytes`."""
    is_mutable = all(_bridge.method_types(data, it) for it in ("bytes", "mutableBytes"))
    if is_mutable and getattr(_bridge.send(data, "bytes"), "address", None) != address:
        raise ReferenceError("the data has been resized, and its bytes have moved")


@extends("NSData")
class _Data:
    __objrt_bases__ = (_bridge.Exporter,)
    __eq__ = Object.__eq__

    def __bytes__(self) -> bytes:
        return bytes(_bridge.send(self, "bytes").read(length)) if (length := len(self)) else b""

    def __hash__(self) -> int:
        return hash(bytes(self))

    def __len__(self: Any) -> int:
        return int(self.length())

    def __getitem__(self: Any, index: Any) -> int | bytes:
        with memoryview(self) as view:
            return view[index].tobytes() if isinstance(index, slice) else int(view[index])

    def __contains__(self, part: Any) -> bool:
        return part in bytes(self)

    def __iter__(self) -> Any:
        return iter(bytes(self))


@extends("NSMutableData")
class _MutableData:
    def __setitem__(self: Any, index: Any, value: Any) -> None:
        with memoryview(self) as view:
            view[index] = value
