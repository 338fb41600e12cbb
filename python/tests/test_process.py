"""Forks, cancelled threads and the interpreter's end, each in a process of its own."""

import textwrap

import pytest

WORKER = """
import signal, sys, threading, time, warnings
warnings.simplefilter("ignore", DeprecationWarning)
signal.alarm(60)
native, inside = Native.new(), threading.Event()
class Worker(NSObject):
    @objrt.method("q@:")
    def idle(self):
        return 7
    @objrt.method("q@:")
    def work(self):
        return self.job() or 0
worker = Worker.new()
def read_for_ever():
    inside.set()
    native.readByte_(os.pipe()[0])
"""


@pytest.fixture
def prints(in_new_process):
    def run(code):
        done = in_new_process(WORKER + textwrap.dedent(code))
        assert (done.returncode, done.stderr) == (0, "")
        return done.stdout.split()

    return run


def test_exit_while_daemons_run_python_beneath_the_bridge(prints):
    assert prints("""
        class Slow:
            def __index__(self):
                while True: time.sleep(0.001)
            __del__ = __index__
        def drop():
            Worker.new().owned = Slow()
        slow = Slow()
        for job in drop, lambda: native.changeInt_(slow):
            threading.Thread(target=job, daemon=True).start()
        class Last:
            def __del__(self, sleep=time.sleep, write=os.write, native=native):
                sleep(0.05)
                write(1, b"%d" % native.lengthOf_("four"))
        sys.modules["last"] = Last()
        time.sleep(0.02)
    """) == ["4"]


def test_a_thread_of_the_program_can_be_joined_after_the_interpreter(prints):
    assert prints("""
        worker.job = lambda: inside.set() or time.sleep(0.01)
        native.stopAtExit_(native.keepAsking_for_(worker, "work"))
        inside.wait()
    """) == ["stopped"]


def test_a_cancelled_thread_leaves_python_in_order(prints):
    assert prints("""
        def tidy():
            try:
                read_for_ever()
            finally:
                print("tidied", native.ask_for_(worker, "idle"))
        def swallow():
            try:
                read_for_ever()
            except SystemExit:
                print("swallowed")
        def cancel(selector):
            thread = native.keepAsking_for_(worker, selector)
            inside.wait()
            print(native.stop_(thread))
            inside.clear()
        for worker.job in tidy, swallow, lambda: inside.set() or time.sleep(0.01):
            cancel("work")
        worker.job = read_for_ever
        with objrt.hook(worker, "work", instead=lambda call: call.original()):
            cancel("work")
    """) == ["tidied", "7", "1", "swallowed", "1", "1", "1"]


def test_a_thread_can_exit_beneath_a_send_or_beneath_python(prints):
    assert prints("""
        def leave():
            try:
                native.exitThread()
            except SystemExit:
                print("exit")
        thread = threading.Thread(target=leave)
        thread.start()
        thread.join()
        for worker.job in native.exitThread, lambda: ctypes.CDLL(None).pthread_exit(None):
            print(native.askOnThread_for_(worker, "work"))
    """) == ["exit", "-1", "-1"]


def test_what_a_visiting_thread_kept_dies_with_its_visit(prints):
    assert prints("""
        own = threading.local()
        def keep():
            own.worker = Worker.new()
            own.worker.native = Native.new()
        worker.job = keep
        native.askOnThread_for_(worker, "work")
        print(Native.deaths())
    """) == ["1"]


def test_forks_while_other_threads_come_and_go(prints):
    assert prints("""
        for _ in range(3):
            native.keepAsking_for_(worker, "idle")
        def by_python():
            if not (child := os.fork()):
                signal.alarm(20)
                os._exit(native.askOnThread_for_(worker, "idle"))
            return os.waitstatus_to_exitcode(os.waitpid(child, 0)[1])
        print(*{by_python() for _ in range(20)})
        print(*{native.askInChild_for_(worker, "idle") for _ in range(20)})
    """) == ["7", "7"]


def test_a_fork_while_another_thread_has_the_packages_locks(prints):
    assert prints("""
        class Stuck:
            def __get__(self, *_): ...
            def __call__(self): ...
            def __getattr__(self, name):
                inside.set()
                time.sleep(60)
        threading.Thread(target=setattr, args=(Worker, "late", Stuck()), daemon=True).start()
        inside.wait()
        if not (child := os.fork()):
            signal.alarm(20)
            Worker.idle = lambda self: 4
            os._exit(native.ask_for_(worker, "idle"))
        print(os.waitstatus_to_exitcode(os.waitpid(child, 0)[1]))
    """) == ["4"]


def test_a_file_that_a_class_keeps_open_is_flushed(prints):
    assert prints("""
        log = open(os.dup(1), "w")
        log.write("kept")
        unread = open(os.pipe()[0])
        threading.Thread(target=unread.read, daemon=True).start()
        time.sleep(0.02)
    """) == ["kept"]
