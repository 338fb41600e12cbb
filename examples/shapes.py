"""Defines a class in Python, sends it a struct, hooks it, and survives an unknown selector.

Run it as: python3 shapes.py [path/to/libobjrt.so]
"""

import ctypes
import sys
import threading
from ctypes import CFUNCTYPE, byref, c_bool, c_char_p, c_double, c_size_t, c_uint, c_uint64
from ctypes import c_void_p as ptr
from typing import Any

objrt = ctypes.CDLL(sys.argv[1] if len(sys.argv) > 1 else "libobjrt.so.0")
Handler = CFUNCTYPE(None, ptr, ptr)
ASPECT_POSITION_AFTER = 0

prototypes: dict[str, list[Any]] = {
    "sel_registerName": [ptr, c_char_p],
    "objc_getClass": [ptr, c_char_p],
    "objc_allocateClassPair": [ptr, ptr, c_char_p, c_size_t],
    "objc_registerClassPair": [None, ptr],
    "class_addMethod": [c_bool, ptr, ptr, ptr, c_char_p],
    "objc_release": [None, ptr],
    "objrt_lastError": [c_char_p],
    "objrt_setUnrecognizedSelectorHandler": [ptr, Handler],
    "aspect_hookClass": [c_uint64, ptr, ptr, c_uint, Handler, ptr, ptr, ptr],
    "aspect_remove": [c_bool, c_uint64, ptr],
    "aspect_getReturnValue": [None, ptr, ptr],
    "aspect_setReturnValue": [None, ptr, ptr],
}
for name, types in prototypes.items():
    getattr(objrt, name).restype, *getattr(objrt, name).argtypes = types

pending = threading.local()


class Size(ctypes.Structure):
    _fields_ = (("width", c_double), ("height", c_double))


def note_unrecognized(_receiver: int, _selector: int) -> None:
    # An exception cannot cross C frames, so `send` raises it once the runtime has returned.
    pending.error = AttributeError(objrt.objrt_lastError().decode())


def send(result_type: Any, receiver: int, selector: bytes, *arguments: Any) -> Any:
    """Sends a message. The arguments are ctypes values, which give the call its type."""
    method_type = CFUNCTYPE(result_type, ptr, ptr, *map(type, arguments))
    message = ctypes.cast(objrt.objc_msgSend, method_type)
    result = message(receiver, objrt.sel_registerName(selector), *arguments)
    if error := vars(pending).pop("error", None):
        raise error
    return result


def area_of(_self: int, _cmd: int, size: Size) -> float:
    return float(size.width * size.height)


def double_result(info: int, _context: int) -> None:
    result = c_double()
    objrt.aspect_getReturnValue(info, byref(result))
    objrt.aspect_setReturnValue(info, byref(c_double(2 * result.value)))


# The runtime keeps only the address of a callback, so each must stay referenced while in use.
unrecognized = Handler(note_unrecognized)
area_imp = CFUNCTYPE(c_double, ptr, ptr, Size)(area_of)
doubler = Handler(double_result)

objrt.objrt_setUnrecognizedSelectorHandler(unrecognized)
area = objrt.sel_registerName(b"areaOf:")
cls = objrt.objc_allocateClassPair(objrt.objc_getClass(b"NSObject"), b"Surveyor", 0)
objrt.class_addMethod(cls, area, area_imp, b"d@:{Size=dd}")
objrt.objc_registerClassPair(cls)

surveyor = send(ptr, cls, b"new")
print(f"area: {send(c_double, surveyor, b'areaOf:', Size(3, 4)):g}")
token = objrt.aspect_hookClass(cls, area, ASPECT_POSITION_AFTER, doubler, None, None, None)
print(f"hooked: {send(c_double, surveyor, b'areaOf:', Size(3, 4)):g}")
objrt.aspect_remove(token, None)
print(f"unhooked: {send(c_double, surveyor, b'areaOf:', Size(3, 4)):g}")
try:
    send(None, surveyor, b"fly")
except AttributeError as error:
    print(f"error: {error}")
objrt.objc_release(surveyor)
