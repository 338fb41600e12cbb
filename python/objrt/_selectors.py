"""Finds the method for an attribute's name, the first time that the name is used."""

import keyword
from collections import defaultdict
from typing import Any

from . import _bridge
from ._bridge import Proxy, Selector


class _MethodInPython:
    """The part of a bound method that no send uses."""

    __self__: Any
    __func__: Any

    @property
    def selector(self) -> str:
        """The selector's name, with its colons."""
        return str(self.__func__.selector)

    @property
    def types(self) -> str | None:
        """The method's type encoding."""
        return _bridge.method_types(self.__self__, self.selector)

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, _bridge.Method):
            return NotImplemented
        return other.__self__ is self.__self__ and other.selector == self.selector

    def __hash__(self) -> int:
        return hash((id(self.__self__), self.selector))

    def __repr__(self) -> str:
        return f"<method {self.selector} of {self.__self__!r}>"


for _name in "selector", "types", "__eq__", "__hash__", "__repr__":
    setattr(_bridge.Method, _name, vars(_MethodInPython)[_name])


def name_of(selector: str) -> str:
    """`setObject:forKey:` is `setObject_forKey_`, and `class` is `class__`."""
    return selector + "__" if keyword.iskeyword(selector) else selector.replace(":", "_")


def selector_of(name: str) -> str:
    """The selector that a name means unless that has an underscore inside it."""
    if keyword.iskeyword(name.removesuffix("__")):
        return name.removesuffix("__")
    rest = name.lstrip("_")
    return name.removesuffix(rest) + rest.replace("_", ":") if name.endswith("_") else name


def is_special(name: str) -> bool:
    """Whether the name is one of Python's own."""
    return name.startswith("__") and name.endswith("__")


def declaration(cls: type, name: str, default: Any = None) -> Any:
    """What the class or an ancestor has under the name, unbound."""
    return next((vars(each)[name] for each in cls.__mro__ if name in vars(each)), default)


# By selector: a list that stays empty until the next patch. It then gets the place, what was there,
# and the list for the patch after that.
_histories: defaultdict[str, list[Any]] = defaultdict(list)
# By selector: the classes and the names under which it has been installed.
_installed: defaultdict[str, set[tuple[type, str]]] = defaultdict(set)


def make_selector(cls: type, name: str, selector: str, function: Any = None) -> Selector:
    """Stands for the methods as they are now."""
    return Selector(cls, name, selector, function, _histories[selector])


def install(cls: type, name: str, value: Any) -> None:
    """Sets an attribute of a class, and changes no method."""
    type.__setattr__(cls, name, value)
    _bridge.forget_methods()


def install_selector(cls: type, name: str, selector: str, function: Any) -> None:
    """Makes the name send the selector."""
    _installed[selector].add((cls, name))
    install(cls, name, make_selector(cls, name, selector, function))


def revise(selector: str, place: Any, previous: Any) -> None:
    """Comes before a patch. What has been fetched keeps its meaning, and classes get new selectors."""
    past, _histories[selector] = _histories[selector], []
    past += place, previous, _histories[selector]
    _bridge.outdate(selector)
    for cls, name in list(_installed[selector]):
        if isinstance(old := vars(cls).get(name), Selector) and old.selector == selector:
            install_selector(cls, name, selector, old.function)


def replaced_since(fetched: Selector) -> dict[Any, Any]:
    """What each place that has been patched since then had at that time."""
    former: dict[Any, Any] = {}
    history = fetched.history
    while history:
        place, previous, history = history
        former.setdefault(place, previous)
    return former


def _matching(cls: type, name: str, is_for_class: bool) -> str | None:
    return next((it for it in _bridge.methods(cls, is_for_class) if name_of(it) == name), None)


def _forwarded_types(receiver: Any, selector: str) -> str | None:
    """Only a class that forwards is asked, since GNUstep gives a signature for any known selector."""
    if _bridge.overrides(receiver, "forwardingTargetForSelector:"):
        target = _bridge.send(receiver, "forwardingTargetForSelector:", (selector,), is_raw=True)
        if target is not None and target is not receiver:
            return types_of(target, selector)
    if not _bridge.overrides(receiver, "forwardInvocation:"):
        return None
    if (signature := _bridge.send(receiver, "methodSignatureForSelector:", (selector,))) is None:
        return None
    arguments = map(signature.getArgumentTypeAtIndex_, range(signature.numberOfArguments()))
    return b"".join([signature.methodReturnType(), *arguments]).decode()


def types_of(receiver: Any, selector: str) -> str | None:
    """Of the receiver's method, or of the message as it forwards that."""
    return _bridge.method_types(receiver, selector) or _forwarded_types(receiver, selector)


def discover(receiver: Any, name: str) -> Any:
    """The method of a proxy or a class that has this name, or None."""
    is_for_class = not isinstance(receiver, Proxy)
    cls = receiver if is_for_class else type(receiver)
    if is_special(name) or not name.isidentifier() or not _bridge.is_class(cls):
        return None
    selector = selector_of(name)
    if ":" in selector[:-1] and not _bridge.method_types(receiver, selector):
        selector = _matching(cls, name, is_for_class) or selector
    descriptor = make_selector(cls, name, selector)
    if method := _bridge.bind(descriptor, receiver):
        if declaration(cls, name) is None:
            install_selector(cls, name, selector, None)
        return method
    if (is_for_class or _bridge.is_usable(receiver)) and (
        types := _forwarded_types(receiver, selector)
    ):
        return lambda *arguments: _bridge.send(receiver, selector, arguments, types)
    # As in Python, a class has its instances' methods, unbound.
    if is_for_class and isinstance(declared := declaration(cls, name), Selector):
        return make_selector(cls, name, declared.selector, declared.function)
    if is_for_class and (own := _matching(cls, name, False)):
        return make_selector(cls, name, own)
    return None


def rediscover(receiver: Any, name: str) -> Any:
    """For a name that the class's dict has, although this receiver has no such method."""
    if (method := discover(receiver, name)) is None:
        reason = f"{type(receiver).__name__!r} object has no attribute {name!r}"
        raise AttributeError(reason, name=name, obj=receiver)
    return method


def send(receiver: Any, selector: str, /, *arguments: Any, types: str | None = None) -> Any:
    """Sends a message by its selector, such as `"setObject:forKey:"`.

    `types` takes the place of the method's type encoding. With it, a variadic method can be given
    more arguments, and a vague pointer or block its real type.
    """
    if not isinstance(receiver, Proxy):
        receiver = getattr(receiver, "__objc__", receiver)
    if not isinstance(receiver, Proxy) and not _bridge.is_class(receiver):
        raise TypeError(f"expected an Objective-C object or class, not {type(receiver).__name__}")
    # These could free an object that is in use. Python has its own methods for them.
    if selector == "dealloc":
        return None
    if selector in ("retain", "release", "autorelease") and isinstance(receiver, Proxy):
        return getattr(receiver, selector)(*arguments)
    return _bridge.send(receiver, selector, arguments, types or types_of(receiver, selector))
