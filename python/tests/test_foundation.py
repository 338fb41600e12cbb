"""With a GNUstep Base."""

import json
import pickle
import threading
import time
from collections.abc import Mapping, MutableSequence

import objrt
import pytest
from objrt import classes
from objrt.classes import NSArray, NSMutableArray, NSMutableString, NSObject, NSString

NESTED = {"a": [1, 2.5, None, True], "b": b"\0\xff", "c": {"d": "é\0🙂"}, 4: 2**64 - 1, "e": ""}


def test_values_convert_both_ways(native):
    converted = native.same_(NESTED)
    assert isinstance(converted, classes.NSDictionary) and isinstance(converted, Mapping)
    assert converted == NESTED == objrt.to_python(converted)
    assert list(map(type, objrt.to_python(converted["a"]))) == [int, float, type(None), bool]
    assert objrt.to_python(native.same_({1, 2})) == {1, 2}
    assert [native.same_(it) for it in ("\ufeffa", -(2**63), (), b"")] == [
        "\ufeffa",
        -(2**63),
        (),
        b"",
    ]
    with pytest.raises(OverflowError):
        native.same_(2**64)
    with pytest.raises(TypeError):
        native.same_([object()])


def test_strings_and_numbers_are_pythons_and_have_their_methods(native):
    text = NSString.stringWithString_("a/b").lastPathComponent()
    assert text.uppercaseString() + text.upper() == "BB" and native.same_(text) is text
    assert native.same_(2.5).intValue() + native.same_(1) == 3
    assert json.dumps([text, native.same_(1)]) == '["b", 1]'
    assert type(pickle.loads(pickle.dumps(text))) is str
    assert NSString.alloc().initWithUTF8String_("x") == "x"
    assert text.rangeOfString_("b").length == 1
    mutable = NSMutableString.stringWithString_("a")
    mutable.appendString_("b")
    assert mutable == "ab" == str(mutable) and len(mutable) == 2 and "ab" in repr(mutable)


def test_collections():
    array = NSMutableArray.array()
    array.extend([3, None, 1])
    del array[1]
    array.insert(-1, 2)
    array[-1] = "x"
    assert isinstance(array, MutableSequence) and array.count() == len(array) == 3
    assert list(array) == list(array.objectEnumerator()) == [3, 2, "x"] and array[1:] == [2, "x"]
    with pytest.raises(IndexError):
        array[3]
    table = objrt.to_objc({"a": 1})
    table["b"] = table.pop("a")
    assert dict(table) == {"b": 1} and table.get("a") is None
    assert bytes(objrt.to_objc(b"ab")) == b"ab" and 1 in objrt.to_objc({1})


def test_placeholders_are_not_shared():
    first, second = NSArray.alloc(), NSArray.alloc()
    with pytest.raises(TypeError, match="not initialized"):
        classes.NSMutableDictionary.alloc().setObject_forKey_(1, 2)
    assert first.initWithObjects_(1, 2) == [1, 2] and second.init() == []


def test_variadic_methods():
    assert NSArray.arrayWithObjects_("a", "b") == NSArray.arrayWithObjects_("a", "b", None)
    assert NSArray.arrayWithObjects_(*range(20)) == list(range(20))
    assert classes.NSDictionary.dictionaryWithObjectsAndKeys_(1, "a") == {"a": 1}
    text = NSString.stringWithFormat_("%@ %d%% %.*f %s %lu", "a", -5, 1, 2.5, "c", 2**63)
    assert text == f"a -5% 2.5 c {2**63}"
    with pytest.raises(TypeError, match="takes 2 arguments"):
        NSString.stringWithFormat_("%@")
    with pytest.raises(ValueError, match="%n"):
        NSString.stringWithFormat_("%n", 0)


def test_callables_as_blocks():
    seen = []

    def visit(value, index, stop):
        seen.append((value, index))
        stop.value = index == 1

    array = objrt.to_objc(["b", "c", "a"])
    array.enumerateObjectsUsingBlock_(visit)
    objrt.to_objc({"k": 1}).enumerateKeysAndObjectsUsingBlock_(lambda k, v, _: seen.append((k, v)))
    objrt.to_objc({7}).enumerateObjectsUsingBlock_(lambda value, _: seen.append(value))
    assert seen == [("b", 0), ("c", 1), ("k", 1), 7]
    assert array.sortedArrayUsingComparator_(lambda a, b: b.compare_(a)) == ["c", "b", "a"]
    with pytest.raises(ZeroDivisionError):
        array.indexOfObjectPassingTest_(lambda *_: 1 / 0)


def test_a_block_on_a_queues_thread():
    queue, threads = classes.NSOperationQueue.new(), []
    queue.addOperationWithBlock_(lambda: threads.append(threading.get_ident()))
    queue.waitUntilAllOperationsAreFinished()
    assert len(threads) == 1 and threads != [threading.get_ident()]


def test_exceptions_and_errors():
    with pytest.raises(objrt.ObjCError) as caught:
        NSArray.array().objectAtIndex_(3)
    assert caught.value.name == "NSRangeException"
    parse = classes.NSJSONSerialization.JSONObjectWithData_options_error_
    assert parse(b'{"a": [1]}', 0, None) == ({"a": [1]}, None)
    value, error = parse(b"{", 0, None)
    assert value is None and isinstance(error, classes.NSError)


def test_observing_and_timers():
    events = []

    class Thermostat(NSObject):
        @objrt.method("d@:")
        def degrees(self):
            return vars(self).get("value", 0)

        @objrt.method("v@:d")
        def setDegrees_(self, degrees):
            self.value = degrees

        def observeValueForKeyPath_ofObject_change_context_(self, path, source, change, context):
            events.append((path, change["new"]))

        def tick_(self, timer):
            self.setValue_forKey_(21.5, "degrees")

    thermostat, observer = Thermostat.new(), Thermostat.new()
    thermostat.addObserver_forKeyPath_options_context_(observer, "degrees", 1, None)
    classes.NSTimer.scheduledTimerWithTimeInterval_target_selector_userInfo_repeats_(
        0, thermostat, "tick:", None, False
    )
    classes.NSRunLoop.currentRunLoop().runMode_beforeDate_(
        objrt.variable("NSDefaultRunLoopMode"), classes.NSDate.dateWithTimeIntervalSinceNow_(0.05)
    )
    thermostat.removeObserver_forKeyPath_(observer, "degrees")
    assert events == [("degrees", 21.5)]


def test_hooking_a_class_cluster():
    added, array = [], NSMutableArray.new()
    with objrt.hook("-[NSMutableArray addObject:]", before=added.append, overrides=True):
        array.addObject_("x")
    assert [call.args for call in added if call.receiver is array] == [["x"]]


def test_loading_again(tmp_path):
    objrt.load_foundation()
    with pytest.raises(ImportError, match="no GNUstep Base"):
        objrt.load_foundation(tmp_path)


class Listener(NSObject):
    def note_(self, _):
        self.notes.append(1)

    def observeValueForKeyPath_ofObject_change_context_(self, *_):
        self.notes.append(1)

    def parserDidStartDocument_(self, _):
        self.notes.append(1)

    def copyWithZone_(self, zone):
        return Listener.new()


def listening():
    listener = Listener.new()
    listener.notes = []
    return listener, listener.notes


def test_a_delegate_that_dies_is_forgotten():
    parser, other = (classes.NSXMLParser.alloc().initWithData_(b"<a/>") for _ in range(2))
    listener, notes = listening()
    successor, _ = listening()
    for holder, delegate in (parser, listener), (other, listener), (other, successor):
        holder.setDelegate_(delegate)
    del listener
    assert parser.delegate() is None and other.delegate() is successor
    assert parser.parse() and notes == []


def test_a_delegate_may_outlive_its_holders():
    listener, notes = listening()
    for _ in range(40):
        parser = classes.NSXMLParser.alloc().initWithData_(b"<a/>")
        parser.setDelegate_(listener)
        parser.parse()
    del parser, listener
    assert len(notes) == 40


def test_an_observer_that_dies_is_removed():
    center, operation = classes.NSNotificationCenter.new(), classes.NSOperation.new()
    listener, notes = listening()
    center.addObserver_selector_name_object_(listener, "note:", "News", None)
    operation.addObserver_forKeyPath_options_context_(listener, "queuePriority", 1, None)
    with objrt.hook("-[NS* removeObserver:*]", before=lambda call: notes.append(call.selector)):
        for priority in 4, 8:
            center.postNotificationName_object_("News", None)
            operation.setQueuePriority_(priority)
            listener = None
    assert notes.count(1) == 2 and {"removeObserver:", "removeObserver:forKeyPath:"} <= set(notes)


def test_a_copy_needs_no_protocol():
    assert isinstance(Listener.new().copy(), Listener)


@pytest.mark.parametrize(
    "action, status", [("sys.exit(3)", 3), ("os.kill(os.getpid(), signal.SIGINT)", -2)]
)
def test_a_run_loop_can_be_interrupted(in_new_process, action, status):
    done = in_new_process(f"""
        import signal, sys
        from objrt.classes import NSRunLoop, NSTimer
        signal.signal(signal.SIGINT, signal.default_int_handler)
        class Clock(NSObject):
            def tick_(self, timer):
                {action}
        NSTimer.scheduledTimerWithTimeInterval_target_selector_userInfo_repeats_(
            0.01, Clock.new(), "tick:", None, True
        )
        NSRunLoop.currentRunLoop().run()
    """)
    assert done.returncode == status


def test_a_thread_cannot_exit_beneath_python():
    with pytest.raises(RuntimeError):
        classes.NSThread.exit()


@pytest.mark.parametrize(
    "handler", ["before=read", "after=read", "instead=lambda call: call.original()"]
)
def test_every_method_can_be_hooked_from_the_start(in_new_process, handler):
    done = in_new_process(f"""
        def read(call):
            call.receiver, call.args, call.result
        with objrt.hook("*[* *]", {handler}):
            print(objrt.to_python(objrt.to_objc([1, "a long enough string"])))
    """)
    assert (done.stdout, done.stderr) == ("[1, 'a long enough string']\n", "")


def test_none_for_a_block():
    array = objrt.to_objc([2, 1])
    for needs_one in (
        array.sortedArrayUsingComparator_,
        array.enumerateObjectsUsingBlock_,
        classes.NSBlockOperation.blockOperationWithBlock_,
    ):
        with pytest.raises(TypeError, match="argument 1 of .*expected a block, not None"):
            needs_one(None)
    classes.NSOperation.new().setCompletionBlock_(None)
    original = classes.NSArray.sortedArrayUsingComparator_
    classes.NSArray.sortedArrayUsingComparator_ = lambda self, block: original(self, block)
    try:
        with pytest.raises(TypeError, match="expected a block, not None"):
            array.sortedArrayUsingComparator_(None)
    finally:
        del classes.NSArray.sortedArrayUsingComparator_

    class Forgiving(NSObject):
        @objrt.method("q@:@?")
        def enumerateObjectsUsingBlock_(self, block):
            return block is None

    assert Forgiving.new().enumerateObjectsUsingBlock_(None) == 1


def test_the_bytes_of_temporary_data():
    pointers = [objrt.to_objc(bytearray([byte] * 64)).mutableBytes() for byte in range(9)]
    assert [it.read(64) for it in pointers] == [bytes([byte] * 64) for byte in range(9)]


def test_an_observer_outlasts_a_change_that_has_begun():
    events, inside = [], threading.Event()

    class Onlooker(NSObject):
        def observeValueForKeyPath_ofObject_change_context_(self, *_):
            inside.set()
            time.sleep(0.05)
            events.append("told")

    subject, slow, other = Onlooker.new(), Onlooker.new(), Onlooker.new()
    subject.level = subject.name = 0
    subject.addObserver_forKeyPath_options_context_(slow, "level", 0, None)
    subject.addObserver_forKeyPath_options_context_(other, "name", 0, None)
    changer = threading.Thread(target=setattr, args=(subject, "level", 1))
    changer.start()
    inside.wait()
    del other
    assert events == ["told"]
    changer.join()
    del slow


def test_an_observer_outlasts_a_post_that_has_begun():
    center, events, inside = classes.NSNotificationCenter.new(), [], threading.Event()

    class Slow(NSObject):
        def note_(self, _):
            inside.set()
            time.sleep(0.05)
            events.append("posted")

    slow, (listener, _) = Slow.new(), listening()
    center.addObserver_selector_name_object_(slow, "note:", "News", None)
    center.addObserver_selector_name_object_(listener, "note:", "Other", None)
    poster = threading.Thread(target=center.postNotificationName_object_, args=("News", None))
    poster.start()
    inside.wait()
    del listener
    assert events == ["posted"]
    poster.join()
