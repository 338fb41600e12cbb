"""What `help` and `inspect.signature` show of a method: its arguments, and their C types."""

import inspect
import keyword
import re
from inspect import Parameter
from typing import Any

from . import _bridge
from ._bridge import Method, Selector
from ._selectors import name_of

_NAMES = {
    "c": "char",
    "s": "short",
    "i": "int",
    "l": "long",
    "q": "long long",
    "t": "__int128",
    "f": "float",
    "d": "double",
    "D": "long double",
    "B": "bool",
    "v": "void",
    "*": "char *",
    "@": "id",
    "#": "Class",
    ":": "SEL",
    "?": "function",
}
_NAMES |= {it.upper(): "unsigned " + _NAMES[it] for it in "csilqt"}
_LAST_WORD = re.compile(r"([A-Z]+|[A-Z]?[a-z0-9]+)$")


class _CType(str):
    """A signature shows it with no quotes."""

    __repr__ = str.__str__


def _c_type(encoding: str) -> str:
    bare = encoding.lstrip("rnNoORV")
    if bare.startswith("@?"):
        return "block"
    if named := re.match(r'@"([^"<]+)', bare):
        return named[1] + " *"
    if bare.startswith("^"):
        target = _c_type(bare[1:])
        name = target + ("*" if target.endswith("*") else " *")
    elif tagged := re.match(r"[{(]_?(\w+)", bare):
        name = tagged[1]
    else:
        name = _NAMES.get(bare[:1], bare)
    return "const " + name if encoding.startswith("r") else name


def _signature(selector: str, types: str, function: Any, has_self: bool) -> inspect.Signature:
    result, *arguments = (_CType(_c_type(it)) for it in _bridge.split_types(types))
    words = [_LAST_WORD.search(part) for part in selector.split(":")]
    names = [word[0].lower() if word else "argument" for word in words]
    if inspect.isfunction(function):
        own = list(inspect.signature(function).parameters)[1:]
        names = own if len(own) == len(arguments) else names
    parameters = {"self": Parameter("self", Parameter.POSITIONAL_ONLY)}
    for name, ty in zip(names, arguments):
        name = name if name.isidentifier() else "argument"
        while name in parameters or keyword.iskeyword(name):
            name += "_"
        parameters[name] = Parameter(name, Parameter.POSITIONAL_ONLY, annotation=ty)
    return inspect.Signature(list(parameters.values())[not has_self :], return_annotation=result)


def _function_of(method: Any) -> Any:
    selector = method.__func__ if isinstance(method, Method) else method
    inherited = (vars(it).get(selector.__name__) for it in selector.__objclass__.__mro__)
    functions = (it.function for it in (selector, *inherited) if isinstance(it, Selector))
    return next((it for it in functions if it is not None), None)


def _parts(method: Any) -> tuple[str | None, Any]:
    """The types, and the Python function if there is one."""
    if isinstance(method, Method):
        return method.types, _function_of(method)
    found = (_bridge.methods(method.__objclass__, it).get(method.selector) for it in (False, True))
    return next(filter(None, found), None), _function_of(method)


def _signature_of(method: Any) -> inspect.Signature | None:
    types, function = _parts(method)
    try:
        return _signature(method.selector, types or "", function, isinstance(method, Selector))
    except (TypeError, ValueError):
        return None


def _documentation(method: Any) -> str:
    types, function = _parts(method)
    lines = [f"Sends {method.selector}, whose encoding is {types}."]
    # pydoc shows the signature only of what it takes for a routine.
    if isinstance(method, Method):
        lines.insert(0, f"{method.__name__}{_signature_of(method) or '(...)'}")
    if inspect.isroutine(function) and function.__doc__:
        lines.append(inspect.cleandoc(function.__doc__))
    return "\n\n".join(lines)


def _attribute_of_function(method: Any, name: str) -> Any:
    """A decorator's or a mock's own attributes, such as `cache_clear` and `assert_called`."""
    function = _function_of(method)
    if function is None or name.startswith("__") and name != "__wrapped__":
        raise AttributeError(f"the method {method.selector} has no attribute {name!r}")
    return function if name == "__wrapped__" else getattr(function, name)


def describe_class(cls: type) -> str:
    """Lists the methods that a class has and its superclass lacks."""
    parent, lines = next(filter(_bridge.is_class, cls.__mro__[1:]), None), []
    for side, title in (True, "Class methods:"), (False, "Instance methods:"):
        inherited = _bridge.methods(parent, side) if parent else {}
        lines += ["", title]
        for selector, types in sorted(_bridge.methods(cls, side).items()):
            if selector not in inherited and not selector.startswith(("_", ".")):
                try:
                    lines.append(
                        f"    {name_of(selector)}{_signature(selector, types, None, False)}"
                    )
                except (TypeError, ValueError):
                    lines.append(f"    {name_of(selector)}(...)")
    return "\n".join([f"The Objective-C class {cls.__name__}.", *lines])


for _type in Method, Selector:
    for _name, _value in {
        "__signature__": property(_signature_of),
        "__doc__": property(_documentation),
        "__getattr__": _attribute_of_function,
    }.items():
        setattr(_type, _name, _value)
