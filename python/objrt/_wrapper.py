"""A plain Python object as an Objective-C one, which a collection can hold, compare and sort."""

from typing import Any

from . import _bridge, classes
from ._errors import ObjCError
from ._process import new_lock

NAME = "ObjrtPythonObject"
_lock = new_lock()


def _no_such_key(value: Any, key: Any) -> ObjCError:
    reason = f'{type(value).__name__} has no attribute for the key "{key}"'
    return ObjCError("NSUnknownKeyException", reason)


class _Methods:
    """Each is given the Python object as its receiver, since that stands for its wrapper."""

    def description(self) -> str:
        return str(self)

    def isEqual_(self, other: Any) -> bool:
        return self is other or not isinstance(other, _bridge.Proxy) and bool(self == other)

    def hash(self) -> int:
        return hash(self if type(self).__hash__ else type(self)) % 2**64  # type: ignore[truthy-function]

    def compare_(self: Any, other: Any) -> int:
        return -1 if self < other else int(other < self)

    def copyWithZone_(self, _: Any) -> Any:
        return self

    def valueForKey_(self, key: Any) -> Any:
        if key == "self":
            return self
        try:
            value = getattr(self, str(key))
        except AttributeError as error:
            if error.name != key:
                raise
            if key == "description":
                return str(self)
            raise _no_such_key(self, key) from None
        return value() if getattr(value, "__self__", None) is self else value

    def setValue_forKey_(self, value: Any, key: Any) -> None:
        if not (hasattr(type(self), key) or hasattr(self, key)):
            raise _no_such_key(self, key)
        setattr(self, str(key), value)


def _present(wrapper: Any) -> Any:
    return vars(wrapper).get("value", wrapper)


def wrap(value: Any) -> Any:
    """A new wrapper. Python gets the value back wherever that is returned."""
    with _lock:
        if (cls := _bridge.find_class(NAME)) is None:
            root: Any = classes.NSObject
            namespace = {"__objrt_present__": staticmethod(_present)}
            cls = type(root)(NAME, (_Methods, root), namespace, protocols=["NSCopying"])
    wrapper = _bridge.send(cls, "new", is_raw=True)
    vars(wrapper)["value"] = value
    return wrapper
