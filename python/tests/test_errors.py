"""Exceptions in both directions, threads, and the end of the process."""

import errno
import os
import threading

import objrt
import pytest
from objrt.classes import Native, NSException, NSObject


class Troubled(NSObject):
    @objrt.method("q@:")
    def fail(self):
        raise self.error

    @objrt.method("q@:")
    def passOn(self):
        Native.new().throw_(self.thrown)

    @objrt.method("q@:")
    def wrongResult(self):
        return "text"

    @objrt.method("q@:")
    def recurse(self):
        return self.recurse()

    @objrt.method("q@:")
    def thread(self):
        os.path.exists("/nonexistent")
        return threading.get_native_id()


def test_an_objective_c_exception(native):
    exception = NSException.exceptionWithName_reason_userInfo_("Jam", "tray 2", None)
    with pytest.raises(objrt.ObjCError, match="^Jam: tray 2$") as caught:
        exception.raise__()
    error = caught.value
    assert (error.name, error.reason) == ("Jam", "tray 2") and error.exception is exception
    for thrown, name in (native, "Native"), (None, "nil"):
        with pytest.raises(objrt.ObjCError) as caught:
            native.throw_(thrown)
        assert caught.value.name == name and caught.value.exception is thrown


def test_an_unrecognized_selector_from_objective_c(native):
    with pytest.raises(objrt.ObjCError, match="NSInvalidArgumentException.*fly"):
        native.ask_for_(native, "fly")


@pytest.mark.parametrize("error", [KeyError("\ud800\0"), KeyboardInterrupt(), objrt.ObjCError("A")])
def test_a_python_exception_arrives_as_itself(native, error):
    troubled = Troubled.new()
    troubled.error = error
    with pytest.raises(type(error)) as caught:
        native.ask_for_(troubled, "fail")
    assert caught.value is error and caught.traceback[-1].name == "fail"


def test_objective_c_can_catch_it(native):
    troubled = Troubled.new()
    troubled.error = KeyError(1)
    assert native.catchFrom_for_(troubled, "fail").reason() == "KeyError: 1"
    troubled.error = objrt.ObjCError("Jam", "tray 2")
    assert native.catchFrom_for_(troubled, "fail").name() == "Jam"
    troubled.thrown = native
    assert native.catchFrom_for_(troubled, "passOn") is native


def test_mistakes_in_a_method(native):
    with pytest.raises(TypeError, match="the result of wrongResult"):
        native.ask_for_(Troubled.new(), "wrongResult")
    with pytest.raises(RecursionError):
        Troubled.new().recurse()


def test_with_no_python_caller_it_is_reported(native, reported):
    troubled = Troubled.new()
    troubled.error, troubled.thrown = KeyError(1), native
    assert native.askOnThread_for_(troubled, "fail") == 0
    assert native.askOnThread_for_(troubled, "passOn") == 0
    assert list(map(type, reported)) == [KeyError, objrt.ObjCError]


def test_a_callback_on_another_thread(native):
    assert native.askOnThread_for_(Troubled.new(), "thread") not in (0, threading.get_native_id())


def test_errno_is_kept(native):
    assert native.errnoAfter_for_(Troubled.new(), "thread") == errno.EDOM


def test_a_blocked_send_lets_python_run(native):
    reading, writing = os.pipe()
    writer = threading.Timer(0.05, os.write, (writing, b"x"))
    writer.start()
    assert native.readByte_(reading) == 1
    writer.join()


def test_threads_share_objects(native, deaths):
    def work():
        for _ in range(500):
            native.keep_(native.another())
            assert isinstance(native.kept(), Native)

    threads = [threading.Thread(target=work) for _ in range(4)]
    for thread in threads:
        thread.start()
    for thread in threads:
        thread.join()
    assert deaths() == 1999


def test_exit_is_clean_while_hooks_and_methods_run(in_new_process):
    done = in_new_process("""
        import threading, time
        class Busy(NSObject):
            @objrt.method("q@:")
            def work(self):
                time.sleep(0.001)
                return sum(range(1000))
            def dealloc(self):
                pass
        def ask():
            while True:
                Native.new().ask_for_(busy, "work")
        busy, spare = Busy.new(), Busy.new()
        objrt.hook("*[* *]", before=lambda call: None, after=lambda call: None)
        objrt.hook(busy, "work", instead=lambda call: call.original())
        Native.new().keepAsking_for_(busy, "work")
        threading.Thread(target=ask, daemon=True).start()
        time.sleep(0.1)
        print("end")
    """)
    assert (done.returncode, done.stdout, done.stderr) == (0, "end\n", "")


def test_no_memory_is_leaked(in_new_process):
    done = in_new_process("""
        import resource
        class Counter(Native):
            @objrt.method("@@:@")
            def echo_(self, value):
                self.last = value
                return value
        def work(rounds):
            for _ in range(rounds):
                counter = Counter.new()
                with objrt.hook(counter, "echo:", instead=lambda call: call.original()):
                    counter.echo_("text")
                counter.failWithError_(None)
                try:
                    counter.applyTyped_to_(lambda value: 1 / value, 0)
                except ZeroDivisionError:
                    pass
            return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
        print(-work(1000) + work(10000))
    """)
    assert done.stderr == "" and int(done.stdout) < 400


@pytest.mark.parametrize("error", [KeyboardInterrupt(), SystemExit(3)])
def test_objective_c_cannot_swallow_an_interruption(native, error):
    troubled = Troubled.new()
    troubled.error = error
    with pytest.raises(type(error)) as caught:
        native.catchFrom_for_(troubled, "fail")
    assert caught.value is error and native.changeInt_(2) == 1


def test_callbacks_through_ctypes(in_new_process):
    done = in_new_process("""
        import sys
        from ctypes import CDLL, CFUNCTYPE, c_char_p, c_long, c_void_p
        selector = CFUNCTYPE(c_void_p, c_char_p)(("sel_registerName", CDLL(None)))
        send = CFUNCTYPE(c_long, c_void_p, c_void_p)(("objc_msgSend", CDLL(None)))
        sys.unraisablehook = lambda it: print(it.exc_type.__name__)
        class Nested(NSObject):
            @objrt.method("q@:")
            def inner(self):
                return 6 // self.divisor
            @objrt.method("q@:")
            def outer(self):
                return send(objrt.address(self), selector(b"inner"))
            value = property(outer)
        nested = Nested.new()
        for nested.divisor in 2, 0:
            print(nested.outer(), nested.value)
    """)
    assert done.stdout.split() == ["3", "3", "ZeroDivisionError", "ZeroDivisionError", "0", "0"]
