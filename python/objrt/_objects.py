"""The base of every object, and the metaclass of every class."""

import warnings
from collections.abc import Callable, Iterable
from functools import partial
from types import MethodType
from typing import TYPE_CHECKING, Any, ClassVar, Self, TypeVar, cast

from . import _bridge, _definition, _keys, _patches, _signatures
from ._bridge import Selector
from ._errors import ObjCError
from ._methods import is_function
from ._process import new_lock
from ._selectors import declaration, name_of, send

_Class = TypeVar("_Class", bound=type)


def _attribute_names(cls: type, names: Iterable[str], is_for_class: bool) -> list[str]:
    own = {name for name in names if not isinstance(declaration(cls, name), Selector)}
    selectors = _bridge.methods(cls, is_for_class) if _bridge.is_class(cls) else {}
    return sorted(own.union(filter(str.isidentifier, map(name_of, selectors))))


class Class(_bridge.Metatype):
    """The metaclass. A class statement with an Objective-C base makes an Objective-C class."""

    def __new__(  # noqa: PYI034
        mcs,
        name: str,
        bases: tuple[type, ...],
        namespace: dict[str, Any],
        *,
        protocols: Iterable[Any] = (),
        **keywords: Any,
    ) -> "Class":
        def create() -> "Class":
            return type.__new__(mcs, name, bases, namespace, **keywords)

        if not any(isinstance(base, Class) for base in bases):
            return create()
        return _definition.define(name, bases, namespace, protocols, create)

    def __setattr__(cls, name: str, value: Any) -> None:
        _patches.assign(cls, name, value)

    def __delattr__(cls, name: str) -> None:
        _patches.delete(cls, name)

    def __dir__(cls) -> list[str]:
        return _attribute_names(cls, type.__dir__(cls), True)

    def __instancecheck__(cls, instance: Any) -> bool:
        # The `str` or the number that stands for an object is an instance too.
        has_proxy = isinstance(instance, str | int | float) and hasattr(instance, "__objc__")
        return type.__instancecheck__(cls, instance.__objc__ if has_proxy else instance)

    def __repr__(cls) -> str:
        return f"<Objective-C class {cls.__name__}>"

    if TYPE_CHECKING:

        def __getattr__(cls, name: str) -> Any: ...


def _documentation(cls: type) -> str | None:
    own = vars(cls).get("__doc__")
    return own or (_signatures.describe_class(cls) if _bridge.is_class(cls) else None)


class _Documentation:
    """Gives a compiled class its text only when that is asked for."""

    def __get__(self, cls: type | None, _: type) -> str | None:
        return None if cls is None else _documentation(cls)

    def __set__(self, cls: type, text: str) -> None:
        vars(type)["__doc__"].__set__(cls, text)


Class.__doc__ = _Documentation()  # type: ignore[assignment]


class either:
    """Decorates a function whose first argument is the instance or the class, as it was called."""

    def __init__(self, function: Callable[..., Any]) -> None:
        self._function = function

    def __get__(self, instance: Any, owner: type) -> Any:
        return MethodType(self._function, owner if instance is None else instance)


def _perform(receiver: Any, selector: str, *arguments: Any) -> Any:
    # An object for which the method has no parameter is ignored.
    return send(receiver, selector, *arguments[: str(selector).count(":")])


# The references that `retain()` has taken, by address.
_retained: dict[int, list["Object"]] = {}
_retained_lock = new_lock()


class Object(_bridge.Instance, metaclass=Class):
    """The base of every Objective-C object. Its methods are attributes, with `_` for each colon."""

    __module__ = "objrt"
    __slots__ = ()
    # Gives the `str` or the number that stands for an instance.
    __objrt_present__: ClassVar[Callable[[Any], Any] | None] = None
    # Whether a class statement gave it `__del__` or `dealloc`.
    __objrt_finalizes__: ClassVar[bool] = False

    def __new__(cls, *arguments: Any, **keywords: Any) -> Self:
        """Calling a class is `alloc().init()`. Only a Python `__init__` can take arguments."""
        if (arguments or keywords) and cls.__init__ is object.__init__:
            raise TypeError(f"{cls.__name__}() takes no arguments: use alloc().initWith...()")
        if (made := cls.alloc().init()) is None:
            warnings.warn(f"{cls.__name__}() is None, since init did not return self", stacklevel=2)
        return cast(Self, made)

    def __setattr__(self, name: str, value: Any) -> None:
        if _keys.observed and _bridge.address(self) in _keys.observed:
            _keys.notifying(self, name, partial(super().__setattr__, name, value))
        else:
            super().__setattr__(name, value)
        if callable(value) and is_function(value) and type(self).__dictoffset__:
            _patches.override(self, name)

    def __delattr__(self, name: str) -> None:
        if name in _keys.waypoints.keys and _bridge.address(self) in _keys.observed:
            value = getattr(self, name)
            if isinstance(value, Object):
                _keys.waypoints.hold(value)
        super().__delattr__(name)

    def _can(self, selector: str) -> bool:
        return _bridge.is_usable(self) and _bridge.method_types(self, selector) is not None

    def __str__(self) -> str:
        can_describe = self._can("description") and not _bridge.is_unfinished(self)
        text = _bridge.send(self, "description") if can_describe else None
        return f"<{type(self).__name__}: {_bridge.address(self):#x}>" if text is None else str(text)

    def __repr__(self) -> str:
        start = f"<{type(self).__name__}: {_bridge.address(self):#x}"
        if not _bridge.is_usable(self):
            return start + (", not initialized>" if _bridge.address(self) else ", gone>")
        try:
            text = Object.__str__(self)
        except ObjCError:
            return start + ">"
        return text if f"{_bridge.address(self):x}" in text else f"{start} {text}>"

    def __eq__(self, other: object) -> bool:
        if self is other:
            return True
        if not self._can("isEqual:"):
            return NotImplemented
        try:
            if _bridge.send(self, "isEqual:", (other,)):
                return True
            return False if isinstance(other, Object) else NotImplemented
        except (TypeError, ValueError, OverflowError, ReferenceError):
            return NotImplemented

    def __hash__(self) -> int:
        return _bridge.send(self, "hash") if self._can("hash") else id(self)

    def __dir__(self) -> list[str]:
        return _attribute_names(type(self), object.__dir__(self), False)

    def __reduce__(self) -> Any:
        raise TypeError(f"cannot copy or pickle a {type(self).__name__}: use its own methods")

    def retain(self) -> Any:
        """Keeps the object alive until `release()`, as for a delegate that nothing else owns."""
        with _retained_lock:
            _retained.setdefault(_bridge.address(self), []).append(self)
        return self

    def release(self) -> None:
        """Undoes one `retain()`, if there was one. It can never free an object that is in use."""
        with _retained_lock:
            if references := _retained.pop(_bridge.address(self), [])[1:]:
                _retained[_bridge.address(self)] = references

    def autorelease(self) -> Any:
        """`release()`, and gives the object."""
        self.release()
        return self

    def dealloc(self) -> None:
        """Override it to run code as the object dies. The superclass's follows by itself."""

    # The encodings of these say that the method takes and returns objects, which few do.
    performSelector_ = performSelector_withObject_ = either(_perform)
    performSelector_withObject_withObject_ = either(_perform)

    if TYPE_CHECKING:

        def __getattr__(self, name: str) -> Any: ...


# What the mirrors of some classes have in Python, by the name of the class.
_additions: dict[str, dict[str, Any]] = {}
_BOOKKEEPING = {
    *("__module__", "__doc__", "__dict__", "__weakref__", "__slots__", "__annotations__"),
    *("__abstractmethods__", "_abc_impl", "__subclasshook__", "__class_getitem__"),
    *("__orig_bases__", "__parameters__", "__init_subclass__"),
}


def add(name: str, attributes: dict[str, Any]) -> None:
    """Gives attributes to the mirror of each class of this name. It must not have been made yet."""
    _additions.setdefault(name, {}).update(attributes)


def extends(*names: str, without: str = "") -> Callable[[_Class], _Class]:
    """Decorates a class whose own and inherited attributes are to be given to those mirrors.

    `without` names one that would hide a method of theirs.
    """
    left_out = _BOOKKEEPING | {without}

    def register(source: _Class) -> _Class:
        for each in reversed(source.__mro__[:-1]):
            for name in names:
                add(name, {key: it for key, it in vars(each).items() if key not in left_out})
        return source

    return register


def make_mirror(name: str, parent: type | None) -> type:
    """A new Python class for an Objective-C class that exists."""
    namespace = {"__module__": "objrt.classes", "__slots__": (), **_additions.get(name, {})}
    # Base gives an object that is observed a subclass of its own.
    if parent and parent.__dictoffset__ and "__objrt_present__" in vars(parent):
        namespace["__objrt_present__"] = vars(parent)["__objrt_present__"]
    interface = namespace.pop("__objrt_interface__", None)
    bases = parent or Object, *namespace.pop("__objrt_bases__", ())
    mirror = type.__new__(Class, name, bases, namespace)
    if interface:
        interface.register(mirror)
    return mirror
