"""Python's forms of out-parameters, structs, and the floating-point types that Rust lacks."""

import ctypes
import struct as _struct
from collections import namedtuple
from dataclasses import dataclass
from typing import Any

from ._bridge import Pointer

NULL = Pointer(0)
"""A null pointer, for an argument where None would ask for a second result."""


@dataclass(slots=True)
class Ref:
    """A variable to pass by pointer. After the call, `value` is what the callee left in it.

    `type` is the encoding of the value. Only a `void *` needs it.
    """

    value: Any = None
    type: str | None = None


# By tag and number of fields.
STRUCTS: dict[tuple[str, int], type] = {}


def struct(tag: str, fields: str) -> Any:
    """Names the fields of the struct `{tag=...}`, and gives the named tuple that it then becomes.

    >>> Size = struct("Size", "width height")
    """
    named = namedtuple(tag.lstrip("_"), fields)  # type: ignore[misc]
    STRUCTS[tag, len(named._fields)] = named
    return named


def pack_float(number: float, size: int) -> bytes:
    """A `_Float16` or a `long double`."""
    return _struct.pack("e", number) if size == 2 else bytes(ctypes.c_longdouble(number))


def unpack_float(data: bytes) -> float:
    """A `_Float16` or a `long double`."""
    if len(data) == 2:
        return float(*_struct.unpack("e", data))
    return ctypes.c_longdouble.from_buffer_copy(data).value
