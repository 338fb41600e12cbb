"""What a debugger needs to know of objrt, for objrt_gdb.py and objrt_lldb.py.

Only a message runs the program's code, so the rest works on a core file. Any pointer may be wild: a
failed read raises Unreadable, and every walk has a bound. Offsets come from src/debugger.rs.
"""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator
from contextlib import suppress
from itertools import islice
from typing import NamedTuple, Protocol

TABLE = "__objrt_debugger_table"
VERSION = 1
WORD = 8
MAX_LIST = 1 << 16
MAX_NAME = 4096
MAX_DESCRIPTION = 1 << 24
MAX_STRING = 200
MAX_FRAMES = 200

LOST = "no longer in a register: go `up` to the sender"
NEEDS_PROCESS = "that runs the program's code, which a core file cannot: use `print *OBJECT`"

ARGUMENT_REGISTERS = {"x86_64": ("rdi", "rsi", "rdx"), "aarch64": ("x0", "x1", "x2")}

STRING_CLASSES = {
    "NSConstantString": "clang",
    "NXConstantString": "gcc",
    "ObjrtStringLiteral": "gcc",
    "ObjrtString": "built_in",
    "GSString": "base",
    "GSMutableString": "base",
}

# For an ivar that has no debug information, by the first character of its encoding.
C_TYPES = {
    "c": "signed char",
    "C": "unsigned char",
    "s": "short",
    "S": "unsigned short",
    "i": "int",
    "I": "unsigned int",
    "l": "long",
    "L": "unsigned long",
    "q": "long",
    "Q": "unsigned long",
    "f": "float",
    "d": "double",
    "D": "long double",
    "B": "unsigned char",
    "*": "char *",
    "^": "void *",
    "@": "id",
    "#": "Class",
    ":": "SEL",
}


class Unreadable(Exception):
    """The memory is not there, or does not hold what it should."""


class Unavailable(Exception):
    """The runtime cannot be examined; the text says why."""


class Ivar(NamedTuple):
    owner: str
    name: str
    encoding: str
    address: int
    # The bytes up to the next ivar.
    room: int

    def c_type(self) -> str | None:
        encoding = self.encoding.lstrip("rA")
        if tag := re.match(r"\{(\w+)[=}]", encoding):
            return f"struct {tag[1]}"
        return C_TYPES.get(encoding[:1])


class Send(NamedTuple):
    receiver: int
    selectors: tuple[str, ...]


class Runtime:
    """The runtime of one process. `read` gives exactly that many bytes, or raises Unreadable."""

    def __init__(self, read: Callable[[int, int], bytes], table: int | None) -> None:
        self.read = read
        self.selector_names: dict[int, str] = {}
        self.at: dict[str, int] = {}
        try:
            if table is None:
                raise Unreadable
            version, length, rows = self.words(table, 3)
            if version != VERSION:
                raise Unavailable(
                    f"this script reads version {VERSION} of objrt's table, and the library has "
                    f"version {version}: use the script that was installed with the library"
                )
            words = self.words(rows, 2 * length)
            self.at = {self.text(name): value for name, value in zip(words[::2], words[1::2])}
        except Unreadable:
            raise Unavailable(
                "the program has not loaded objrt, or has one that is older than this script"
            ) from None

    def number(self, address: int, size: int = WORD) -> int:
        if not 0 < address < (1 << 64) - size:
            raise Unreadable
        return int.from_bytes(self.read(address, size), "little")

    def words(self, address: int, count: int) -> list[int]:
        if count > MAX_LIST:
            raise Unreadable
        return list(memoryview(self.read(address, count * WORD)).cast("Q")) if count else []

    def field(self, base: int, name: str, size: int = WORD) -> int:
        return self.number(base + self.at[name], size)

    def c_string(self, address: int, limit: int) -> bytes:
        """At most `limit` bytes. No read crosses into a page that the string does not reach."""
        found = b""
        while len(found) < limit and b"\0" not in found:
            start = address + len(found)
            try:
                found += self.read(start, 256 - start % 256)
            except Unreadable:
                # For a core file, lldb reads no further than a section's end.
                found += self.read(start, 1)
        return found.partition(b"\0")[0][:limit]

    def text(self, address: int) -> str:
        return printable(self.c_string(address, MAX_NAME).decode(errors="replace"))

    # Classes

    def has_flag(self, cls: int, name: str) -> bool:
        return self.field(cls, "class.flags", 4) & self.at[f"flag.{name}"] != 0

    def info(self, cls: int, name: str) -> int:
        return self.field(self.field(cls, "class.info"), f"info.{name}")

    def is_class(self, address: int) -> bool:
        """Its metaclass must lead to a root metaclass, which is its own class."""
        with suppress(Unreadable):
            meta = self.number(address)
            root = self.number(self.number(meta))
            return (
                address % WORD == 0
                and self.number(root) == root
                and all(self.has_flag(it, "class") for it in (address, meta, root))
                and self.has_flag(meta, "meta")
                and self.c_string(self.info(address, "name"), 1) != b""
            )
        return False

    def class_of(self, address: int) -> int | None:
        """Nothing for what is not an object."""
        with suppress(Unreadable):
            tag = address & self.at["tag.mask"]
            cls = self.number(self.at["tag.classes"] + WORD * tag if tag else address)
            if self.is_class(cls):
                return cls
        return None

    def ancestry(self, cls: int | None) -> list[int]:
        found: list[int] = []
        while cls and cls not in found and self.is_class(cls):
            found.append(cls)
            cls = self.field(cls, "class.superclass")
        return found

    def class_name(self, cls: int) -> str:
        """As `-class` has it, without the subclasses that hooks add."""
        seen = (it for it in self.ancestry(cls) if not self.has_flag(it, "unseen"))
        return self.text(self.info(next(seen, cls), "name"))

    def is_kind_of(self, address: int, name: str) -> bool:
        return any(self.class_name(it) == name for it in self.ancestry(self.class_of(address)))

    def own_ivars(self, cls: int, address: int) -> list[Ivar]:
        found: list[Ivar] = []
        with suppress(Unreadable):
            data, end = self.info(cls, "data"), self.info(cls, "size")
            owner, node = self.class_name(cls), data and self.field(data, "data.ivars")
            nodes = set()
            while node and node not in nodes:
                nodes.add(node)
                name, types = (
                    self.text(self.field(node, f"ivar.{it}")) for it in ("name", "types")
                )
                offset = self.field(node, "ivar.offset")
                found.append(Ivar(owner, name, types, address + offset, max(end - offset, 1)))
                end, node = offset, self.field(node, "ivar.older")
        return [it for it in reversed(found) if it.name]

    def ivars(self, address: int) -> list[Ivar]:
        """Those of the root class first."""
        if address & self.at["tag.mask"] or self.is_class(address):
            return []
        classes = reversed(self.ancestry(self.class_of(address)))
        return [ivar for cls in classes for ivar in self.own_ivars(cls, address)]

    def ivar(self, address: int, name: str, seen_as: str | None = None) -> Ivar | None:
        """A subclass may reuse a private ivar's name. Code of the class `seen_as` means its own."""
        named = [it for it in self.ivars(address) if it.name == name]
        return next((it for it in named if it.owner == seen_as), named[-1] if named else None)

    def bit_field(self, ivar: Ivar, position: int, size: int, is_signed: bool) -> int:
        """The runtime knows its first byte, and the debug information the rest."""
        shift = position % 8
        bits = self.number(ivar.address, (shift + size + 7) // 8) >> shift & (1 << size) - 1
        return bits - (1 << size) if is_signed and bits >> size - 1 else bits

    def methods(self, cls: int | None) -> Iterator[tuple[str | None, int]]:
        """The name and the IMP of each, inherited ones too. An unused class has none yet."""
        for ancestor in self.ancestry(cls):
            with suppress(Unreadable):
                if data := self.info(ancestor, "data"):
                    count = self.field(data, "data.method_count")
                    for method in self.words(self.field(data, "data.methods"), count):
                        name = self.key_name(self.field(method, "method.key"))
                        yield name, self.field(method, "method.imp")

    # Selectors

    def key_name(self, key: int) -> str | None:
        if key not in self.selector_names and self.field(key, "selector.key") == key:
            self.selector_names[key] = self.text(self.field(key, "selector.name"))
        return self.selector_names.get(key)

    def selector_name(self, address: int) -> str | None:
        """Nothing for what is not a selector. A root metaclass also points at itself."""
        with suppress(Unreadable):
            key = self.field(address, "selector.key")
            if not self.is_class(key):
                return self.key_name(key) or None
        return None

    # Values as text

    def string(self, address: int, cls: int) -> str | None:
        """The start of a string whose characters can be found with no message."""
        if tag := address & self.at["tag.mask"]:
            # Clang packs a length and up to eight characters into the pointer.
            packed = [address >> 57 - 7 * it & 0x7F for it in range(min(address >> 3 & 0x1F, 8))]
            return (
                bytes(packed).decode()
                if tag == self.at["string.tiny_tag"] and all(packed)
                else None
            )
        kinds = (STRING_CLASSES.get(self.class_name(it)) for it in self.ancestry(cls))
        kind = next(filter(None, kinds), None)
        if kind is None:
            return None
        # Literals of both layouts have one class. GCC's has an address where clang's has flags.
        if kind == "clang":
            with suppress(Unreadable):
                self.number(self.number(address + self.words(self.at["string.gcc"], 1)[0]), 1)
                kind = "gcc"
        start_at, length_at, flags_at, mask, utf16 = self.words(self.at[f"string.{kind}"], 5)
        start = self.number(address + start_at)
        length = min(self.number(address + length_at, 4), 4 * MAX_STRING + 1)
        if start == 0 or length == 0:
            return "" if start else None
        if self.number(address + flags_at, 4) & mask == utf16:
            return self.read(start, 2 * length).decode("utf-16-le", "replace")
        # Base keeps its 8-bit strings in Latin-1.
        return self.read(start, length).decode("latin-1" if kind == "base" else "utf-8", "replace")

    def show_selector(self, address: int) -> str:
        if name := self.selector_name(address):
            return f"@selector({name})"
        return f"<not a selector {address:#x}>" if address else "NULL"

    def show_object(self, address: int) -> str:
        if address == 0:
            return "nil"
        if self.is_class(address):
            kind = "metaclass" if self.has_flag(address, "meta") else "class"
            return f"<{kind} {self.class_name(address)}>"
        cls = self.class_of(address)
        if cls is None:
            return f"<not an object {address:#x}>"
        with suppress(Unreadable):
            if (text := self.string(address, cls)) is not None:
                quoted = printable(text[:MAX_STRING].replace("\\", "\\\\").replace('"', '\\"'))
                return f'@"{quoted}"' + "..." * (len(text) > MAX_STRING)
        return f"<{self.class_name(cls)} {address:#x}>"

    def can_describe(self, value: int, is_pointer: bool) -> bool:
        """Most small integers would pass for tagged values."""
        is_tagged = value & self.at["tag.mask"] != 0
        return self.class_of(value) is not None and (is_pointer or not is_tagged)

    def description_call(self, address: int) -> str:
        """A C expression, whose value is for `description`."""
        return f"((char *(*)(void *)){self.at['code.describe']:#x})((void *){address:#x})"

    def message_call(
        self,
        receiver: int | str,
        selector: str,
        arguments: list[str],
        evaluate: Callable[[str], int],
    ) -> str:
        """A C expression that sends a message to an object, or to the class of that name."""

        def call(function: str, *values: object) -> int:
            kinds = ", ".join("const void *" for _ in values)
            given = ", ".join(f"(const void *){it}" for it in values)
            return evaluate(f"((void *(*)({kinds})){function})({given})")

        address = call("objc_getClass", f'"{receiver}"') if isinstance(receiver, str) else receiver
        if address == 0 and isinstance(receiver, str):
            raise Unavailable(f"there is no variable or class named {receiver}")
        if address == 0:
            return "((void *)0)"
        if (cls := self.class_of(address)) is None:
            raise Unavailable(f"{address:#x} is not an object")
        name = call("sel_registerName", f'"{selector}"')
        if (method := call("class_getInstanceMethod", cls, name)) == 0:
            raise Unavailable(f"{self.show_object(address)} has no method {selector}")
        result, *kinds = types_of(self.text(call("method_getTypeEncoding", method)))
        given = ", ".join(f"({kind})({it})" for kind, it in zip(kinds, [address, name, *arguments]))
        return f"(({result} (*)({', '.join(kinds)}))objc_msgSend)({given})"

    def description(self, address: int) -> str:
        with suppress(Unreadable):
            return self.c_string(address, MAX_DESCRIPTION).decode(errors="replace")
        return "<no description>"

    # Crashes

    def is_allocated(self, address: int) -> bool:
        """Whether the runtime has made an object there, and has not freed it."""
        with suppress(Unreadable):
            leaf_index, within = divmod(address, 1 << self.at["map.leaf_bits"])
            if address >> self.at["map.address_bits"] == 0:
                leaf = self.number(self.at["map.root"] + WORD * leaf_index)
                index = within >> self.at["map.granule_bits"]
                return leaf != 0 and self.number(leaf + index, 1) != 0
        return False

    def diagnose(self, address: int) -> str:
        cls = self.class_of(address)
        if address == 0 or self.is_class(address):
            return self.show_object(address)
        if cls is not None:
            shown = self.show_object(address)
            if address & self.at["tag.mask"]:
                return f"{shown}: a tagged value, or else a pointer that is not aligned"
            if self.has_flag(cls, "zombie"):
                return f"{shown}: it has been freed"
            if self.is_allocated(address) or self.has_flag(cls, "immortal"):
                return f"{shown}, which is alive"
            return f"{shown}: it has been freed, unless its library allocates objects by itself"
        try:
            first = self.number(address)
        except Unreadable:
            return (
                f"{address:#x}, which cannot be read: a wild pointer, or memory that was unmapped"
            )
        problem = f"{address:#x}, whose first word {first:#x} is not a class"
        if self.is_allocated(address):
            return f"{problem}: a live object that has been overwritten"
        return f"{problem}: an object that was freed, or never was one"

    def arguments_given_to(self, frame: Frame) -> list[int | None]:
        if "msgSend" in frame.function:
            return [frame.register(it) for it in frame.argument_registers]
        if frame.start == self.at["code.miss"] and (base := frame.register("rbp")):
            return [*self.words(base - self.at["frame.size"] + self.at["frame.arguments"], 3)]
        return [frame.value_on_entry(it) for it in frame.argument_registers]

    def explain_crash(self, frame: Frame) -> str:
        """`frame` is that of the function by which the program entered the runtime."""
        receiver, selector, third = self.arguments_given_to(frame)
        is_miss = frame.start == self.at["code.miss"]
        if shortcut := re.search(
            r"(?:objc|objrt_far)_(retain|release|autorelease)", frame.function
        ):
            name = f"@selector({shortcut[1]})"
        elif is_miss or re.search("msgSend|lookup|uncached", frame.function):
            if "stret" in frame.function or is_miss and not self.selector_name(selector or 0):
                receiver, selector = selector, third
            name = LOST if selector is None else self.show_selector(selector)
        else:
            raise Unavailable("this thread has not stopped inside a send")
        if receiver and re.search("[sS]uper", frame.function):
            receiver = self.receiver_of_super(receiver)
        return (
            f"selector: {name}\nreceiver: {LOST if receiver is None else self.diagnose(receiver)}"
        )

    def receiver_of_super(self, argument: int) -> int:
        """A send to `super` starts with a pointer to the receiver and a class."""
        with suppress(Unreadable):
            if self.class_of(argument) is None and self.is_class(self.number(argument + WORD)):
                return self.number(argument)
        return argument

    # Sends that are about to be made

    def send_made_by(self, instruction: str, arguments: list[int]) -> Send | None:
        """Goes by the arguments, since a send may call any IMP, and by a register."""
        first, second, third = arguments
        if "lookup" in instruction:
            return None
        shortcut = re.search(r"objc_(?:opt_)?(\w+)", instruction)
        if shortcut and shortcut[1] in SHORTCUTS:
            return Send(first, SHORTCUTS[shortcut[1]])
        for receiver, selector in (first, second), (second, third):
            name = self.selector_name(selector)
            if name is None:
                continue
            receiver = self.receiver_of_super(receiver)
            if self.class_of(receiver) is not None:
                return Send(receiver, SHORTCUTS[name] if name in ("alloc", "new") else (name,))
        return None

    def implementations(self, send: Send) -> set[int]:
        """All that the send may come to. An override without source may call up to one with it."""
        methods = list(self.methods(self.class_of(send.receiver)))
        found = {imp for name, imp in methods if name in send.selectors}
        if not found:
            found = {imp for name, imp in methods if name in FORWARDING}
        if "init" in send.selectors and self.is_class(send.receiver):
            found |= {imp for name, imp in self.methods(send.receiver) if name == "init"}
        return found


# The functions that compilers call in place of a send, and what each may send.
SHORTCUTS = {
    "alloc": ("alloc", "allocWithZone:"),
    "allocWithZone": ("allocWithZone:",),
    "alloc_init": ("alloc", "allocWithZone:", "init"),
    "new": ("new", "alloc", "allocWithZone:", "init"),
    "class": ("class",),
    "self": ("self",),
    "isKindOfClass": ("isKindOfClass:",),
    "respondsToSelector": ("respondsToSelector:",),
    "retain": ("retain",),
    "release": ("release", "dealloc"),
    "autorelease": ("autorelease",),
}
FORWARDING = ("forwardingTargetForSelector:", "forwardInvocation:")


def printable(text: str) -> str:
    return "".join(it if it.isprintable() else ascii(it)[1:-1] for it in text)


class Instruction(NamedTuple):
    address: int
    text: str

    def is_call(self) -> bool:
        """Optimized code may end a method with a jump."""
        return (
            re.match(r"((addr32|bnd|notrack)\s+)?(callq?|jmpq?|blr?|br?)\s", self.text) is not None
        )


class Frame(NamedTuple):
    function: str
    start: int
    # From the function's start up to where it is now, with a call that it is in.
    instructions: list[Instruction]
    register: Callable[[str], int | None]
    argument_registers: tuple[str, ...]

    def value_on_entry(self, register: str) -> int | None:
        """Follows the copies that x86-64 code makes of an argument, until they are overwritten."""
        holders = {register}
        for instruction in self.instructions:
            text = instruction.text.partition("#")[0].strip()
            copy = re.fullmatch(r"movq?\s+%(\w+), ?%(\w+)", text)
            written = re.search(r"%[re]?(\d+|[a-ds][xi]|di)[dwbl]?$", text)
            if "%" not in text and "," in text:
                return None
            if copy and copy[1] in holders:
                holders.add(copy[2])
            elif re.search(r"\bcall", text):
                holders &= {"rbx", "r12", "r13", "r14", "r15"}
            elif written and not re.match("test|cmp|push|pop|jmp", text):
                holders.discard(f"r{written[1]}")
        return self.register(min(holders)) if holders else None


class Debugger(Protocol):
    """What a step needs, for the thread that makes it."""

    def arguments(self) -> list[int]: ...

    def functions_on_stack(self) -> list[str]: ...

    def instructions_from(self, address: int) -> Iterator[Instruction]: ...

    def body_of(self, function: int) -> int | None:
        """Where its prologue ends. Nothing if it has no source, or is the runtime's."""

    def watch(self, address: int) -> None:
        """Has `Step.should_stop` called when the thread is there, until the step ends."""


class Step:
    """Makes the debugger's own `step` enter methods.

    The debugger steps over a send, as over any function without source. This watches the calls of
    the line, reads each send from its arguments, and waits at the methods that it may run. So it
    needs to know nothing of what lies between: near calls, caches and hooks.
    """

    def __init__(self, runtime: Runtime, debugger: Debugger, line: list[Instruction]) -> None:
        self.runtime, self.debugger = runtime, debugger
        self.calls = {it.address: it.text for it in line if it.is_call()}
        self.send: Send | None = None
        self.bodies: dict[int, int] = {}
        self.goal: int | None = None
        self.after_miss: int | None = None
        self.initializers = 0
        self.watched: set[int] = set()
        for address in self.calls:
            self.watch(address)

    def watch(self, address: int) -> None:
        if address not in self.watched:
            self.watched.add(address)
            self.debugger.watch(address)

    def count_initializers(self) -> int:
        names = self.debugger.functions_on_stack()
        return sum(
            re.search(r"^\+.* initialize\]|^_c_.*_initialize$", it) is not None for it in names
        )

    def behind(self, imp: int) -> int:
        """The code of the block that a trampoline loads on x86-64, or else the IMP itself."""
        first, second = islice(self.debugger.instructions_from(imp), 2)
        if load := re.match(r"movq?\s+(0x\w+)\(%rip\), ?%r11", first.text):
            with suppress(Unreadable):
                block = self.runtime.number(second.address + int(load[1], 16))
                if (cls := self.runtime.class_of(block)) and "Block" in self.runtime.class_name(
                    cls
                ):
                    return self.runtime.field(block, "block.invoke")
        return imp

    def await_methods(self, send: Send) -> None:
        for imp in {self.behind(it) for it in self.runtime.implementations(send)} - set(
            self.bodies
        ):
            if (body := self.debugger.body_of(imp)) is not None:
                self.bodies[imp] = body
                self.watch(imp)

    def begin_call(self, instruction: str) -> None:
        self.send = self.runtime.send_made_by(instruction, self.debugger.arguments())
        self.bodies = {}
        if self.send is None:
            return
        self.initializers = self.count_initializers()
        self.await_methods(self.send)
        # A miss may read the class's methods in, or run code that adds one.
        if self.after_miss is None:
            stub = self.debugger.instructions_from(self.runtime.at["code.miss"])
            next(it for it in stub if re.match(r"callq?\s|bl\s", it.text))
            self.after_miss = next(stub).address
            self.watch(self.after_miss)

    def is_awaited(self, send: Send) -> bool:
        """A hook or `+initialize` may send the same message first."""
        first, second, _ = self.debugger.arguments()
        is_receiver = send.receiver in (first, second, self.runtime.class_of(first))
        return is_receiver and self.count_initializers() <= self.initializers

    def should_stop(self, pc: int) -> bool:
        if self.send and pc in self.bodies and self.is_awaited(self.send):
            self.goal = self.bodies[pc]
            self.watch(self.goal)
        if pc == self.goal:
            return True
        if pc in self.calls:
            self.begin_call(self.calls[pc])
        elif self.send and pc == self.after_miss:
            self.await_methods(self.send)
        return False


TOKEN = re.compile(r""""(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])*'|\d[\w.]*|[\w$]+|->|::|\s+|.""")


def has_effects(expression: str) -> bool:
    return re.search(r"\w\s*\(|=|\+\+|--", expression) is not None


def rewrite_ivars(expression: str, ivar_of: Callable[[str | None, str], str | None]) -> str:
    """Replaces each use of an ivar, since clang's debug information does not say where one is.

    `ivar_of(operand, name)` gives what stands for `operand->name`, or nothing if that is no ivar.
    A bare name has no operand.
    """
    done, previous = "", ""
    # Where the operand that is being read starts, and its last `->` or `.`.
    start = arrow = 0
    outer_starts: list[int] = []
    for token in TOKEN.findall(expression):
        replacement = None
        if token in ("->", "."):
            arrow = len(done)
        elif token in ("(", "["):
            continues = re.search(r"[\w$)\]]$", previous) and previous != "sizeof"
            outer_starts.append(start if continues else len(done))
        elif token in (")", "]") and outer_starts:
            start = outer_starts.pop()
        elif re.match(r"[\w$]", token):
            if previous in ("->", "."):
                replacement = ivar_of(done[start:arrow], token)
            elif previous not in ("::", "struct", "union", "enum"):
                start = len(done)
                replacement = ivar_of(None, token) if token.isidentifier() else None
        done = done + token if replacement is None else done[:start] + replacement
        previous = previous if token.isspace() else token
    return done


def types_of(encoding: str) -> list[str]:
    """The C types of a method's result and arguments, of which only the result can be `id`."""
    if not re.fullmatch(
        r"(?:[rnNoORV]*(?:@\??|\^+(?:\w|\{[^{}]*\}|[@?*])|[^\W\d]|[*#:])\d+)+", encoding
    ):
        raise Unavailable(f"cannot send a message with the types {encoding}")
    codes = re.findall(r"[rnNoORV]*(\D)(?:\{[^{}]*\}|[^\d{])*\d+", encoding)
    result, *arguments = (C_TYPES.get(it, "void") for it in codes)
    return [result, *("void *" if it in ("id", "Class", "SEL") else it for it in arguments)]


def rewrite_messages(expression: str, send: Callable[[str, str, list[str]], str]) -> str:
    """Replaces each message with what `send(receiver, selector, arguments)` gives, innermost first."""
    done, previous = "", ""
    # Where each open bracket is, if it is no subscript.
    opened: list[int | None] = []
    for token in TOKEN.findall(expression):
        if token == "[":
            opened.append(None if re.search(r"[\w$)\]\"]$", previous) else len(done))
        if token == "]" and opened and (start := opened.pop()) is not None:
            # Strings are matched so as to be passed over.
            inside = done[start + 1 :]
            labels = [it for it in re.finditer(r'"(?:\\.|[^"\\])*"|\s(\w+)\s*:', inside) if it[1]]
            if labels:
                ends = [it.start() for it in labels[1:]] + [len(inside)]
                arguments = [inside[it.end() : end] for it, end in zip(labels, ends)]
                receiver, selector = (
                    inside[: labels[0].start()],
                    "".join(f"{it[1]}:" for it in labels),
                )
            else:
                arguments = []
                receiver, _, selector = inside.strip().rpartition(" ")
            done = done[:start] + send(receiver.strip(), selector, arguments)
        else:
            done += token
        previous = previous if token.isspace() else token
    return done
