"""Classes that are written in Python."""

import gc

import objrt
import pytest
from objrt.classes import Native, NSObject


class Animal(Native):
    def init(self):
        self = super().init()  # noqa: PLW0642
        self.meals = []
        return self

    @objrt.method("q@:")
    def legs(self):
        return 4

    def changeInt_(self, value):
        return 10 * super().changeInt_(value)

    @classmethod
    @objrt.method("@@:")
    def kind(cls):
        return cls.__name__

    @objrt.method("q@:q", selector="odd:")
    def renamed(self, value):
        return -value

    def helper(self):
        return {"any": object}

    def feed_(self, meal):
        self.meals.append(meal)


class Bird(Animal):
    def legs(self):
        return super().legs() - 2

    def changeInt_(self, value):
        return Animal.changeInt_(self, value) + 1

    @classmethod
    def kind(cls):
        return "winged " + super().kind()

    def helper(self):
        return [super().helper()]


def test_objective_c_finds_them(native):
    assert objrt.classes.Bird is Bird
    assert native.ask_for_(Bird.new(), "legs") == 2
    assert native.relayInt_to_(5, Bird.new()) == 41
    assert Bird.kind() == "winged Bird"
    assert objrt.send(Bird.new(), "odd:", 3) == Bird.new().renamed(3) == -3


def test_a_function_with_no_types_takes_objects(native):
    bird = Bird()
    objrt.send(bird, "feed:", native)
    bird.feed_(len)
    assert bird.meals == [native, len] and bird.helper() == [{"any": object}]


def test_attributes_live_as_long_as_the_object(native, deaths):
    native.keep_(Bird.new())
    native.kept().meals.append(Native.new())
    gc.collect()
    assert len(native.kept().meals) == 1 and deaths() == 0
    native.keep_(None)
    assert deaths() == 2


def test_a_cycle_is_collected_only_if_nothing_else_owns_it(native, deaths):
    bird = Bird.new()
    bird.meals.append(bird.legs)
    native.keep_(bird)
    del bird
    gc.collect()
    assert native.kept().meals[0]() == 2
    native.keep_(None)
    gc.collect()
    assert deaths() == 1


def test_dealloc_and_del_run_once(native, deaths):
    events = []

    class Mortal(Native):
        def dealloc(self):
            events.append(("dealloc", self.name))
            events.append(self)
            super().dealloc()

        def __del__(self):
            events.append("del")

    native.keep_(Mortal.new())
    native.kept().name = "x"
    assert events == []
    native.keep_(None)
    assert events[:2] == ["del", ("dealloc", "x")] and deaths() == 1
    with pytest.raises(ReferenceError):
        events[2].another()


def test_results_follow_the_families(native, deaths):
    class Maker(NSObject):
        def newThing(self):
            return Native.new()

        def thing(self):
            return Native.new()

    for selector in "newThing", "thing":
        assert objrt.send(Maker.new(), selector).retainCount() == 1
    assert deaths() == 2


def test_an_init_that_fails_frees_its_object(deaths):
    class Refuser(Native):
        def init(self):
            return None

        @objrt.method("@@:q")
        def initWith_(self, value):
            raise KeyError(value)

    made = [Refuser.new(), Refuser.alloc().init()]
    assert made == [None, None] and deaths() == 2
    with pytest.raises(KeyError):
        Refuser.alloc().initWith_(1)
    gc.collect()
    assert deaths() == 3


def test_protocols_give_types(native):
    class Kitchen(NSObject, protocols=[objrt.protocols.Scale]):
        def weight(self):
            return 250

        def tare_(self, grams):
            return grams / 4

    assert Kitchen.new().conformsToProtocol_(objrt.protocols.Scale)
    assert native.ask_for_(Kitchen.new(), "weight") == 250 and Kitchen.new().tare_(1) == 0.25
    with pytest.warns(UserWarning, match="weight"):

        class Lazy(NSObject, protocols=["Scale"]):
            pass


def test_a_mixin_and_python_features(native):
    class Legged:
        @objrt.method("q@:")
        def legs(self):
            return self.count

    class Spider(Legged, NSObject):
        def __init__(self, count):
            self.count = count

        @property
        def broken(self):
            return self.missing

        @objrt.python_method
        def hash(self):
            return "not a number"

    spider = Spider(8)
    assert native.ask_for_(spider, "legs") == 8 and isinstance(hash(spider), int)
    with pytest.raises(AttributeError, match="missing"):
        _ = spider.broken


def test_forwarding(native):
    class Relay(NSObject):
        def forwardingTargetForSelector_(self, selector):
            return native

    class Recorder(NSObject):
        def methodSignatureForSelector_(self, selector):
            return native.methodSignatureForSelector_(selector)

        def forwardInvocation_(self, invocation):
            invocation.invokeWithTarget_(native)

    assert Recorder.new().changeInt_(3) == 2 and not hasattr(Recorder.new(), "fly")
    assert Relay.new().changeInt_(3) == 2 and not hasattr(Relay.new(), "fly")


@pytest.mark.parametrize(
    ("error", "members"),
    [
        (TypeError, {"add_": lambda self: None}),
        (TypeError, {"add_": objrt.method("v@:qq")(lambda self, a, b: None)}),
        (TypeError, {"hash": objrt.method("d@:")(lambda self: 1.0)}),
        (TypeError, {"release": lambda self: None}),
        (TypeError, {"__slots__": ("a",)}),
    ],
)
def test_a_refused_class_leaves_nothing(error, members):
    with pytest.raises(error):
        type(NSObject)("Refused", (NSObject,), members)
    assert not hasattr(objrt.classes, "Refused")


def test_other_refusals():
    with pytest.raises(ValueError, match="Native"):
        type(NSObject)("Native", (NSObject,), {})
    with pytest.raises(ValueError, match="Missing"):
        type(NSObject)("Refused", (NSObject,), {}, protocols=["Missing"])
    for types in "qq", "q@:{", "":
        with pytest.raises(ValueError):
            objrt.method(types)
    with pytest.raises(TypeError):
        Native(1)


def test_a_name_that_has_been_sent_can_still_change(native):
    class Changing(Animal):
        pass

    animal = Changing.new()
    assert [animal.legs() for _ in range(3)] == [4] * 3
    animal.legs = lambda: 5
    assert animal.legs() == 5
    del animal.legs
    assert animal.legs() == 4
    Changing.legs = lambda self: 6
    assert animal.legs() == 6


def test_a_cycle_that_began_in_a_callback_is_collected(deaths):
    class Knot(Native):
        def init(self):
            super().init()
            self.itself = self
            return self

    Knot.new()
    gc.collect()
    assert deaths() == 1


def test_a_mixin_behind_the_base(native):
    class Behind:
        @objrt.method("q@:")
        def answer(self):
            return 42

        def same_(self, value):
            return None

    class Mixed(Native, Behind):
        pass

    assert native.ask_for_(Mixed.new(), "answer") == 42 and Mixed.new().same_(native) is native


def test_a_method_has_the_types_that_compiled_code_gives_its_selector(native):
    class Informal(NSObject):
        def changeDouble_(self, value):
            return value * 3

    assert native.relayDouble_to_(0.5, Informal.new()) == 1.5


def test_an_initializer_may_free_its_receiver_outright(deaths):
    class Heir(Native):
        pass

    class Overrider(Native):
        def initAndFail(self):
            kept.append(self)
            return super().initAndFail()

    def instead(call):
        kept.append(call.receiver)
        return call.original()

    kept = [Heir.alloc()]
    assert kept[0].initAndFail() is None and Overrider.alloc().initAndFail() is None
    with objrt.hook(Native, "initAndFail", instead=instead):
        assert Native.alloc().initAndFail() is None
    assert deaths() == 3 and list(map(objrt.address, kept)) == [0, 0, 0]
