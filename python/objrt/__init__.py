"""Objective-C from Python, on the objrt runtime.

>>> import objrt
>>> class Account(objrt.classes.NSObject):
...     @objrt.method("q@:q")
...     def deposit_(self, amount):
...         return amount + 1
>>> with objrt.hook("-[Account deposit:]", before=lambda call: print(call.args)):
...     Account.new().deposit_(10)
[10]
11

Each colon of a selector is an underscore. References and autorelease pools are managed for you.
"""

from . import _library

# The native module takes the runtime's functions from the process.
_library.load_runtime()

from . import (  # noqa: F401
    _collections,
    _data,
    _mistakes,
    _threads,
    _unretained,
    _variadics,
    classes,
    protocols,
)
from ._blocks import block, declare_block
from ._bridge import Call, Pointer
from ._c_values import NULL, Ref, struct
from ._errors import ObjCError
from ._foundation import load_foundation
from ._hooks import Hook, hook, hooks
from ._inspection import instances, ivars
from ._interop import address, from_address, variable
from ._main_thread import on_main
from ._methods import method, python_method
from ._objects import Object
from ._selectors import send
from ._values import to_objc, to_python

__all__ = [
    "NULL",
    "Call",
    "Hook",
    "ObjCError",
    "Object",
    "Pointer",
    "Ref",
    "address",
    "block",
    "classes",
    "declare_block",
    "from_address",
    "hook",
    "hooks",
    "instances",
    "ivars",
    "load_foundation",
    "method",
    "on_main",
    "protocols",
    "python_method",
    "send",
    "struct",
    "to_objc",
    "to_python",
    "variable",
]
