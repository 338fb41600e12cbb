"""Python's strings, numbers, bytes and collections as a Foundation's objects, and back."""

import inspect
import numbers
import os
from array import array
from collections.abc import Mapping, Sequence
from collections.abc import Set as AbstractSet
from datetime import UTC, date, datetime, time
from decimal import Decimal
from functools import partial
from pathlib import Path
from types import ModuleType
from typing import Any
from weakref import WeakValueDictionary

from . import _bridge, _wrapper, classes
from ._bridge import Proxy
from ._c_values import Ref
from ._errors import ObjCError
from ._objects import Object, extends

_UTF8 = 4
_BYTE_ORDER_MARK = "\ufeff"
_CONVERTED = (
    int,
    float,
    bytes,
    bytearray,
    list,
    tuple,
    Mapping,
    AbstractSet,
    Sequence,
    date,
    Decimal,
    os.PathLike,
)


def has_foundation() -> bool:
    """Whether a Foundation is loaded, by whatever means."""
    return _bridge.find_class("NSArray") is not None


def _make(cls: Any, selector: str, *arguments: Any) -> Any:
    return _bridge.send(cls, selector, arguments, is_raw=True)


def _make_string(text: str) -> Any:
    if text.startswith(_BYTE_ORDER_MARK) and has_foundation():
        # A Foundation drops that from the start of a new string.
        return _make(_make_string(" " + text), "substringFromIndex:", 1)
    if "\0" in text and has_foundation():
        data = text.encode()
        return _make(
            classes.NSString.alloc(), "initWithBytes:length:encoding:", data, len(data), _UTF8
        )
    return _make(classes.NSString, "stringWithUTF8String:", text)


def text_of(string: Any) -> str:
    """The characters of an `NSString`."""
    if not hasattr(string, "getCharacters_range_"):
        return str(string.UTF8String() or b"", errors="replace")
    length = string.length()
    units = bytearray(2 * length + 2)
    string.getCharacters_range_(units, (0, length))
    return units[:-2].decode("utf-16-le", "surrogatepass")


def element(value: Any) -> Any:
    """For a collection, which holds None as `NSNull`."""
    return classes.NSNull.null() if value is None else value


def from_element(value: Any) -> Any:
    """None for `NSNull`."""
    return None if type(value).__name__ == "NSNull" else value


def _make_collection(cls: Any, selector: str, *columns: Any) -> Any:
    elements = [tuple(map(element, column)) for column in columns]
    return _make(cls, selector, *elements, len(elements[0]))


def _is_path(value: Any) -> bool:
    """A `MagicMock` claims to be one."""
    return isinstance(value, os.PathLike) and not (callable(value) or isinstance(value, Proxy))


def paths_as_text(value: Any) -> Any:
    """For an argument that is a path as a string, or a list of those."""
    if type(value) in (list, tuple):
        return type(value)(map(paths_as_text, value))
    return os.fsdecode(value) if _is_path(value) else value


def _is_plain_object(value: Any) -> bool:
    """Whether it has attributes to be keys, and is not more likely to be a mistake."""
    has_attributes = hasattr(value, "__dict__") or hasattr(type(value), "__slots__")
    return has_attributes and not (
        inspect.isroutine(value)
        or isinstance(value, type | partial | _bridge.Method | Ref | ModuleType | numbers.Number)
    )


def to_proxy(value: Any) -> Any:
    """The object for a value that is not a proxy."""
    if isinstance(value, Presented):
        return value.__objc__
    if isinstance(value, str):
        return _make_string(value)
    kind = type(value).__name__
    if not (isinstance(value, _CONVERTED) or _is_plain_object(value)):
        hint = ": a block needs its types, from objrt.block" if callable(value) else ""
        raise TypeError(f"expected an Objective-C object, not {kind}{hint}")
    if not has_foundation():
        raise TypeError(f"expected an Objective-C object: {kind} needs objrt.load_foundation()")
    match value:
        case bool():
            return _make(classes.NSNumber, "numberWithBool:", value)
        case int() if value < 1 << 63:
            return _make(classes.NSNumber, "numberWithLongLong:", value)
        case int():
            return _make(classes.NSNumber, "numberWithUnsignedLongLong:", value)
        case float():
            return _make(classes.NSNumber, "numberWithDouble:", value)
        case bytes() | bytearray():
            cls = classes.NSData if isinstance(value, bytes) else classes.NSMutableData
            return _make(cls, "dataWithBytes:length:", bytes(value), len(value))
        case list() | tuple():
            cls = classes.NSArray if isinstance(value, tuple) else classes.NSMutableArray
            return _make_collection(cls, "arrayWithObjects:count:", value)
        case AbstractSet():
            cls = classes.NSSet if isinstance(value, frozenset) else classes.NSMutableSet
            return _make_collection(cls, "setWithObjects:count:", value)
        case Mapping():
            selector = "dictionaryWithObjects:forKeys:count:"
            return _make_collection(classes.NSMutableDictionary, selector, value.values(), value)
        case memoryview() | array():
            return to_proxy(value.tobytes())
        case Sequence():
            return to_proxy(list(value))
        case Decimal():
            if value.is_infinite():
                raise OverflowError("an NSDecimalNumber cannot be infinite")
            selector, locale = "decimalNumberWithString:locale:", {"NSDecimalSeparator": "."}
            return _make(classes.NSDecimalNumber, selector, format(value, "f"), locale)
        case date():
            moment = value if isinstance(value, datetime) else datetime.combine(value, time())
            return _make(classes.NSDate, "dateWithTimeIntervalSince1970:", moment.timestamp())
        case _ if _is_path(value):
            return _make(classes.NSURL, "fileURLWithPath:", Path(os.fsdecode(value)).absolute())
        case _:
            return _wrapper.wrap(value)


def to_objc(value: Any) -> Any:
    """The object that a value becomes as an argument. A list, a dict or a set is copied."""
    if value is None or isinstance(value, Proxy) or _bridge.is_class(value):
        return value
    return to_proxy(value)


def to_python(value: Any) -> Any:
    """A deep copy as Python's own types. An object that has no such form stays as it is."""
    if isinstance(value, String):
        return str(value)
    if isinstance(value, Integer | Real):
        return +value
    if not isinstance(value, Object):
        return value
    if isinstance(value, Mapping):
        return {_hashable(key): to_python(item) for key, item in value.items()}
    if isinstance(value, AbstractSet):
        return set(map(_hashable, value))
    if isinstance(value, Sequence):
        return list(map(to_python, value))
    ancestors = {cls.__name__ for cls in type(value).__mro__}
    if "NSString" in ancestors:
        return str(value)
    if "NSNumber" in ancestors and value.__objrt_present__:
        return to_python(_present_number(value))
    if _wrapper.NAME in ancestors:
        return value.value
    if "NSDate" in ancestors:
        return datetime.fromtimestamp(value.timeIntervalSince1970(), UTC)
    if "NSURL" in ancestors and value.isFileURL():
        return Path(value.path())
    return bytes(value) if "NSData" in ancestors else from_element(value)


def _hashable(value: Any) -> Any:
    plain = to_python(value)
    return value if isinstance(plain, list | dict | set) else plain


class Presented:
    """A Python value that stands for an immutable object, and has that object's methods too."""

    __objc__: Any

    def __getattr__(self, name: str) -> Any:
        if name == "__objc__":
            raise AttributeError(name)
        return getattr(self.__objc__, name)

    def __dir__(self) -> list[str]:
        return sorted({*super().__dir__(), *dir(self.__objc__)})

    def __reduce__(self) -> tuple[Any, ...]:
        plain = to_python(self)
        return type(plain), (plain,)


class String(Presented, str):
    """An immutable `NSString`."""


class Integer(Presented, int):
    """An `NSNumber` that holds an integer."""


class Real(Presented, float):
    """An `NSNumber` that holds a floating-point number."""


_strings: WeakValueDictionary[int, String] = WeakValueDictionary()


def _present_string(proxy: Any) -> Any:
    if (string := _strings.get(id(proxy))) is None:
        try:
            string = String(text_of(proxy))
        except ObjCError:
            # A placeholder has no characters.
            return proxy
        string.__objc__ = proxy
        string = _strings.setdefault(id(proxy), string)
    return string


def _present_number(proxy: Any) -> Any:
    if type(proxy).__name__ == "NSBoolNumber":
        return bool(proxy.boolValue())
    number: Presented
    match proxy.objCType():
        case b"f" | b"d":
            number = Real(proxy.doubleValue())
        case b"Q" | b"L":
            number = Integer(proxy.unsignedLongLongValue())
        case _:
            number = Integer(proxy.longLongValue())
    number.__objc__ = proxy
    return number


@extends("NSString")
class _String:
    __objrt_present__ = staticmethod(_present_string)
    __eq__ = Object.__eq__

    def __str__(self: Any) -> str:
        return Object.__str__(self) if _bridge.is_unfinished(self) else text_of(self)

    def __hash__(self) -> int:
        return hash(str(self))

    def __len__(self) -> int:
        return len(str(self))

    def __getitem__(self, index: int | slice) -> str:
        return str(self)[index]

    def __contains__(self, part: Any) -> bool:
        return str(part) in str(self)


@extends("NSNumber")
class _Number:
    __objrt_present__ = staticmethod(_present_number)

    def __int__(self: Any) -> int:
        return int(self.longLongValue())

    def __float__(self: Any) -> float:
        return float(self.doubleValue())


@extends("NSMutableString", "NSDecimalNumber")
class _StaysProxy:
    __objrt_present__ = None


@extends("NSURL")
class _URL:
    def __fspath__(self: Any) -> str:
        if not self.isFileURL():
            raise TypeError(f"{self.absoluteString()} is not the URL of a file")
        return str(self.path())
