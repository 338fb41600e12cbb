"""Teaches gdb about objrt. gdbinit.py loads this."""

from __future__ import annotations

import itertools
import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from typing import Any, ClassVar

import gdb  # type: ignore[import-untyped, import-not-found, unused-ignore]
import objrt_runtime as objrt

TAGS = {"id": "objc_object", "Class": "objc_class", "SEL": "objc_selector"}

runtimes: dict[int, objrt.Runtime] = {}


def read(address: int, size: int) -> bytes:
    try:
        return bytes(gdb.selected_inferior().read_memory(address, size))
    except (gdb.error, OverflowError):
        raise objrt.Unreadable from None


@contextmanager
def setting(name: str, value: str) -> Iterator[None]:
    old = gdb.parameter(name)
    gdb.execute(f"set {name} {value}", to_string=True)
    try:
        yield
    finally:
        old = {True: "on", False: "off"}.get(old, old)
        gdb.execute(f"set {name} {old}", to_string=True)


@contextmanager
def plain_c() -> Iterator[None]:
    """gdb's Objective-C calls into the program for each name it does not know, even a field's."""
    if "objective-c" in gdb.execute("show language", to_string=True):
        with setting("language", "c"):
            yield
    else:
        yield


def runtime() -> objrt.Runtime:
    pid = gdb.selected_inferior().pid
    if pid not in runtimes:
        table = None
        with suppress(gdb.error), setting("language", "c"):
            table = number(gdb.parse_and_eval(f"&{objrt.TABLE}")) if pid else None
        runtimes[pid] = objrt.Runtime(read, table)
    return runtimes[pid]


def number(value: gdb.Value) -> int:
    return int(value) % (1 << 64)


# Values


def class_named_by(struct: gdb.Type) -> str | None:
    """The name of a type that starts with `isa`, itself or through its superclasses."""
    inner = struct.strip_typedefs()
    while inner.code == gdb.TYPE_CODE_STRUCT and inner.fields():
        first = inner.fields()[0]
        if first.name in ("isa", "class_pointer") and "objc_class" in str(
            first.type.strip_typedefs()
        ):
            return str(struct.strip_typedefs().tag)
        if not first.is_base_class and first.name:
            break
        inner = first.type.strip_typedefs()
    return None


def is_object(struct: gdb.Type, address: int) -> bool:
    struct = struct.strip_typedefs()
    if struct.code != gdb.TYPE_CODE_STRUCT or struct.tag is None:
        return False
    if struct.tag in ("objc_object", "objc_class") or class_named_by(struct):
        return True
    # The debug information may have only declared the class, or one of its superclasses.
    return runtime().is_kind_of(address, struct.tag)


def declared_field(ivar: objrt.Ivar) -> gdb.Field | None:
    """Only the file that implements a class knows all of its ivars."""
    for symbol in gdb.lookup_static_symbols(ivar.owner, gdb.SYMBOL_STRUCT_DOMAIN):
        if symbol.type.code == gdb.TYPE_CODE_STRUCT:
            for field in symbol.type.fields():
                if field.name == ivar.name and not field.is_base_class:
                    return field
    return None


def spelling(name: str) -> str:
    """The program's debug information may not have `id`, `Class` or `SEL`."""
    if gdb.lookup_static_symbol(name) is not None:
        return name
    is_declared = gdb.lookup_static_symbol(TAGS[name], gdb.SYMBOL_STRUCT_DOMAIN) is not None
    return f"struct {TAGS[name]} *" if is_declared else "void *"


def encoded_type(ivar: objrt.Ivar) -> gdb.Type:
    with suppress(gdb.error), setting("language", "c"):
        if name := ivar.c_type():
            found = gdb.parse_and_eval(f"({spelling(name) if name in TAGS else name} *)0")
            if found.type.target().sizeof:
                return found.type.target()
    return gdb.lookup_type("unsigned char").vector(ivar.room - 1)


def show_untyped(name: str, address: int) -> str:
    return runtime().show_selector(address) if name == "SEL" else runtime().show_object(address)


def value_of(ivar: objrt.Ivar) -> gdb.Value:
    field = declared_field(ivar)
    if field is not None and field.bitsize:
        bits = runtime().bit_field(ivar, field.bitpos, field.bitsize, field.type.is_signed)
        return gdb.Value(bits).cast(field.type)
    kind = encoded_type(ivar) if field is None else field.type
    return gdb.Value(ivar.address).cast(kind.pointer()).dereference()


class Text:
    def __init__(self, text: str) -> None:
        self.text = text

    def to_string(self) -> str:
        return self.text


class Instance:
    def __init__(self, address: int) -> None:
        self.address = address

    def to_string(self) -> str:
        return runtime().show_object(self.address)

    def children(self) -> Iterator[tuple[str, gdb.Value | str]]:
        for ivar in runtime().ivars(self.address):
            with suppress(gdb.error, objrt.Unreadable):
                value, name = value_of(ivar), ivar.c_type() or ""
                is_untyped = name in TAGS and str(value.type) == "void *"
                yield ivar.name, show_untyped(name, number(value)) if is_untyped else value


def find_printer(value: gdb.Value) -> Text | Instance | None:
    kind = value.type.strip_typedefs()
    with suppress(gdb.error, objrt.Unavailable, objrt.Unreadable):
        if kind.code == gdb.TYPE_CODE_PTR:
            if kind.target().strip_typedefs().tag == "objc_selector":
                return Text(runtime().show_selector(number(value)))
            if is_object(kind.target(), number(value)):
                return Text(runtime().show_object(number(value)))
        elif kind.code == gdb.TYPE_CODE_STRUCT and value.address is not None:
            address = number(value.address)
            if is_object(kind, address) and runtime():
                return Instance(address)
    return None


# Expressions

temporaries = itertools.count()


def find_ivar(holder: gdb.Value, name: str) -> gdb.Value | None:
    if holder.type.strip_typedefs().code != gdb.TYPE_CODE_PTR:
        holder = holder.address
    if holder is None:
        return None
    seen_as = holder.type.strip_typedefs().target().strip_typedefs().tag
    ivar = runtime().ivar(number(holder), name, seen_as)
    return None if ivar is None else value_of(ivar)


def is_local(name: str) -> bool:
    symbol = gdb.lookup_symbol(name)[0]
    return symbol is not None and bool(symbol.needs_frame or symbol.is_argument)


def ivar_of(operand: str | None, name: str) -> str | None:
    with suppress(gdb.error, objrt.Unavailable, objrt.Unreadable):
        if operand is None and is_local(name):
            return None
        operand = operand or "self"
        # gdb evaluates again whatever is not replaced.
        if objrt.has_effects(operand):
            kind = gdb.execute(f"ptype {operand}", to_string=True)
            if not re.search(r"\bisa;|^type = struct \w+ : public", kind):
                return None
        holder = gdb.parse_and_eval(operand)
        if holder.type.strip_typedefs().code != gdb.TYPE_CODE_PTR:
            holder = holder.address
        if holder is None or not is_object(holder.type.strip_typedefs().target(), number(holder)):
            return None
        if (value := find_ivar(holder, name)) is not None:
            variable = f"_objrt{next(temporaries) % 100}"
            gdb.set_convenience_variable(
                variable, value if value.address is None else value.address
            )
            return f"${variable}" if value.address is None else f"(*${variable})"
    return None


def respelled(expression: str) -> str:
    return re.sub(r"(?<=\()(id|Class|SEL)(?= ?\)| \(\*)", lambda it: spelling(it[1]), expression)


def send(receiver: str, selector: str, arguments: list[str]) -> str:
    """gdb 13's own messages are for a runtime that Apple has given up."""
    runtime()
    require_process()
    with setting("language", "c"), setting("unwindonsignal", "on"):
        target = objrt.rewrite_ivars(respelled(receiver), ivar_of)
        is_class = target.isidentifier() and gdb.lookup_symbol(target)[0] is None
        address = target if is_class else number(gdb.parse_and_eval(target))
        return runtime().message_call(
            address, selector, arguments, lambda it: number(gdb.parse_and_eval(it))
        )


def require_process() -> None:
    if gdb.selected_inferior().connection.type == "core":
        raise objrt.Unavailable(objrt.NEEDS_PROCESS)


def corrected(expression: str) -> str:
    def with_struct(cast: re.Match[str]) -> str:
        is_bare = gdb.lookup_static_symbol(cast[1], gdb.SYMBOL_STRUCT_DOMAIN) is not None
        is_bare = is_bare and gdb.lookup_static_symbol(cast[1]) is None
        return f"(struct {cast[0][1:]}" if is_bare else cast[0]

    # In C, the name of a class is only a tag.
    expression = re.sub(r"\(\s*(\w+)\s*\*+\s*\)", with_struct, expression)
    expression = objrt.rewrite_messages(expression, send)
    return objrt.rewrite_ivars(respelled(expression), ivar_of)


def command(name: str) -> Callable[[Callable[[str], None]], None]:
    def define(function: Callable[[str], None]) -> None:
        def invoke(_: Any, argument: str, __: bool) -> None:
            try:
                function(argument)
            except (gdb.error, objrt.Unavailable) as error:
                raise gdb.GdbError(str(error)) from None

        members = {"invoke": invoke, "__doc__": function.__doc__}
        type(name, (gdb.Command,), members)(name, gdb.COMMAND_DATA, gdb.COMPLETE_EXPRESSION)

    return define


def print_value(argument: str) -> None:
    parts = re.fullmatch(r"((?:-[a-z].*?\s--(?:\s+|$))?(?:/\w+)?)(.*)", argument, re.DOTALL)
    assert parts
    cast = re.fullmatch(r"(\*?)\((id|Class|SEL)\)(.+)", argument)
    if cast and spelling(cast[2]) == "void *":
        address = number(gdb.parse_and_eval(cast[3]))
        ivars = ", ".join(f"{name} = {value}" for name, value in Instance(address).children())
        print(show_untyped(cast[2], address) + (f" = {{{ivars}}}" if cast[1] else ""))
        return
    # `call` is gdb's own `print`, but for showing no void.
    shown = gdb.history_count()
    with plain_c():
        gdb.execute(f"call {parts[1]}{corrected(parts[2])}")
    if gdb.history_count() == shown:
        gdb.execute("echo void\\n")


print_value.__doc__ = gdb.execute("help print", to_string=True).partition("\n")[2]
command("print")(print_value)


@command("print-object")
def print_object(argument: str) -> None:
    """Print an object's description.
    Usage: po EXPRESSION"""
    with plain_c():
        value = gdb.parse_and_eval(corrected(argument))
    kind = value.type.strip_typedefs()
    is_address = (
        kind.code == gdb.TYPE_CODE_PTR or kind.code == gdb.TYPE_CODE_INT and kind.sizeof == 8
    )
    if not is_address or not runtime().can_describe(number(value), kind.code == gdb.TYPE_CODE_PTR):
        print(value)
        return
    require_process()
    with setting("language", "c"), setting("unwindonsignal", "on"):
        text = gdb.parse_and_eval(runtime().description_call(number(value)))
    print(runtime().description(number(text)))


class IvarFunction(gdb.Function):  # type: ignore[misc]
    """$ivar(OBJECT, "NAME") is that ivar, for display, watch, set var and conditions."""

    def invoke(self, holder: gdb.Value, name: gdb.Value) -> gdb.Value:
        with suppress(objrt.Unavailable, objrt.Unreadable):
            if (value := find_ivar(holder, name.string())) is not None:
                return value
        raise gdb.GdbError(f"{holder} has no ivar named {name.string()}")


# Frames


def frames() -> Iterator[gdb.Frame]:
    frame = gdb.newest_frame()
    with suppress(gdb.error):
        while frame is not None:
            yield frame
            frame = frame.older()


def is_in_runtime(pc: int) -> bool:
    if library := gdb.solib_name(runtime().at["code.miss"]):
        return bool(gdb.solib_name(pc) == library)
    return "objrt::" in gdb.execute(f"info symbol {pc}", to_string=True)


def argument_registers(frame: gdb.Frame) -> tuple[str, ...]:
    return objrt.ARGUMENT_REGISTERS[
        "aarch64" if "aarch64" in frame.architecture().name() else "x86_64"
    ]


@command("objrt-send")
def explain_send(_: str) -> None:
    """After a crash inside a send, name its selector and say what is known of its receiver."""
    runtime()
    # The runtime may have called `abort` or `free`.
    stack = itertools.dropwhile(lambda it: "/libc.so" in (gdb.solib_name(it.pc()) or ""), frames())
    first = next(stack, gdb.newest_frame())
    *__, frame = first, *itertools.takewhile(lambda it: is_in_runtime(it.pc()), stack)

    def register(name: str) -> int | None:
        with suppress(gdb.error, ValueError):
            return number(frame.read_register(name))
        return None

    place = gdb.execute(f"info symbol {frame.pc()}", to_string=True)
    offset = re.search(r" \+ (\d+) in section", place)
    start = frame.pc() - (int(offset[1]) if offset else 0)
    code = list(disassemble(start, frame.pc()))
    print(
        runtime().explain_crash(
            objrt.Frame(place.split()[0], start, code, register, argument_registers(frame))
        )
    )


# Stepping


class Watch(gdb.Breakpoint):  # type: ignore[misc]
    """A breakpoint of this thread's that lasts until the next stop."""

    live: ClassVar[list[gdb.Breakpoint]] = []
    outlast_a_stop = False

    def __init__(self, address: int, should_stop: Callable[[int], bool], then: str) -> None:
        super().__init__(f"*{address:#x}", internal=True)
        self.address, self.should_stop = address, should_stop
        self.thread = gdb.selected_thread().global_num
        Watch.live.append(self)
        # Outside of `execute`, this would keep Enter from repeating the step.
        script = f"silent\n{then}"
        gdb.execute(f"python __import__('{__name__}').Watch.live[-1].commands = {script!r}")

    def stop(self) -> bool:
        with suppress(gdb.error, objrt.Unreadable):
            return self.should_stop(self.address)
        return False

    @staticmethod
    def stop_and_keep(_: int) -> bool:
        Watch.outlast_a_stop = True
        return True

    @staticmethod
    def clear(_: object = None) -> None:
        if Watch.outlast_a_stop:
            Watch.outlast_a_stop = False
            return
        while Watch.live:
            if (watch := Watch.live.pop()).is_valid():
                watch.delete()


class Stepper:
    def __init__(self, lines: list[objrt.Instruction]) -> None:
        self.step: objrt.Step = objrt.Step(runtime(), self, lines)

    def arguments(self) -> list[int]:
        frame = gdb.newest_frame()
        return [number(frame.read_register(it)) for it in argument_registers(frame)]

    def functions_on_stack(self) -> list[str]:
        return [it.name() or "" for it in itertools.islice(frames(), objrt.MAX_FRAMES)]

    def instructions_from(self, address: int) -> Iterator[objrt.Instruction]:
        return disassemble(address, 1 << 64)

    def body_of(self, function: int) -> int | None:
        if is_in_runtime(function) or (line := gdb.find_pc_line(function)).symtab is None:
            return None
        # Only a breakpoint tells where gdb takes the prologue to end.
        probe = gdb.Breakpoint(source=line.symtab.fullname(), line=line.line, internal=True)
        block = function_block(gdb.block_for_pc(function))
        ends = [it.address for it in probe.locations if function <= it.address < block.end]
        probe.enabled = False
        Watch.live.append(probe)
        return min(ends, default=function)

    def watch(self, address: int) -> None:
        Watch(address, self.should_stop, "frame")

    def should_stop(self, pc: int) -> bool:
        if self.step.should_stop(pc):
            return True
        jump = re.search(r"\b(?:jmp|br?)\s+(.*)", self.step.calls.get(pc, ""))
        if jump and self.step.send and self.body_of(target := jump_target(jump[1])) is None:
            # gdb ends a step that jumps to a function with no source.
            Watch(target, Watch.stop_and_keep, "objrt-leave")
        return False


def jump_target(operand: str) -> int:
    if slot := re.search(r"# (0x\w+)", operand):
        return runtime().number(int(slot[1], 16))
    name = operand.split()[0].lstrip("*%")
    return int(name, 16) if name.startswith("0x") else number(gdb.parse_and_eval(f"${name}"))


def disassemble(start: int, end: int) -> Iterator[objrt.Instruction]:
    architecture = gdb.newest_frame().architecture()
    while start < end:
        [instruction] = architecture.disassemble(start)
        yield objrt.Instruction(start, instruction["asm"])
        start += instruction["length"]


def function_block(block: gdb.Block) -> gdb.Block:
    while not block.superblock.is_static:
        block = block.superblock
    return block


def instructions_of_line(frame: gdb.Frame) -> Iterator[objrt.Instruction]:
    """A line may be in several pieces."""
    line = frame.find_sal()
    if line.symtab is None or frame.function() is None:
        return
    block = function_block(frame.block())
    start = block.start
    while start < block.end:
        piece = gdb.find_pc_line(start)
        end = max(piece.last or 0, start) + 1
        if piece.line == line.line:
            yield from disassemble(start, end)
        start = end


def runtime_callers(frame: gdb.Frame) -> list[gdb.Frame]:
    """The runtime's frames between the program's `frame` and its real caller."""
    if is_in_runtime(frame.pc()):
        return []
    older = itertools.islice(frames(), frame.level() + 1, None)
    return list(itertools.takewhile(lambda it: is_in_runtime(it.pc()), older))


def before(name: str) -> Callable[[Callable[[], None]], None]:
    """A script cannot call a command that it has replaced, so this runs ahead of gdb's."""

    def define(function: Callable[[], None]) -> None:
        def prepare(_: str) -> None:
            with suppress(gdb.error, objrt.Unavailable, objrt.Unreadable):
                function()

        prepare.__doc__ = f"Prepare for `{name}'. A hook-{name} of your own should run this."
        command(f"objrt-before-{name}")(prepare)
        gdb.execute(f"define hook-{name}\nobjrt-before-{name}\nend")

    return define


def pass_through_runtime(then: str) -> None:
    """A method that the runtime called returns into it, which is no place to stop."""
    frame = gdb.newest_frame()
    if callers := runtime_callers(frame):
        stack = number(frame.read_register("sp"))
        Watch(
            callers[0].pc(), lambda _: number(gdb.newest_frame().read_register("sp")) > stack, then
        )


@before("next")
def before_next() -> None:
    pass_through_runtime("objrt-leave")


def skip_runtime() -> None:
    """A library that has not been installed still has its own lines, and gdb cannot skip a library."""
    skips = gdb.execute("info skip", to_string=True)
    if old := re.search(r"^(\d+) .* \*\.r\[s\] ", skips, re.MULTILINE):
        gdb.execute(f"skip delete {old[1]}")
    has_lines = gdb.find_pc_line(number(gdb.parse_and_eval("&objc_retain"))).symtab is not None
    if has_lines and gdb.newest_frame().language() != "rust":
        gdb.execute("skip -gfile *.r[s]", to_string=True)


@before("step")
def before_step() -> None:
    skip_runtime()
    pass_through_runtime("objrt-leave")
    # After a return, gdb steps on through the rest of the caller's line.
    lines = [it for frame in itertools.islice(frames(), 2) for it in instructions_of_line(frame)]
    Stepper(lines).should_stop(gdb.newest_frame().pc())


@before("finish")
def before_finish() -> None:
    if callers := runtime_callers(gdb.selected_frame()):
        callers[-1].select()


@command("objrt-leave")
def leave_runtime(_: str) -> None:
    """Run until the runtime returns to the program."""
    *__, frame = itertools.takewhile(lambda it: it.level() == 0 or is_in_runtime(it.pc()), frames())
    frame.select()
    gdb.execute("finish")


gdb.pretty_printers.append(find_printer)
IvarFunction("ivar")
gdb.events.stop.connect(Watch.clear)
gdb.events.exited.connect(Watch.clear)
gdb.events.clear_objfiles.connect(lambda _: runtimes.clear())
