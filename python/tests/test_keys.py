"""With a GNUstep Base: key-value coding, and data, paths and dates."""

import gc
import hashlib
import os
import weakref
from dataclasses import dataclass
from datetime import UTC, date, datetime
from decimal import Decimal
from unittest import mock

import objrt
import pytest
from objrt import classes
from objrt.classes import NSURL, NSArray, NSData, NSMutableData, NSObject, NSString


class Pupil(NSObject):
    nickname: str

    def __init__(self, age, friend=None):
        self.age, self.friend, self._secret = age, friend, "s"

    @property
    def months(self):
        return 12 * self.age

    @classmethod
    def keyPathsForValuesAffectingValueForKey_(cls, key):
        return {"age"} if key == "months" else set()


@dataclass
class Record:
    age: int
    friend: object = None


class Watcher(NSObject):
    def __init__(self, target, path):
        self.seen = []
        target.addObserver_forKeyPath_options_context_(self, path, 3, None)

    def observeValueForKeyPath_ofObject_change_context_(self, path, target, change, context):
        self.seen.append((change["old"], change["new"]))


@pytest.mark.parametrize("make", [Pupil, Record, lambda age, friend: locals()])
def test_objects_are_sorted_and_filtered_by_key(make):
    people = NSArray.arrayWithArray_([make(age, Pupil(-age)) for age in (9, 7, 8)])
    order = classes.NSSortDescriptor.sortDescriptorWithKey_ascending_("friend.months", False)
    assert people.sortedArrayUsingDescriptors_([order]).valueForKey_("age") == [7, 8, 9]
    older = people.filteredArrayUsingPredicate_(classes.NSPredicate.predicateWithFormat_("age > 7"))
    older.setValue_forKey_(1, "age")
    assert people.valueForKeyPath_("@sum.age") == 9


def test_a_plain_object_comes_back_as_itself():
    record, array = Record(1), classes.NSMutableArray.array()
    array.addObject_(record)
    assert array[0] is record and array.containsObject_(Record(1)) and array == mock.ANY
    with pytest.raises(objrt.ObjCError, match="NSUnknownKeyException"):
        array.valueForKey_("height")
    with pytest.raises(TypeError, match="does not retain"):
        classes.NSXMLParser.alloc().initWithData_(b"<a/>").setDelegate_(record)


def test_which_keys_there_are():
    pupil = Pupil(1)
    pupil.setValuesForKeysWithDictionary_({"nickname": "Al", "secret": "t"})
    assert (pupil.nickname, pupil._secret, pupil.valueForKey_("secret")) == ("Al", "t", "t")
    assert pupil.valueForKey_("friend") is None and pupil.valueForKey_("class") is Pupil
    for mistake in (
        lambda: pupil.valueForKey_("height"),
        lambda: pupil.setValue_forKey_(1, "height"),
        lambda: pupil.setValue_forKey_(1, "months"),
    ):
        with pytest.raises(objrt.ObjCError, match="NSUnknownKeyException"):
            mistake()


def test_a_class_may_have_its_own_accessors():
    class Lenient(NSObject):
        def valueForKey_(self, key):
            return super().valueForKey_(key.lower())

        def setSize_(self, size):
            self.size = 2 * size

    it = Lenient()
    it.size = 0
    it.setValue_forKey_(2, "size")
    assert it.valueForKey_("SIZE") == 4


def test_assignments_are_observed():
    pupil = Pupil(1, Pupil(5))
    watchers = [Watcher(pupil, path) for path in ("age", "friend.age")]
    pupil.age = 2
    pupil.setValue_forKey_(3, "age")
    pupil.friend.age = 6
    assert [it.seen for it in watchers] == [[(1, 2), (2, 3)], [(5, 6)]]
    watchers.clear()


def test_data_is_a_buffer():
    data = NSData.dataWithData_(b"milk")
    view = memoryview(data)
    assert hashlib.md5(data).digest() == hashlib.md5(b"milk").digest() and view.readonly
    assert NSData.dataWithBytes_length_(data, 2) == data[:2] == b"mi"
    del data
    gc.collect()
    assert view == b"milk" and memoryview(NSData.data()) == b""


def test_mutable_data_stays_in_place_while_it_is_viewed():
    data = NSMutableData.dataWithData_(b"milk")
    with memoryview(data) as view:
        view[0], data[1:2] = ord("s"), b"u"
        for resize in (
            lambda: data.setLength_(1 << 20),
            lambda: data.appendData_(bytes(1 << 20)),
            lambda: data.setData_(b"x"),
            lambda: data.replaceBytesInRange_withBytes_length_((0, 1), bytes(9999), 9999),
        ):
            with pytest.raises(BufferError):
                resize()
        assert view == b"sulk"
    data.appendData_(b"y")
    assert bytes(data) == b"sulky"


def test_memory_that_base_would_overrun_or_free_is_refused():
    data = NSData.dataWithData_(b"milk")
    for error, mistake in [
        (ValueError, lambda: NSData.dataWithBytes_length_(b"ab", 99)),
        (ValueError, lambda: data.getBytes_range_(bytearray(2), (0, 4))),
        (
            ValueError,
            lambda: classes.NSDictionary.dictionaryWithObjects_forKeys_count_([1], [1, 2], 2),
        ),
        (TypeError, lambda: NSData.dataWithBytesNoCopy_length_(bytearray(2), 2)),
        (ValueError, lambda: data.getBytes_(bytearray(2))),
        (TypeError, lambda: data.getBytes_length_(bytes(4), 4)),
        (TypeError, lambda: NSArray.arrayWithObjects_("a", None, "b")),
    ]:
        with pytest.raises(error):
            mistake()


def test_a_path_is_a_url_or_a_string(tmp_path, native):
    path = tmp_path / "é b.txt"
    assert NSData.dataWithData_(b"tea").writeToFile_atomically_(path, False)
    assert NSString.stringWithContentsOfFile_(path) == "tea"
    assert NSData.dataWithContentsOfURL_(path) == b"tea"
    url = NSURL.fileURLWithPath_(path)
    assert os.fspath(url) == str(path) and objrt.to_python(native.same_(path)) == path
    assert native.sameText_(path) == bytes(path)
    with pytest.raises(TypeError):
        os.fspath(NSURL.URLWithString_("scheme:thing"))


def test_a_date_is_an_nsdate(native):
    moment = datetime(2020, 2, 3, 4, 5, 6, 250, UTC)
    assert native.same_(moment) == moment == objrt.to_python(native.same_(moment))
    midnight = datetime(2020, 2, 3).timestamp()
    assert native.same_(date(2020, 2, 3)).timeIntervalSince1970() == midnight


def test_a_list_or_a_dict_is_changed_through_its_key():
    pupil = Pupil(Decimal("1.25"), {"best": {"name": "Al"}, "next": Record(1)})
    pupil.marks = marks = [1, 2]
    watcher = Watcher(pupil, "marks")
    pupil.mutableArrayValueForKey_("marks").addObject_(3)
    pupil.mutableArrayValueForKey_("marks").removeObject_(1)
    assert marks == [2, 3] and watcher.seen[0] == ([1, 2], [1, 2, 3])
    pupil.setValue_forKeyPath_("Bo", "friend.best.name")
    pupil.setValue_forKeyPath_(2, "friend.next.age")
    assert pupil.friend == {"best": {"name": "Bo"}, "next": Record(2)}
    assert pupil.valueForKey_("age").doubleValue() == 1.25
    del watcher


def test_a_selector_that_could_not_work_is_refused():
    class Clock(NSObject):
        def tick_(self, other):
            return -1

    with pytest.raises(AttributeError, match="Did you mean 'tick:'"):
        classes.NSTimer.timerWithTimeInterval_target_selector_userInfo_repeats_(
            1.0, Clock(), "tick_", None, False
        )
    with pytest.raises(TypeError, match="integer"):
        NSArray.arrayWithArray_([Clock(), Clock()]).sortedArrayUsingSelector_("tick:")


def test_an_observer_does_not_die_beneath_its_notice():
    events, owner = [], []

    class Fleeting(NSObject):
        def observeValueForKeyPath_ofObject_change_context_(self, *_):
            owner.clear()

        def __del__(self):
            events.append("died")

    class Dial(NSObject):
        def didChangeValueForKey_(self, key):
            with objrt.hook(
                NSObject,
                "didChangeValueForKey:",
                after=lambda _: events.append("told"),
            ):
                super().didChangeValueForKey_(key)

    dial = Dial.new()
    dial.level = 0
    owner.append(Fleeting.new())
    dial.addObserver_forKeyPath_options_context_(owner[0], "level", 0, None)
    dial.level = 1
    assert events == ["told", "died"]


def test_an_object_that_observes_itself_dies_quietly(reported):
    class Mirror(NSObject):
        def observeValueForKeyPath_ofObject_change_context_(self, *_): ...

    mirror = Mirror.new()
    mirror.level, count = 0, len(objrt.instances(Mirror))
    mirror.addObserver_forKeyPath_options_context_(mirror, "level", 0, None)
    del mirror
    assert (count, objrt.instances(Mirror), reported) == (1, [], [])


def test_a_pointer_to_bytes_that_have_moved_is_refused():
    data = NSMutableData.dataWithData_(b"milk")
    pointer = data.mutableBytes().cast("C")
    assert pointer[0] == ord("m")
    # Enough for the allocator to give it pages of its own.
    data.setCapacity_(1 << 26)
    for use in lambda: pointer[0], lambda: NSData.dataWithBytes_length_(pointer, 4):
        with pytest.raises(ReferenceError):
            use()
    assert data.bytes().read(4) == b"milk"


def test_paths_in_a_list_are_strings_where_one_would_be(tmp_path):
    task = classes.NSTask.new()
    task.setArguments_(["-l", tmp_path])
    assert list(task.arguments()) == ["-l", str(tmp_path)]
    assert NSString.pathWithComponents_((tmp_path, "a")) == str(tmp_path / "a")


def test_a_plain_object_or_a_mock_comes_back_as_itself(native):
    for value in Record(1), mock.MagicMock():
        assert native.same_(value) is value is objrt.to_python(objrt.to_objc(value))
    for function in len, lambda: 0, native.same_, NSObject.description:
        with pytest.raises(TypeError, match="objrt.block"):
            native.same_(function)


def test_a_setter_that_python_calls_tells_observers():
    class Lamp(NSObject):
        _level = 0

        def level(self):
            return self._level

        def setLevel_(self, level):
            self._level = level

    lamp = Lamp.new()
    watcher = Watcher(lamp, "level")
    lamp.setLevel_(1)
    lamp.setValue_forKey_(2, "level")
    assert watcher.seen == [(0, 1), (1, 2)]


def test_an_object_may_die_before_its_observers(reported):
    class Keeper(Watcher):
        def __del__(self):
            del self.pupil

    friend = Pupil(1)
    pupil = Pupil(2, friend)
    watcher = Watcher(pupil, "friend.age")
    pupil.addObserver_forKeyPath_options_context_(watcher, "friend.age", 3, None)
    del pupil
    friend.age = 3
    pupil = Pupil(2, friend)
    keeper = Keeper(pupil, "friend.age")
    keeper.pupil = pupil
    del pupil, keeper
    friend.age = 4
    assert watcher.seen == reported == []


def test_an_observer_of_an_arrays_elements_is_removed():
    pupil, first = Pupil(1), classes.NSIndexSet.indexSetWithIndex_(0)
    watcher = Watcher(pupil, "friend")
    array, seen = NSArray.arrayWithObject_(pupil), watcher.seen
    array.addObserver_toObjectsAtIndexes_forKeyPath_options_context_(watcher, first, "age", 3, None)
    pupil.age = 2
    del watcher
    pupil.age = 3
    assert seen == [(1, 2)]


def test_a_delegate_that_was_set_by_its_key_is_forgotten():
    for assign in (
        lambda parser, it: parser.setValue_forKey_(it, "delegate"),
        lambda parser, it: Pupil(1, parser).setValue_forKeyPath_(it, "friend.delegate"),
        lambda parser, it: parser.setValuesForKeysWithDictionary_({"delegate": it}),
    ):
        parser, delegate = classes.NSXMLParser.alloc().initWithData_(b"<a/>"), Pupil(1)
        assign(parser, delegate)
        assert parser.delegate() is delegate
        del delegate
        assert parser.delegate() is None
        assign(parser, Record(1))
        assert parser.delegate() is None


def test_a_key_path_may_lead_through_a_converted_value():
    pupil = Pupil(1, {"age": 0})
    watcher = Watcher(pupil, "friend.age")
    for age in range(1, 20):
        pupil.friend = {"age": age} if age % 2 else Record(age)
    pupil.setValue_forKeyPath_(20, "friend.age")
    assert watcher.seen == [(age, age + 1) for age in range(20)]
    pupil.friend = Record(0)
    first = weakref.ref(pupil.friend)
    for age in range(50):
        pupil.friend = Record(age)
    assert first() is None
    with pytest.raises(TypeError, match="Record cannot be observed"):
        Watcher(Pupil(1, Record(1)), "friend.age")


def test_a_key_path_outlasts_a_deletion_and_ends_with_a_cycle(reported):
    pupil = Pupil(1, Pupil(2, Pupil(3)))
    pupil.watcher, pupil.friend.friend.friend = Watcher(pupil, "friend.friend.age"), pupil
    other = Pupil(1, Pupil(2))
    other.watcher = Watcher(other, "friend.age")
    gc.collect()
    events = []
    with (
        objrt.hook(Pupil, "dealloc", before=lambda _: events.append("died")),
        objrt.hook("-[* removeObserver:forKeyPath:]", after=lambda _: events.append("removed")),
    ):
        del other.friend, pupil
        gc.collect()
    assert events[0] == "removed" and events.count("died") == 3 and reported == []
