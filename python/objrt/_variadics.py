"""A Foundation's variadic methods. Their encodings do not show the `...`, and a call that left it
out would read whatever was in the registers."""

import re
from collections.abc import Callable
from typing import Any

from . import _bridge
from ._objects import add, either
from ._selectors import name_of

_SPECIFIER = re.compile(r"%[-+ #0']*(\*|\d*)(?:\.(\*|\d*))?(hh|h|ll|l|q|z|t|j|L)?(.?)", re.DOTALL)


def _types_in_format(text: str) -> str:
    types = ""
    for width, precision, size, letter in _SPECIFIER.findall(text):
        is_long = size not in ("", "h", "hh")
        types += "i" * [width, precision].count("*")
        if letter in set("dicC"):
            types += "q" if is_long else "i"
        elif letter in set("ouxX"):
            types += "Q" if is_long else "I"
        elif letter in set("aAeEfFgG"):
            types += "D" if size == "L" else "d"
        elif letter in set("@K"):
            types += "@"
        elif letter in set("sp") and not size:
            types += "*" if letter == "s" else "Q"
        elif letter != "%":
            raise ValueError(f"the format has %{size}{letter}, which cannot be used from Python")
    return types


def _send(receiver: Any, selector: str, more_types: str, arguments: tuple[Any, ...]) -> Any:
    if (types := _bridge.method_types(receiver, selector)) is None:
        raise AttributeError(f"{receiver!r} has no method for the selector {selector}")
    result, *named = _bridge.split_types(types)
    return _bridge.send(receiver, selector, arguments, "".join([result, "@:", *named, more_types]))


def _ends_in_nil(selector: str) -> Callable[..., Any]:
    def method(receiver: Any, *objects: Any) -> Any:
        if any(it is None for it in objects[:-1]):
            raise TypeError(f"None would end the list of {selector} early: use NSNull.null()")
        return _send(receiver, selector, "@" * len(objects), (*objects, None))

    return method


def _has_format(selector: str) -> Callable[..., Any]:
    parts = selector.lower().split(":")
    index = next(index for index, part in enumerate(parts) if part.endswith("format"))

    def method(receiver: Any, *arguments: Any) -> Any:
        text = str(arguments[index]) if index < len(arguments) else ""
        return _send(receiver, selector, _types_in_format(text), arguments)

    return method


for _kind, _class, _selectors in [
    (_ends_in_nil, "NSArray", "arrayWithObjects: initWithObjects:"),
    (_ends_in_nil, "NSSet", "setWithObjects: initWithObjects:"),
    (_ends_in_nil, "NSOrderedSet", "orderedSetWithObjects: initWithObjects:"),
    (_ends_in_nil, "NSDictionary", "dictionaryWithObjectsAndKeys: initWithObjectsAndKeys:"),
    (_has_format, "NSString", "stringWithFormat: localizedStringWithFormat: initWithFormat:"),
    (_has_format, "NSString", "initWithFormat:locale: stringByAppendingFormat:"),
    (_has_format, "NSMutableString", "appendFormat:"),
    (_has_format, "NSException", "raise:format:"),
    (_has_format, "NSPredicate", "predicateWithFormat:"),
    (_has_format, "NSExpression", "expressionWithFormat:"),
]:
    add(_class, {name_of(each): either(_kind(each)) for each in _selectors.split()})
