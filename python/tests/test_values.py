"""Each kind of type goes to compiled C and comes from it."""

import array
import ctypes

import objrt
import pytest
from objrt.classes import Native, NSObject

MIXED = (7, 0.5, (1, 2, 3), (1.5, 40))
CASES = {
    "Int8": ("c", -127, -128),
    "Short": ("S", 65535, 65534),
    "Int": ("i", -(2**31) + 1, -(2**31)),
    "Long": ("Q", 2**64 - 1, 2**64 - 2),
    "Wide": ("t", -(2**100), -(2**100) - 1),
    "Bool": ("B", True, False),
    "Float": ("f", 3.0, 1.5),
    "Double": ("d", 1e300, 5e299),
    "Extended": ("D", 5, 2.5),
    "Complex": ("jd", 1 + 2j, -2 + 1j),
    "Vector": ("![16,16f]", (1, 2, 3, 4), (2, 4, 6, 8)),
    "Mixed": ("{Mixed=cd[3s]{?=fq}}", MIXED, (7, 0.5, (1, 2, 43), (1.5, 40))),
    "Bits": ("{Bits=b0I3b3i9b32I30c}", (5, -200, 2**29, -3), (5, -205, 2**29 + 1, -3)),
    "Either": ("(Either=i[4c])", b"\1\2\3\4", b"\1\3\3\4"),
}


@pytest.mark.parametrize("name", CASES)
def test_python_calls_c(native, name):
    _, given, expected = CASES[name]
    assert getattr(native, f"change{name}_")(given) == expected


@pytest.mark.parametrize("name", CASES)
def test_c_calls_python(native, name):
    encoding, given, result = CASES[name]
    seen = []

    @objrt.method(f"{encoding}@:{encoding}")
    def change(self, value):
        seen.append(value)
        return result

    cls = type(NSObject)(f"Changes{name}", (NSObject,), {f"change{name}_": change})
    assert getattr(native, f"relay{name}_to_")(given, cls.new()) == result
    assert seen == [given]


@pytest.mark.parametrize("name", CASES)
def test_a_hook_reads_and_writes(native, name):
    _, given, expected = CASES[name]
    seen = []

    def swap(call):
        seen.append((call.args[0], call.result))
        call.result = given

    with objrt.hook(native, f"change{name}:", after=swap):
        assert getattr(native, f"relay{name}_to_")(given, native) == given
    assert seen == [(given, expected)]


@pytest.mark.parametrize(
    ("name", "value"),
    [
        *[("Int8", 128), ("Int8", -129), ("Short", -1), ("Short", 65536), ("Int", 2**31)],
        *[("Long", 2**64), ("Long", -1), ("Wide", 2**127), ("Bool", 2), ("Float", 1e39)],
        *[("Bits", (8, 0, 0, 0)), ("Bits", (0, 256, 0, 0))],
    ],
)
def test_a_number_out_of_range(native, name, value):
    with pytest.raises(OverflowError, match=f"argument 1 of change{name}:"):
        getattr(native, f"change{name}_")(value)


@pytest.mark.parametrize(
    ("method", "value"),
    [
        *[("changeInt_", "1"), ("changeInt_", 1.5), ("changeInt_", None), ("changeDouble_", "1")],
        *[("changeMixed_", (1, 2)), ("changeMixed_", 5), ("changeEither_", b"1")],
        *[("changeComplex_", "1"), ("same_", object()), ("same_", len), ("sameClass_", int)],
        *[("sameSelector_", 5), ("sameText_", 5), ("samePointer_", 5), ("samePointer_", [1])],
        ("unusable_", ()),
    ],
)
def test_a_wrong_type(native, method, value):
    with pytest.raises(TypeError):
        getattr(native, method)(value)


def test_a_wrong_count(native):
    with pytest.raises(TypeError, match="same: takes 1 argument, not 0"):
        native.same_()
    with pytest.raises(TypeError, match="takes 1 argument, not 2"):
        native.same_(None, None)
    with pytest.raises(TypeError):
        native.same_(value=None)


def test_classes_selectors_and_nil(native):
    assert native.sameClass_(Native) is Native
    assert native.same_(NSObject) is NSObject
    assert native.sameSelector_("a:b:") == "a:b:"
    assert [native.same_(None), native.sameClass_(None), native.sameSelector_(None)] == [None] * 3


def test_bool_is_told_from_char_by_the_name(native):
    assert native.isKindOfClass_(NSObject) is True
    assert type(native.changeInt8_(2)) is int


def test_strings(native):
    assert native.same_("naïve 🙂") == "naïve 🙂"
    assert native.same_("🙂").length() == 2
    assert isinstance(native.same_(""), objrt.classes.NSString)
    assert native.sameText_("é") == "é".encode()
    assert [native.lengthOf_(it) for it in (b"abc", bytearray(b"ab"), None)] == [3, 2, 999]
    with pytest.raises(ValueError, match="null"):
        native.sameText_("a\0b")


def test_buffers(native):
    constant, buffer = b"xxx", bytearray(3)
    native.fill_(constant)
    native.fill_(buffer)
    assert (constant[0], buffer) == (ord("x"), b"hi\0")
    numbers, c_number = array.array("i", [1, 2]), ctypes.c_int(4)
    native.increment_count_(numbers, 2)
    native.increment_count_(c_number, 1)
    assert (list(numbers), c_number.value) == ([2, 3], 5)
    with pytest.raises(TypeError, match="4 bytes"):
        native.increment_count_(bytearray(2), 1)


def test_out_parameters(native, deaths):
    numbers, number, error = [1, 2, 3], objrt.Ref(9), objrt.Ref()
    native.increment_count_(numbers, 2)
    native.increment_count_(number, 1)
    assert (numbers, number.value) == ([2, 3, 3], 10)
    assert native.divide_rest_(123, None) == (12, 3)
    assert native.failWithError_(objrt.NULL) is False
    assert native.failWithError_(error) is False
    assert isinstance(error.value, Native) and deaths() == 0
    types = list(map(type, native.failWithError_(None)))
    assert types == [bool, Native] and deaths() == 1


def test_pointers(native):
    numbers = (ctypes.c_int * 2)(5, 6)
    pointer = native.samePointer_(numbers)
    assert pointer.address == ctypes.addressof(numbers) and native.samePointer_(None) is None
    with pytest.raises(TypeError):
        pointer[0]
    with pytest.raises(TypeError):
        list(pointer)
    pointer.cast("i")[1] += 1
    native.increment_count_(pointer, 1)
    assert list(numbers) == [6, 7] and pointer.read(1) == b"\6"
    with pytest.raises(ValueError, match="NULL"):
        objrt.NULL.cast("i").value = 1


def test_bit_fields_in_apples_form():
    memory = ctypes.c_uint64(0)
    pointer = objrt.Pointer(ctypes.addressof(memory), "{?=b3b30}")
    pointer.value = (5, 9)
    assert (memory.value, pointer.value) == (5 | 9 << 32, (5, 9))


def test_a_named_struct(native):
    named = objrt.struct("Bits", "low middle high last")
    assert native.changeBits_(named(1, 2, 3, 4)).high == 4


@pytest.mark.parametrize("encoding", ["", "{", "[2", "ii", "b3", "{Opaque}", "^" * 999 + "i"])
def test_a_bad_encoding(encoding):
    with pytest.raises(ValueError):
        objrt.Pointer(8, encoding)


def test_blocks(native):
    double = objrt.block("q@?q", lambda value: 2 * value)
    assert native.apply_to_(double, 21) == double(21) == 42
    assert native.applyTyped_to_(lambda value: value + 1, 1) == 2
    assert native.same_(double) is double
    with pytest.raises(TypeError, match="objrt.block"):
        native.apply_to_(lambda value: value, 1)
    with pytest.raises(TypeError):
        native.apply_to_(native, 1)
    with pytest.raises(TypeError, match="the result of the block"):
        native.applyTyped_to_(str, 1)
    with pytest.raises(ValueError, match="@\\?"):
        objrt.block("qq", abs)
    assert objrt.block("{?=dddd}@?d")(lambda x: (x, x, x, -x))(2) == (2, 2, 2, -2)


@pytest.mark.parametrize("count", range(7))
def test_integers_and_doubles_find_their_registers(count):
    values = [(-index, index / 2, 255)[index % 3] for index in range(2 * count)]
    types = "".join("sdC"[index % 3] for index in range(2 * count))
    name, seen = "take" + "it_" * len(values), []

    @objrt.method("c@:" + types)
    def take(self, *arguments):
        seen.append(list(arguments))
        return -3

    cls = type(NSObject)(f"Takes{count}", (NSObject,), {name: take})
    assert getattr(cls.new(), name)(*values) == -3 and seen == [values]
