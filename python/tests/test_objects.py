"""Names, identity and ownership."""

import copy
import ctypes
import gc
import weakref

import objrt
import pytest
from objrt.classes import Native, NSObject


def test_classes_by_name():
    assert Native.__bases__ == (NSObject,) and Native.superclass() is NSObject
    assert "Native" in dir(objrt.classes) and "Scale" in dir(objrt.protocols)
    assert not hasattr(objrt.classes, "Missing") and not hasattr(objrt.protocols, "Missing")


def test_an_unknown_selector(native):
    for receiver in native, Native:
        with pytest.raises(AttributeError, match="has no attribute 'fly'"):
            receiver.fly()
    assert Native.deaths() >= 0 and not hasattr(native, "deaths")
    with pytest.raises(AttributeError):
        native.colour = "red"
    with pytest.raises(AttributeError, match="fly:"):
        objrt.send(native, "fly:", 1)


def test_names(native):
    assert native.class__() is Native
    assert native.under_score_(native) is native
    assert Native.same_(native, native) is native
    assert native.same_.selector == "same:" and native.same_.types == "@@:@"
    assert {"same_", "class__", "isEqual_"} <= set(dir(native)) - {"deaths"}
    assert {"deaths", "alloc"} <= set(dir(Native)) and "same_" not in dir(Native)


def test_repr(native):
    assert "Native" in repr(native) and f"{objrt.address(native):x}" in repr(native)
    assert "not initialized" in repr(Native.alloc())


def test_one_proxy_for_each_object(native):
    assert native.same_(native) is native is objrt.from_address(objrt.address(native))
    native.keep_(Native.new())
    assert native.kept() is native.kept()
    assert native == native.self() != Native.new() and native != 5 and len({native, native}) == 1
    with pytest.raises(TypeError):
        copy.copy(native)


@pytest.mark.parametrize(
    "make", [Native.new, Native, lambda: Native.alloc().init(), lambda: Native.new().another()]
)
def test_python_owns_one_reference(make, deaths):
    made = make()
    before = deaths()
    assert made.retainCount() == 1
    del made
    assert deaths() == before + 1


def test_init_in_two_steps(deaths):
    made = Native.alloc()
    with pytest.raises(TypeError, match="not initialized"):
        made.another()
    assert made.init() is made and made.retainCount() == 1
    del made
    assert deaths() == 1


def test_init_that_frees_its_receiver(count_of, deaths):
    made = Native.alloc()
    assert made.initAndFail() is None and deaths() == 1
    with pytest.raises(ReferenceError):
        made.another()
    assert count_of(lambda: Native.alloc().initAsAnother()) == 1 and deaths() == 3


def test_counting_by_hand_does_no_harm(deaths):
    made = Native.new()
    made.release()
    made.autorelease().dealloc()
    made.performSelector_("release")
    assert deaths() == 0
    reference = weakref.ref(made.retain())
    del made
    assert deaths() == 0
    reference().release()
    assert deaths() == 1
    pool = objrt.classes.NSAutoreleasePool.alloc().init()
    Native.new().another()
    pool.drain()
    assert deaths() == 3


def test_perform_selector_uses_the_real_types(native):
    assert native.performSelector_withObject_("changeInt:", 5) == 4


def test_a_block_owns_its_function(native):
    def function():
        pass

    reference = weakref.ref(function)
    native.keep_(objrt.block("v@?", function))
    del function
    gc.collect()
    assert reference() is not None
    native.keep_(None)
    assert reference() is None


@pytest.mark.parametrize("selector", ["release", "autorelease", "dealloc"])
def test_no_send_by_selector_frees_an_object_in_use(native, deaths, selector):
    objrt.send(native, selector)
    assert deaths() == 0


def test_ivars_of_unknown_ownership(deaths):
    runtime, address = ctypes.CDLL(None), ctypes.c_void_p
    runtime.objc_allocateClassPair.restype = address
    cls = address(runtime.objc_allocateClassPair(address(objrt.address(NSObject)), b"Crate", 0))
    for name in b"content", b"_delegate":
        runtime.class_addIvar(cls, name, 8, 3, b"@")
    runtime.objc_registerClassPair(cls)
    ivars, delegate = objrt.ivars(objrt.classes.Crate.new()), Native.new()
    ivars["content"], ivars["_delegate"] = Native.new(), delegate
    assert deaths() == 0 and delegate.retainCount() == 1 and ivars["_delegate"] is delegate
    ivars["content"] = ivars["_delegate"] = None
    assert deaths() == 1
