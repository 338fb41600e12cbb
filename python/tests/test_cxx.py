"""Exceptions of C++. THROWER is the library built from thrower.cpp."""

import ctypes
import gc
import os

import objrt
import pytest
from objrt.classes import NSObject

ctypes.CDLL(os.environ["THROWER"])


@pytest.fixture
def thrower():
    thrower = objrt.classes.Thrower.new()
    yield thrower
    gc.collect()
    assert (thrower.living(), thrower.uncaught()) == (0, 0)


def error_of(method):
    try:
        method()
    except objrt.ObjCError as error:
        return error.name, error.reason, error.exception


def test_it_has_its_type_and_message(thrower):
    assert (
        error_of(thrower.sell) == error_of(thrower.sellAgain) == ("shop::SoldOut", "no tea", None)
    )
    assert error_of(thrower.throwNumber) == ("int", None, None)


def test_it_passes_through_a_method_as_itself(thrower):
    class Agent(NSObject):
        @objrt.method("q@:")
        def order(self):
            try:
                return thrower.sell()
            finally:
                self.uncaught = thrower.uncaught()

    agent = Agent.new()
    assert thrower.catchesFrom_for_(agent, "order") == 1 and agent.uncaught == 0
    assert error_of(agent.order)[:2] == ("shop::SoldOut", "no tea")


def test_it_passes_through_a_hook_with_no_python_caller(thrower):
    word = ctypes.c_void_p
    process = ctypes.CDLL(None)
    selector = ctypes.CFUNCTYPE(word, ctypes.c_char_p)(("sel_registerName", process))
    send = ctypes.CFUNCTYPE(ctypes.c_long, word, word, word, word)(("objc_msgSend", process))
    at = objrt.address(thrower)
    with objrt.hook(thrower, "sell", instead=lambda call: call.original()):
        assert send(at, selector(b"catchesFrom:for:"), at, selector(b"sell")) == 1
