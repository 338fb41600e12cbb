"""Teaches lldb about objrt. `objrt-lldb` loads this; so does `command script import`."""

from __future__ import annotations

import itertools
import re
from collections.abc import Callable, Iterator
from contextlib import suppress
from typing import Any

import lldb  # type: ignore[import-untyped, import-not-found, unused-ignore]
import objrt_runtime as objrt

NO_RESULT = 0x1001

runtimes: dict[int, objrt.Runtime] = {}


def runtime_of(target: lldb.SBTarget) -> objrt.Runtime:
    process = target.GetProcess()

    def read(address: int, size: int) -> bytes:
        if not 0 <= address < 1 << 64:
            raise objrt.Unreadable
        # The target also finds what a core file leaves to the program's own files.
        found = process.ReadMemory(address, size, lldb.SBError())
        found = found or target.ReadMemory(lldb.SBAddress(address, target), size, lldb.SBError())
        if found is None or len(found) != size:
            raise objrt.Unreadable
        return bytes(found)

    if process.GetUniqueID() not in runtimes:
        starts = (it.symbol.addr.GetLoadAddress(target) for it in target.FindSymbols(objrt.TABLE))
        table = next((it for it in starts if it != lldb.LLDB_INVALID_ADDRESS), None)
        runtimes[process.GetUniqueID()] = objrt.Runtime(read, table)
    return runtimes[process.GetUniqueID()]


# Values


def pointee(kind: lldb.SBType) -> lldb.SBType:
    kind = kind.GetCanonicalType().GetUnqualifiedType()
    return kind.GetPointeeType().GetUnqualifiedType() if kind.IsPointerType() else kind


def is_selector_type(kind: lldb.SBType, _: object = None) -> bool:
    return (
        bool(kind.IsPointerType())
        and pointee(kind).name in ("objc_selector", "SEL")
        and (kind.name != "SEL *")
    )


def is_object_type(kind: lldb.SBType, _: object = None) -> bool:
    """An object, or a pointer to one. To lldb, the classes of GCC are plain structs."""
    inner = pointee(kind)
    if inner.IsPointerType() or inner.name in ("objc_selector", "SEL"):
        return False
    if inner.GetTypeFlags() & lldb.eTypeIsObjC or inner.name in ("objc_object", "objc_class"):
        return True
    while inner.GetNumberOfDirectBaseClasses():
        inner = inner.GetDirectBaseClassAtIndex(0).type
    while inner.GetNumberOfFields() and not inner.GetFieldAtIndex(0).name:
        inner = inner.GetFieldAtIndex(0).type
    return bool(inner.GetNumberOfFields()) and inner.GetFieldAtIndex(0).name == "isa"


def address_of(value: lldb.SBValue) -> int:
    value = value.GetNonSyntheticValue()
    return int(value.GetValueAsUnsigned() if value.type.IsPointerType() else value.GetLoadAddress())


def declared_field(target: lldb.SBTarget, ivar: objrt.Ivar) -> lldb.SBTypeMember | None:
    fields = (field for kind in target.FindTypes(ivar.owner) for field in kind.fields)
    return next((it for it in fields if it.name == ivar.name), None)


def runtime_type(target: lldb.SBTarget, name: str) -> lldb.SBType:
    """`id`, `Class` or `SEL`."""
    if name == "SEL":
        return target.FindFirstType(name) or target.GetBasicType(lldb.eBasicTypeObjCSel)
    return target.GetBasicType(lldb.eBasicTypeObjCID if name == "id" else lldb.eBasicTypeObjCClass)


def encoded_type(target: lldb.SBTarget, ivar: objrt.Ivar) -> lldb.SBType:
    name = ivar.c_type() or ""
    if name in ("id", "Class", "SEL"):
        return runtime_type(target, name)
    found = target.FindFirstType(name.removeprefix("struct ").removesuffix(" *"))
    if name.endswith("*"):
        return found.GetPointerType()
    if name and found.size:
        return found
    return target.GetBasicType(lldb.eBasicTypeUnsignedChar).GetArrayType(ivar.room)


def value_of(target: lldb.SBTarget, ivar: objrt.Ivar) -> lldb.SBValue:
    field = declared_field(target, ivar)
    if field is not None and field.is_bitfield:
        is_signed = bool(field.type.GetTypeFlags() & lldb.eTypeIsSigned)
        bits = runtime_of(target).bit_field(
            ivar, field.bit_offset, field.bitfield_bit_size, is_signed
        )
        data = lldb.SBData.CreateDataFromSInt64Array(target.byte_order, objrt.WORD, [bits])
        return target.CreateValueFromData(ivar.name, data, field.type)
    kind = encoded_type(target, ivar) if field is None else field.type
    return target.CreateValueFromAddress(ivar.name, lldb.SBAddress(ivar.address, target), kind)


def show_selector(value: lldb.SBValue, _: object) -> str:
    with suppress(objrt.Unavailable, objrt.Unreadable):
        return runtime_of(value.target).show_selector(address_of(value))
    return ""


def show_object(value: lldb.SBValue, _: object) -> str:
    with suppress(objrt.Unavailable, objrt.Unreadable):
        return runtime_of(value.target).show_object(address_of(value))
    return ""


class Ivars:
    def __init__(self, value: lldb.SBValue, _: object) -> None:
        self.value = value
        self.ivars: list[objrt.Ivar] = []

    def update(self) -> bool:
        self.ivars = []
        with suppress(objrt.Unavailable, objrt.Unreadable):
            self.ivars = runtime_of(self.value.target).ivars(address_of(self.value))
        return False

    def num_children(self) -> int:
        return len(self.ivars)

    def get_child_index(self, name: str) -> int:
        return {it.name: index for index, it in enumerate(self.ivars)}.get(name, -1)

    def get_child_at_index(self, index: int) -> lldb.SBValue | None:
        with suppress(objrt.Unreadable, IndexError):
            return value_of(self.value.target, self.ivars[index])
        return None


# Expressions


def call(thread: lldb.SBThread, text: str) -> lldb.SBValue:
    if "core" in thread.process.GetPluginName():
        raise objrt.Unavailable(objrt.NEEDS_PROCESS)
    options = lldb.SBExpressionOptions()
    options.SetSuppressPersistentResult(True)
    options.SetIgnoreBreakpoints(True)
    options.SetTrapExceptions(False)
    options.SetTimeoutInMicroSeconds(0)
    # In a method, lldb compiles a category, which it can link only for Apple's ABI.
    frame = next((it for it in thread if not it.FindVariable("self")), thread.frame[0])
    return checked(frame.EvaluateExpression(text, options))


def checked(value: lldb.SBValue) -> lldb.SBValue:
    """To lldb, a void result is an error of its own kind."""
    if value.error.fail and value.error.value != NO_RESULT:
        raise objrt.Unavailable(value.error.GetCString().removeprefix("error: "))
    return value


class Expression:
    """lldb may be wrong about where an ivar is, and can link to one only for Apple's ABI."""

    def __init__(self, frame: lldb.SBFrame, text: str) -> None:
        self.frame, self.target = frame, frame.thread.process.target
        self.found: dict[str, lldb.SBValue] = {}
        self.text = objrt.rewrite_ivars(text.strip(), self.ivar_of)
        if "@" not in text and not re.search(r"\]\s*[({]", text):
            self.text = objrt.rewrite_messages(self.text, self.send)

    def send(self, receiver: str, selector: str, arguments: list[str]) -> str:
        """lldb knows only the methods that have debug information."""
        runtime, thread = runtime_of(self.target), self.frame.thread
        holder = self.evaluate(receiver)
        is_class = receiver.isidentifier() and holder.error.fail
        values = [checked(self.evaluate(it.strip())).value for it in arguments]
        text = runtime.message_call(
            receiver if is_class else checked(holder).GetValueAsUnsigned(),
            selector,
            values,
            lambda it: int(call(thread, it).GetValueAsUnsigned()),
        )
        # The frame in which it runs may not know Objective-C's types.
        kind = re.match(r"\(\((id|Class|SEL) ", text)
        value = call(thread, f"((void *{text[kind.end() :]}" if kind else text)
        if value.error.fail:
            return "((void)0)"
        text = f"(({value.type.name}){value.value})"
        if kind:
            self.found[text] = value.Cast(runtime_type(self.target, kind[1]))
        return text

    def in_memory(self, text: str) -> lldb.SBValue | None:
        """The value, if it takes no compiler to find it."""
        if text in self.found:
            return self.found[text]
        if text.startswith("*") and (pointer := self.in_memory(text[1:].strip())) is not None:
            return pointer.GetNonSyntheticValue().Dereference()
        value = self.frame.FindVariable(text) if text.isidentifier() else None
        return value if value else None

    def evaluate(self, text: str) -> lldb.SBValue:
        value = self.in_memory(text)
        return self.frame.EvaluateExpression(text) if value is None else value

    def ivar_of(self, operand: str | None, name: str) -> str | None:
        if operand is None and (
            self.frame.FindVariable(name) or not self.frame.FindVariable("self")
        ):
            return None
        if objrt.has_effects(operand or ""):
            return None
        # The object's own class has the ivar, whatever it is cast to.
        uncast = re.sub(r"^\(\(\w+ *\*\) *(\w+)\)$", r"\1", operand or "self")
        holder = self.evaluate(uncast)
        if holder.error.fail or not is_object_type(holder.type):
            return None
        with suppress(objrt.Unavailable, objrt.Unreadable):
            ivar = runtime_of(self.target).ivar(address_of(holder), name, pointee(holder.type).name)
            if ivar is not None:
                value = value_of(self.target, ivar)
                text = f"(*({value.type.GetPointerType().name}){ivar.address:#x})"
                if value.GetLoadAddress() != ivar.address:
                    text = f"(({value.type.name}){value.GetValueAsSigned()})"
                self.found[text] = value
                return text
        return None


COMMANDS: dict[str, str] = {}
Action = Callable[[lldb.SBExecutionContext, str, lldb.SBCommandReturnObject], None]


def command(*names: str) -> Callable[[Action], Any]:
    def define(action: Action) -> Any:
        def invoke(_: Any, argument: str, context: Any, result: Any, __: Any) -> None:
            try:
                action(context, argument, result)
            except objrt.Unavailable as error:
                result.SetError(str(error))

        invoke.__doc__ = action.__doc__
        COMMANDS.update(dict.fromkeys(names, action.__name__))
        return invoke

    return define


def run(context: lldb.SBExecutionContext, line: str, result: lldb.SBCommandReturnObject) -> None:
    debugger = context.target.debugger if context.target else lldb.debugger
    debugger.GetCommandInterpreter().HandleCommand(line, context, result)


# lldb allows no script the `/x` of `p/x`, so `p` stays its own.
@command("print")
def print_value(context: lldb.SBExecutionContext, argument: str, result: Any) -> None:
    """Print a variable or an expression, with each ivar read from where the runtime has it."""
    parts = re.fullmatch(r"(-[-a-zA-Z].*?\s--(?:\s|$))?(.*)", argument, re.DOTALL)
    assert parts
    options, text = parts[1] or "--", parts[2].strip()
    if context.frame:
        expression = Expression(context.frame, text)
        value = expression.in_memory(expression.text)
        if value is not None and options == "--" and not value.error.fail:
            shown = str(value.GetSyntheticValue() or value)
            result.AppendMessage(shown.replace(f") {value.name} = ", ") ", 1))
            return
        text = expression.text
    run(context, f"dwim-print {options} {text}", result)


@command("po")
def print_object(context: lldb.SBExecutionContext, argument: str, result: Any) -> None:
    """Print an object's description."""
    try:
        runtime = runtime_of(context.target)
    except objrt.Unavailable:
        run(context, f"dwim-print --object-description -- {argument}", result)
        return
    expression = Expression(context.frame, argument)
    value = checked(expression.evaluate(expression.text))
    is_pointer = value.type.IsPointerType()
    address = value.GetValueAsUnsigned() if value.size == objrt.WORD else 0
    if not runtime.can_describe(address, is_pointer):
        result.AppendMessage(value.summary or value.value or str(value))
        return
    text = call(context.thread, runtime.description_call(address))
    result.AppendMessage(runtime.description(text.GetValueAsUnsigned()))


# Frames


def is_in_runtime(target: lldb.SBTarget, address: lldb.SBAddress) -> bool:
    library = target.ResolveLoadAddress(runtime_of(target).at["code.miss"]).module
    if library.file != target.executable:
        return bool(address.module == library)
    return "objrt::" in (address.symbol.name or "")


def argument_registers(target: lldb.SBTarget) -> tuple[str, ...]:
    return objrt.ARGUMENT_REGISTERS["x86_64" if "x86_64" in target.triple else "aarch64"]


def disassemble(target: lldb.SBTarget, start: int, end: int) -> Iterator[objrt.Instruction]:
    while start < end and (
        found := list(target.ReadInstructions(target.ResolveLoadAddress(start), 1))
    ):
        text = f"{found[0].GetMnemonic(target)} {found[0].GetOperands(target)}"
        yield objrt.Instruction(start, f"{text} # {found[0].GetComment(target)}")
        start += found[0].size


@command("objrt-send")
def explain_send(context: lldb.SBExecutionContext, _: str, result: Any) -> None:
    """After a crash inside a send, name its selector and say what is known of its receiver."""
    target = context.target
    runtime = runtime_of(target)
    # The runtime may have called `abort` or `free`.
    stack = itertools.dropwhile(lambda it: it.module.file.basename == "libc.so.6", context.thread)
    first = next(stack, context.frame)
    *__, frame = first, *itertools.takewhile(lambda it: is_in_runtime(target, it.addr), stack)

    def register(name: str) -> int | None:
        value = frame.FindRegister(name)
        return None if value.value is None else int(value.GetValueAsUnsigned())

    start = frame.symbol.addr.GetLoadAddress(target)
    code = list(disassemble(target, start, frame.pc))
    entered = objrt.Frame(
        frame.symbol.name or "", start, code, register, argument_registers(target)
    )
    result.AppendMessage(runtime.explain_crash(entered))


# Stepping


class Stepper:
    def __init__(self, context: lldb.SBExecutionContext) -> None:
        self.context, self.target, self.thread = context, context.target, context.thread
        self.breakpoints: list[int] = []

    def arguments(self) -> list[int]:
        frame = self.thread.frame[0]
        return [
            frame.FindRegister(it).GetValueAsUnsigned() for it in argument_registers(self.target)
        ]

    def functions_on_stack(self) -> list[str]:
        frames = (self.thread.GetFrameAtIndex(it) for it in range(objrt.MAX_FRAMES))
        return [it.name or "" for it in itertools.takewhile(bool, frames)]

    def instructions_from(self, address: int) -> Iterator[objrt.Instruction]:
        return disassemble(self.target, address, 1 << 64)

    def body_of(self, function: int) -> int | None:
        start = self.target.ResolveLoadAddress(function)
        if not start.line_entry or is_in_runtime(self.target, start):
            return None
        return function + int(start.function.prologue_size)

    def watch(self, address: int) -> None:
        breakpoint = self.target.BreakpointCreateByAddress(address)
        breakpoint.SetThreadID(self.thread.id)
        self.breakpoints.append(breakpoint.id)

    def instructions_of_line(self) -> Iterator[objrt.Instruction]:
        """A line may be in several pieces."""
        frame = self.thread.frame[0]
        start, end = (
            it.GetLoadAddress(self.target) for it in (frame.symbol.addr, frame.symbol.end_addr)
        )
        line = frame.line_entry
        while line and start < end:
            entry = self.target.ResolveLoadAddress(start).line_entry
            stop = max(entry.end_addr.GetLoadAddress(self.target) if entry else 0, start + 1)
            if entry.line == line.line and entry.file == line.file:
                yield from disassemble(self.target, start, stop)
            start = stop

    def is_at_watch(self) -> bool:
        """Whether the thread has stopped for these breakpoints alone."""
        if self.thread.stop_reason != lldb.eStopReasonBreakpoint:
            return False
        count = self.thread.GetStopReasonDataCount()
        hit = (self.thread.GetStopReasonDataAtIndex(it) for it in range(0, count, 2))
        return all(it in self.breakpoints or it >= 1 << 31 for it in hit)

    def step_in(self) -> None:
        step = objrt.Step(runtime_of(self.target), self, list(self.instructions_of_line()))
        try:
            step.should_stop(self.thread.frame[0].pc)
            self.thread.StepInto()
            # lldb's own step may end in the prologue of a method that it calls directly.
            while (
                self.is_at_watch()
                or step.goal
                and self.thread.stop_reason == lldb.eStopReasonPlanComplete
            ):
                if step.should_stop(self.thread.frame[0].pc):
                    # Or lldb would take the step up again at the next `continue`.
                    run(self.context, "thread plan discard 1", lldb.SBCommandReturnObject())
                    break
                self.context.process.Continue()
        finally:
            for breakpoint in self.breakpoints:
                self.target.BreakpointDelete(breakpoint)


def move(context: lldb.SBExecutionContext, line: str, argument: str, result: Any) -> None:
    """Runs one of lldb's stepping commands, and does not let it end inside the runtime."""
    target, thread = context.target, context.thread
    try:
        is_ours = not argument and thread and not is_in_runtime(target, context.frame.addr)
    except objrt.Unavailable:
        is_ours = False
    if not is_ours or "core" in context.process.GetPluginName():
        run(context, f"{line} {argument}", result)
        return
    was_async = target.debugger.GetAsync()
    target.debugger.SetAsync(False)
    try:
        if line == "thread step-in":
            Stepper(context).step_in()
        elif line == "thread step-over":
            thread.StepOver()
        else:
            thread.StepOutOfFrame(context.frame)
        while thread.stop_reason == lldb.eStopReasonPlanComplete and is_in_runtime(
            target, thread.frame[0].addr
        ):
            thread.StepOut()
    finally:
        target.debugger.SetAsync(was_async)
    status = lldb.SBCommandReturnObject()
    run(lldb.SBExecutionContext(context.process), "process status", status)
    ours = r"breakpoint \d+ which has been deleted\."
    result.AppendMessage(re.sub(ours, "step in", status.GetOutput() or "").rstrip())


@command("step", "s")
def step(context: lldb.SBExecutionContext, argument: str, result: Any) -> None:
    """Step one line, into any function or method that has source."""
    move(context, "thread step-in", argument, result)


@command("next", "n")
def step_over(context: lldb.SBExecutionContext, argument: str, result: Any) -> None:
    """Step one line, over calls."""
    move(context, "thread step-over", argument, result)


@command("finish")
def finish(context: lldb.SBExecutionContext, argument: str, result: Any) -> None:
    """Run until the selected frame has returned to the program."""
    move(context, "thread step-out", argument, result)


def __lldb_init_module(debugger: lldb.SBDebugger, _: object) -> None:
    matching = f"--category objrt --recognizer-function {__name__}"
    lines = [
        f"type summary add -F {__name__}.show_selector {matching}.is_selector_type",
        f"type summary add --expand -F {__name__}.show_object {matching}.is_object_type",
        f"type synthetic add -l {__name__}.Ivars {matching}.is_object_type",
        "type category enable objrt",
        # A library that has not been installed still has its own debug information.
        "settings append target.process.thread.step-avoid-libraries libobjrt.so.0",
    ]
    for name, function in COMMANDS.items():
        debugger.GetCommandInterpreter().HandleCommand(
            f"command unalias {name}", lldb.SBCommandReturnObject()
        )
        lines.append(f"command script add --overwrite -f {__name__}.{function} {name}")
    for line in lines:
        debugger.HandleCommand(line)
