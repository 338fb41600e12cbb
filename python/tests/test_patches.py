"""Assigning functions to classes and objects, and callables that are not plain functions."""

import functools
import gc
import inspect
import pydoc
from unittest import mock

import objrt
import pytest
from objrt.classes import Native, NSObject


class Counter(Native):
    @objrt.method("q@:")
    def total(self):
        return 1

    def label(self):
        return "plain"


class Tally(Counter):
    def total(self):
        return super().total() + 10


def test_a_compiled_method_is_patched_and_put_back(native):
    original, bound = Native.changeInt_, native.changeInt_
    Native.changeInt_ = lambda self, value: 100 * original(self, value)
    try:
        assert native.relayInt_to_(5, native) == native.changeInt_(5) == 400 and bound(5) == 4
        inner = Native.changeInt_
        Native.changeInt_ = lambda self, value: inner(self, value) + 1
        assert native.relayInt_to_(5, Counter.new()) == 401
        Native.changeInt_ = inner
        assert native.relayInt_to_(5, native) == 400
    finally:
        Native.changeInt_ = original
    assert native.relayInt_to_(5, native) == native.changeInt_(5) == 4


def test_a_method_that_the_class_has_too(native):
    original = Native.description
    Native.description = lambda self: "my " + original(self)
    assert str(native).startswith("my <Native") and Native.description() == "Native"
    del Native.description
    assert str(native).startswith("<Native") and NSObject.description(native) == str(native)


def test_a_class_method_is_patched(native):
    original, count = Native.deaths, Native.deaths()
    for patch in classmethod(lambda cls: original() + 7), staticmethod(lambda: count + 7):
        Native.deaths = patch
        assert native.ask_for_(Native, "deaths") == Native.deaths() == count + 7
        del Native.deaths
    assert native.ask_for_(Native, "deaths") == count


def test_a_method_is_added_and_removed(native):
    Native.answer = objrt.method("q@:")(lambda self: 42)
    Native.echo_ = lambda self, value: value
    assert native.ask_for_(native, "answer") == 42 and objrt.send(native, "echo:", "x") == "x"
    del Native.answer, Native.echo_
    assert not hasattr(native, "answer") and not native.respondsToSelector_("echo:")


@pytest.mark.parametrize("cls", [Native, Counter, Tally])
def test_mock_and_monkeypatch(cls, native):
    target = Tally.new()
    for _ in range(2):
        with mock.patch.object(cls, "changeInt_", return_value=9) as fake:
            assert native.relayInt_to_(5, target) == 9
            fake.assert_called_once_with(5)
            target.changeInt_.assert_called_once()
        assert native.relayInt_to_(5, target) == 4
        with pytest.MonkeyPatch.context() as patcher:
            patcher.setattr(cls, "changeInt_", lambda self, value: 8)
            patcher.setattr(cls, "deaths", lambda: -1)
            assert native.relayInt_to_(5, target) == 8 and native.ask_for_(Tally, "deaths") == -1
        assert native.relayInt_to_(5, target) == 4 and Tally.deaths() >= 0


def test_a_python_method_is_patched(native):
    with mock.patch.object(Counter, "total", lambda self: 2):
        assert native.ask_for_(Tally.new(), "total") == 12
    with mock.patch.object(Tally, "label", return_value="mock"):
        assert objrt.send(Tally.new(), "label") == Tally.new().label() == "mock"
    assert native.ask_for_(Tally.new(), "total") == 11
    assert objrt.send(Tally.new(), "label") == Tally.new().label() == "plain"


def test_an_undone_patch_keeps_nothing(native, deaths):
    with mock.patch.object(Native, "same_", return_value=None):
        native.same_(Native.new())
    native.same_(None)
    gc.collect()
    assert deaths() == 1


def test_a_hook_runs_once_round_a_patch(native):
    calls, original = [], Counter.changeInt_
    with objrt.hook(Native, "changeInt:", before=calls.append):
        with mock.patch.object(Counter, "changeInt_", lambda it, n: 2 * original(it, n)):
            assert native.relayInt_to_(5, Counter.new()) == 8
        assert native.relayInt_to_(5, Counter.new()) == 4
    assert len(calls) == 2


def test_one_object_is_patched(native, deaths):
    one, other = Tally.new(), Tally.new()
    original = one.total
    with mock.patch.object(one, "total", lambda: original() + 100):
        assert native.ask_for_(one, "total") == one.total() == 111
        assert native.ask_for_(other, "total") == 11
    assert native.ask_for_(one, "total") == 11
    one = original = None
    gc.collect()
    assert deaths() == 1
    with pytest.raises(AttributeError):
        native.changeInt_ = lambda value: 0


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("changeInt_", 3),
        ("changeInt_", lambda self: 0),
        ("changeInt_", objrt.method("d@:d")(lambda self, value: 0)),
        ("release", lambda self: None),
        ("dealloc", lambda self: None),
        ("keep_", lambda self, value: (yield)),
    ],
)
def test_a_wrong_patch_changes_nothing(name, value, native):
    with pytest.raises(TypeError):
        setattr(Native, name, value)
    with pytest.raises(AttributeError):
        del Native.changeInt_
    assert native.changeInt_(5) == 4


def test_any_callable_is_a_method(native):
    class Doubler:
        def __call__(self, value):
            return 2 * value

    class Various(Native):
        def _scale(self, factor, value):
            return factor * value

        changeInt_ = functools.partialmethod(_scale, 3)
        changeShort_ = functools.partial(_scale, None, 4)
        changeLong_ = Doubler()
        changeInt8_ = functools.partial(lambda factor, self, value: factor * value, 5)
        changeDouble_ = staticmethod(lambda value: -value)
        untyped_ = functools.partial(lambda prefix, self, value: prefix + value, "a")

        @functools.lru_cache  # noqa: B019
        def changeFloat_(self, value):
            return value + 1

        @functools.singledispatchmethod
        def pick_(self, value):
            return "other"

        @pick_.register
        def _(self, value: str):
            return "text"

        @classmethod
        @functools.cache
        def title(cls):
            return cls.__name__

        @property
        def description(self):
            return "various"

    it = Various.new()
    kinds = "Int", "Short", "Long", "Int8", "Double", "Float"
    assert [objrt.send(native, f"relay{kind}:to:", 2, it) for kind in kinds] == [6, 8, 4, 10, -2, 3]
    assert it.changeFloat_.cache_info().misses == 1
    assert [objrt.send(it, "pick:", value) for value in ("a", native)] == ["text", "other"]
    assert objrt.send(it, "untyped:", "b") == it.untyped_("b") == "ab"
    assert objrt.send(Various, "title") == "Various" and str(it) == it.description == "various"


def test_a_missing_underscore_is_pointed_out():
    with pytest.warns(UserWarning, match="isEqual_"):

        class Careless(NSObject):
            def isEqual(self, other):
                return True


def test_a_pattern_that_matched_nothing_is_reported(in_new_process):
    errors = in_new_process("""
        objrt.hook("-[Native chnageInt:]", before=print).remove()
        objrt.hook("-[Natve kept]", before=print)
        objrt.hook("-[Later tick]", before=print)
        class Later(NSObject):
            def tick(self): pass
    """).stderr
    assert [it.split("'")[1::2] for it in errors.splitlines()] == [
        ["-[Native chnageInt:]", "-[Native changeInt:]"],
        ["-[Natve kept]", "-[Native kept]"],
    ]


def test_help_shows_types(native):
    signature = "(increment: int *, count: int, /) -> void"
    assert str(inspect.signature(native.increment_count_)) == signature
    assert str(inspect.signature(Counter.total)) == "(self, /) -> long long"
    for subject in native.increment_count_, Native, native:
        assert "increment_count_" + signature in pydoc.render_doc(subject)


def test_a_count_is_checked_against_its_buffer(native):
    with pytest.raises(ValueError, match="room for 2"):
        native.increment_count_([1, 2], 3)


def test_methods_are_swizzled_by_hand(native):
    Native.formerInt_ = Native.changeInt_
    Native.changeInt_ = lambda self, value: 2 * self.formerInt_(value)
    assert native.relayInt_to_(5, native) == 8 and objrt.send(native, "formerInt:", 5) == 4
    del Native.changeInt_, Native.formerInt_


def test_a_mock_with_the_spec_of_a_method_gets_the_receiver(native):
    with mock.patch.object(Native, "changeInt_", autospec=True, return_value=1) as fake:
        assert native.relayInt_to_(5, native) == 1
    fake.assert_called_once_with(native, 5)


def test_an_init_that_returns_nothing_is_pointed_out():
    class Forgetful(NSObject):
        def init(self):
            super().init()

    with pytest.warns(UserWarning, match="return self"):
        assert Forgetful() is None


def test_a_function_that_takes_no_attributes_can_be_given_types():
    class Absolute(NSObject):
        size_ = objrt.method("q@:q")(abs)
        lookUp_ = objrt.method("q@:q")({1: 2}.get)

    assert objrt.send(Absolute.new(), "size:", -3) == 3 and Absolute.new().lookUp_(1) == 2
