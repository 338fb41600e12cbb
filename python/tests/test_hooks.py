"""objrt.hook."""

import gc
import weakref

import objrt
import pytest
from objrt.classes import Native, NSObject


class Account(NSObject):
    @objrt.method("q@:q")
    def deposit_(self, amount):
        return amount + 1


def test_the_order_and_the_call():
    account, events = Account.new(), []

    def note(call):
        events.append((call.receiver, call.selector, call.args, call.result))

    with objrt.hook("-[Account deposit:]", before=note, instead=lambda _: 7, after=note) as hook:
        assert account.deposit_(10) == 7 and hook.installed
    assert events == [(account, "deposit:", [10], 0), (account, "deposit:", [10], 7)]
    assert account.deposit_(10) == 11 and not hook.installed


def test_changing_arguments_and_results(native):
    def before(call):
        call.args[0] *= 2

    def twice(call):
        call.args = [call.original()]
        call.original()

    with objrt.hook(Account, "deposit:", before=before, instead=twice):
        assert Account.new().deposit_(10) == 22
    with objrt.hook(native, "lengthOf_", before=lambda call: call.args.__setitem__(0, "longer")):
        assert native.lengthOf_("x") == 6 and Native.new().lengthOf_("x") == 1


def test_it_is_kept_until_it_is_removed():
    def handler(call):
        return 0

    reference, account = weakref.ref(handler), Account.new()
    hook = objrt.hook(account, "deposit:", instead=handler)
    del handler
    gc.collect()
    hook.enabled = False
    assert account.deposit_(1) == 2
    hook.enabled = True
    assert account.deposit_(1) == 0
    del account
    assert not hook.installed and reference() is None
    hook.remove()


def test_class_methods_and_later_classes():
    with objrt.hook(Native, "deaths", instead=lambda _: -1):
        assert Native.deaths() == -1
    with objrt.hook("-[Later* value]", instead=lambda call: call.original() + 1):

        class LaterOne(NSObject):
            @objrt.method("q@:")
            def value(self):
                return 1

        assert LaterOne.new().value() == 2


def test_a_handler_does_not_run_itself():
    account, amounts = Account.new(), []

    def again(call):
        amounts.append(call.args[0])
        if call.args[0]:
            call.receiver.deposit_(call.args[0] - 1)

    for reentrant in False, True:
        with objrt.hook(account, "deposit:", before=again, reentrant=reentrant):
            account.deposit_(2)
    assert amounts == [2, 2, 1, 0]


def test_exceptions(native):
    error, after = KeyError(), []

    def fail(call):
        raise error

    with objrt.hook(native, "changeInt:", before=fail), pytest.raises(KeyError) as caught:
        native.relayInt_to_(1, native)
    assert caught.value is error
    with (
        objrt.hook(native, "throw:", instead=objrt.Call.original, after=after.append),
        pytest.raises(objrt.ObjCError),
    ):
        native.throw_(native)
    assert after == []


@pytest.mark.parametrize(
    ("error", "handlers"),
    [
        (TypeError, {"before": lambda call: call.args.append(1)}),
        (TypeError, {"before": lambda call: setattr(call, "args", ["text"])}),
        (TypeError, {"instead": lambda call: "text"}),
        (TypeError, {"after": lambda: None}),
        (AttributeError, {"before": lambda call: setattr(call, "result", 1)}),
        (RuntimeError, {"after": lambda call: call.original()}),
    ],
)
def test_mistakes_in_a_handler(error, handlers):
    with objrt.hook(Account, "deposit:", **handlers), pytest.raises(error):
        Account.new().deposit_(1)


def test_refusals(native):
    with pytest.raises(ValueError, match="offset"):
        objrt.hook("-[Account", before=print)
    with pytest.raises(AttributeError, match="fly"):
        objrt.hook(native, "fly", before=print)
    with pytest.raises(ValueError, match="dealloc"):
        objrt.hook(native, "dealloc", before=pytest.fail, instead=print)
    for arguments in (native,), (5, "hash"), (native, 5):
        with pytest.raises(TypeError):
            objrt.hook(*arguments, before=print)
    with pytest.raises(TypeError):
        objrt.hook(native, "hash")


def test_a_call_can_be_kept():
    calls, account = [], Account.new()
    with objrt.hook(account, "deposit:", after=calls.append):
        account.deposit_(1)
    [call] = calls
    assert (call.receiver, call.args, call.result) == (account, [1], 2)
    assert repr(call).startswith("-[Account deposit:](<Account")
    with pytest.raises(RuntimeError, match="ended"):
        call.result = 5


def test_dying_objects_can_be_kept(deaths):
    calls = []
    with objrt.hook("-[Native [dw][ei][al]l*]", before=calls.append):
        Native.new()
    assert [call.selector for call in calls] == ["dealloc", "willDie:"] and deaths() == 1
    assert all("gone" in repr(it) for it in (calls[0].receiver, *calls[1].args))


def test_an_after_handler_has_arguments_that_the_method_released(native, deaths):
    seen = []
    with objrt.hook(native, "discard:", after=lambda call: seen.append(call.args[0].retainCount())):
        native.discardNew()
    assert seen == [2] and deaths() == 1


def test_ownership_of_replaced_results(count_of, deaths):
    def twice(call):
        call.original()
        call.original()

    with objrt.hook(Native, "+new", instead=twice):
        assert count_of(Native.new) == 1 and deaths() == 2
    with objrt.hook(Native, "init", instead=twice):
        assert count_of(Native.new) == 1 and deaths() == 3
    with objrt.hook(Native, "init", instead=lambda call: NSObject.new()):
        assert count_of(Native.new) == 1 and deaths() == 4
    with objrt.hook(Native, "+new", after=lambda call: setattr(call, "result", NSObject.new())):
        assert count_of(Native.new) == 1 and deaths() == 5


class Shelf(NSObject):
    @objrt.method("@@:")
    def copyItem(self):
        return Native.new()

    @objrt.method("@@:")
    def item(self):
        return Native.new()


@pytest.mark.parametrize("position", ["instead", "after"])
@pytest.mark.parametrize("selector", ["copyItem", "item", "+new", "init"])
def test_a_cached_result_keeps_its_one_owner(position, selector, deaths):
    shelf, cached = Shelf.new(), Native.new()
    send = getattr(shelf, selector) if "tem" in selector else Shelf.new

    def replace(call):
        call.result = Native.new()
        call.result = cached

    with objrt.hook(Shelf, selector, **{position: replace}):
        assert send() is cached
    made_by_the_method = position == "after" and "tem" in selector
    assert cached.retainCount() == 1 and deaths() == 1 + made_by_the_method


@pytest.mark.parametrize("position", ["instead", "after"])
@pytest.mark.parametrize("selector", ["+new", "init"])
def test_an_owned_result_that_is_thrown_over(position, selector, deaths):
    def fail(call):
        if position == "instead":
            call.original()
        raise KeyError

    with objrt.hook(Native, selector, **{position: fail}), pytest.raises(KeyError):
        Native.new()
    gc.collect()
    assert deaths() == 1


def test_an_initializer_that_gives_up_its_receiver(count_of, deaths):
    def initialize(selector):
        return objrt.send(Native.alloc(), selector)

    with objrt.hook("-[Native initA*]", instead=lambda call: call.original()):
        assert initialize("initAndFail") is None and deaths() == 1
        assert count_of(initialize, "initAsAnother") == 1 and deaths() == 3


def test_values_that_cannot_be_located(native):
    calls = []

    def look(call):
        calls.append(call)
        for name in "args", "result":
            with pytest.raises(TypeError, match="cannot be located"):
                getattr(call, name)
        with pytest.raises(TypeError, match="cannot be located"):
            call.result = (None,)
        return call.original()

    with objrt.hook(native, "sameBox:", instead=look):
        assert objrt.send(native, "sameBox:", 7, types="q@:q") == 7
    assert [call.selector for call in calls] == ["sameBox:"]


def test_everything_can_be_logged(native):
    lines = []

    def log(call):
        lines.append(f"{call} {call.args}")

    with objrt.hook("*[* *]", before=log, after=log):
        native.same_("text")
    assert any(line.startswith("-[Native same:]") for line in lines)


def test_the_original_result_is_passed_on_as_it_is(native):
    buffer = bytearray(b"text\0")
    before = objrt.send(native, "sameText:", buffer, types="^v@:^v")
    with objrt.hook(native, "sameText:", instead=lambda call: call.original()):
        assert objrt.send(native, "sameText:", buffer, types="^v@:^v") == before


def test_an_original_result_can_be_put_back(native):
    def handler(call):
        result, call.result = call.original(), 0
        return result

    with objrt.hook(native, "changeInt:", instead=handler):
        assert native.changeInt_(5) == 4


def test_an_unfinished_object_is_not_asked_to_describe_itself():
    class Fragile(NSObject):
        def description(self):
            return "whole"

    seen = []
    with (
        objrt.hook(Fragile, "+alloc", after=lambda call: seen.append(str(call.result))),
        objrt.hook(Fragile, "dealloc", before=lambda call: seen.append(str(call.receiver))),
    ):
        assert str(Fragile.alloc().init()) == "whole"
    assert [it.startswith("<Fragile: 0x") for it in seen] == [True, True]


def test_the_hooks_and_what_they_match():
    class Savings(Account):
        pass

    class Bonus(Savings):
        def deposit_(self, amount):
            return amount + 2

    def matches(*target, **options):
        with objrt.hook(*target, after=print, **options) as hook:
            assert objrt.hooks()[-1] is hook
            found = hook.matches
        assert hook not in objrt.hooks() and hook.matches == []
        return found

    assert matches("-[Savings dep*]") == matches(Savings, "deposit:") == ["-[Savings deposit:]"]
    assert matches(account := Savings.new(), "deposit:") == ["-[Savings deposit:]"] and account
    assert matches("-[Savings dep*]", overrides=True) == [
        "-[Bonus deposit:]",
        "-[Savings deposit:]",
    ]
    assert "-[Savings deposit:]" not in matches("-[* deposit:]")
    assert matches("-[Savings dealloc*]") == matches("-[Absent *]") == []
