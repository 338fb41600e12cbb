"""Import this before rubicon.objc, to run that on objrt and GNUstep Base."""

# mypy: disable-error-code="import-untyped"

import platform
from typing import Any
from unittest.mock import patch

LIBRARIES = {
    # Rubicon looks for the blocks runtime in the C library. A handle of objrt leads to both.
    "c": "libobjrt.so.0",
    "objc": "libobjrt.so.0",
    "Foundation": "libgnustep-base.so",
}

# Rubicon reads these as properties, as Apple's Foundation has them. Base declares plain methods.
PROPERTIES = {
    "NSData": ["length"],
    "NSDictionary": ["count"],
    "NSNumber": ["boolValue", "doubleValue", "longLongValue", "objCType", "unsignedLongLongValue"],
    "NSString": ["length"],
}

with (
    patch("ctypes.util.find_library", LIBRARIES.get),
    # Rubicon chooses objc_msgSend_stret by the processor's name, which Debian leaves empty.
    patch("platform.processor", platform.machine),
):
    from rubicon.objc import NSObject, ObjCClass, ObjCInstance, objc_id, objc_method, runtime, types

# Rubicon autoreleases at any time, and Debian's Base logs each object that finds no pool.
runtime.libobjc.objc_autoreleasePoolPush()


def describe(receiver: objc_id, _selector: runtime.SEL) -> int | None:
    address: int | None = runtime.send_message(receiver, "description", restype=objc_id).value
    return address


# Rubicon's repr needs this method, which Base lacks.
runtime.add_method(NSObject, "debugDescription", describe, [objc_id, objc_id, runtime.SEL])

call_method = objc_method.__call__


def call_sparing_the_dying(method: Any, receiver: objc_id, *arguments: Any) -> Any:
    """Rubicon autoreleases the `self` of `dealloc`, which Debian's Base would release once freed."""
    if method.py_method.__name__ != "dealloc":
        return call_method(method, receiver, *arguments)
    dying = ObjCInstance(receiver)
    try:
        return call_method(method, receiver, *arguments)
    finally:
        del ObjCInstance._cached_objects[dying.ptr.value]
        vars(dying).update(ptr=objc_id(), _as_parameter_=objc_id())


objc_method.__call__ = call_sparing_the_dying

for class_name, names in PROPERTIES.items():
    for name in names:
        ObjCClass(class_name).declare_property(name)

# Base's own names for these structs, and the form that a block has where GCC built it.
for encoding, ctype in {
    b"{_NSPoint=dd}": types.NSPoint,
    b"{_NSSize=dd}": types.NSSize,
    b"{_NSRect={_NSPoint=dd}{_NSSize=dd}}": types.NSRect,
    b"^{?=^vii^?}": runtime.objc_block,
}.items():
    types.register_encoding(encoding, ctype)
