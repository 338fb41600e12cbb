"""What must stay alive, and what the collector must free."""

import ctypes
import gc
import os
import time

import objrt
import pytest
from objrt.classes import Native


class Task(Native):
    @objrt.method("q@:@")
    def take_(self, other):
        self.log.append(Native.deaths())
        return 0


def test_a_call_keeps_its_objects_while_it_waits_for_the_gil(deaths):
    log, task, argument = [], Task.new(), Native.new()
    task.log, before = log, Native.deaths()
    holding_gil = ctypes.PyDLL(None)
    word = ctypes.c_void_p
    objects = word(objrt.address(task)), word(objrt.address(argument))
    for each in objects:
        holding_gil.objc_retain(each)
    del task, argument
    library = ctypes.PyDLL(os.environ["NATIVE"])
    library.release_during_call(*objects)
    while deaths() < 2:
        time.sleep(0.001)
    assert log == [before]


def test_a_pointer_keeps_what_it_points_into(native, deaths):
    pointer = Native.new().inside().cast("^v")
    inner = pointer.value
    del pointer
    assert deaths() == 0
    del inner
    assert deaths() == 1
    (pointer,) = native.insideAnother()
    assert deaths() == 1
    del pointer
    assert deaths() == 2
    pointer = native.samePointer_(native.samePointer_(b"lent"))
    filler = [native.samePointer_(b"else") for _ in range(9)]
    assert pointer.read(4) == b"lent" and filler


def test_a_pointer_into_a_dead_object_is_refused():
    pointers = []
    with objrt.hook(
        Native, "willDie:", before=lambda call: pointers.append(call.receiver.inside())
    ):
        Native.new()
    with pytest.raises(ReferenceError):
        pointers[0].read(1)


def through_a_block(task):
    task.done = objrt.block("v@?", lambda: task)


def through_a_hook(task):
    objrt.hook(task, "kept", before=lambda call: task, after=lambda call: task)


def through_a_removed_hook_on_its_class(task):
    task.hook = objrt.hook(Task, "kept", before=lambda call: task)
    task.hook.remove()


def through_a_pointer(task):
    task.pointer = task.inside()


@pytest.mark.parametrize(
    "cls, tie",
    [
        (Task, through_a_block),
        (Task, through_a_hook),
        (Native, through_a_hook),
        (Task, through_a_removed_hook_on_its_class),
        (Task, through_a_pointer),
    ],
)
def test_a_cycle_is_collected(deaths, cls, tie):
    tie(cls.new())
    gc.collect()
    assert deaths() == 1


def test_what_objective_c_owns_is_not_collected(native, deaths):
    def give(keep):
        task, calls = Task.new(), []
        task.done = objrt.block("q@?q", lambda value: value + len(task.log))
        task.log = calls
        objrt.hook(task, "kept", before=lambda call: task.log.append(1))
        task.kept()
        native.keep_(keep(task))

    give(lambda task: task.done)
    gc.collect()
    assert native.apply_to_(native.kept(), 5) == 6
    give(lambda task: task)
    gc.collect()
    assert native.kept().kept() is None and native.kept().log == [1, 1] and deaths() == 1


def test_a_collected_hook_is_not_run_by_dealloc(deaths, reported):
    def tie(task):
        task.itself = task
        objrt.hook(task, "willDie:", before=lambda call: task.itself)

    tie(Task.new())
    gc.collect()
    assert deaths() == 1 and not reported


def test_finalizers_in_a_cycle_have_their_attributes(deaths):
    events = []

    class Partner(Native):
        def __del__(self):
            events.append((self.name, self.other.name, self.other.changeInt_(2)))

        def dealloc(self):
            events.append(self.name)

    first, second = Partner.new(), Partner.new()
    first.name, first.other, second.name, second.other = "a", second, "b", first
    del first, second
    gc.collect()
    assert sorted(events, key=str) == [("a", "b", 1), ("b", "a", 1), "a", "b"] and deaths() == 2


def test_an_object_that_del_saves_is_whole(deaths):
    saved = []

    class Phoenix(Native):
        def __del__(self):
            saved.append(self)

    bird = Phoenix.new()
    bird.itself = bird
    del bird
    gc.collect()
    assert saved[0].itself.changeInt_(2) == 1 and deaths() == 0
    saved.clear()
    gc.collect()
    assert deaths() == 1 and not saved


@pytest.mark.parametrize("kind", ["object", "block"])
def test_what_is_retained_during_a_collection_stays_whole(kind):
    events = []

    class Witness:
        def __del__(self):
            events.append("ended")

    def make():
        task, witness = Task.new(), Witness()
        objrt.hook(task, "kept", before=lambda call: events.append("hook") or witness)
        return task if kind == "object" else objrt.block("v@?", lambda: witness)

    held, library = make(), ctypes.CDLL(os.environ["NATIVE"])
    library.start_retaining(ctypes.c_void_p(objrt.address(held)))
    try:
        for _ in range(30):
            gc.collect()
    finally:
        library.stop_retaining()
    assert not events


def test_each_finalizer_runs_though_one_raises(reported):
    events = []

    class Base(Native):
        def __del__(self):
            events.append("base")
            raise KeyError

        def dealloc(self):
            events.append("dealloc")

    class Derived(Base):
        def __del__(self):
            events.append("derived")
            super().__del__()

    Derived.new()
    assert events == ["derived", "base", "dealloc"] and list(map(type, reported)) == [KeyError]
