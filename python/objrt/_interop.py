"""Addresses, for use beside ctypes and cffi."""

import ctypes
from typing import Any

from . import _bridge
from ._bridge import Pointer


def address(value: Any) -> int:
    """The address of an object or a class. It is valid while the Python object is alive."""
    return _bridge.address(getattr(value, "__objc__", value))


def from_address(address: int) -> Any:
    """The object at an address, which must be that of a live object. None for zero."""
    cell = ctypes.c_void_p(address)
    return Pointer(ctypes.addressof(cell), "@").value


def variable(name: str, type: str = "@") -> Any:
    """The value of a global variable, such as `"NSDefaultRunLoopMode"`, with that type encoding."""
    try:
        cell = ctypes.c_char.in_dll(ctypes.CDLL(None), name)
    except ValueError:
        raise LookupError(f"no library with global symbols has the variable {name!r}") from None
    return Pointer(ctypes.addressof(cell), type).value
