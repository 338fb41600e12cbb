"""objrt-trace --repl and --attach --script. TRACER is the tracer, and KIOSK is built from kiosk.m."""

import fcntl
import os
import pty
import re
import select
import signal
import subprocess
import termios
import textwrap
from subprocess import PIPE

import pytest

TRACER, KIOSK = os.environ["TRACER"], os.environ["KIOSK"]
HAS_FOUNDATION = bool(os.environ.get("HAS_FOUNDATION"))
FIND = """
import os, time
from objrt.classes import Kiosk, Stall, Ticket
while not objrt.instances(Stall): time.sleep(0.01)

"""
FIX = "objrt.hook('-[Kiosk price]', instead=lambda call: 9)\n"


class Stream:
    def __init__(self, descriptor):
        self.descriptor, self.text = descriptor, ""

    def expect(self, wanted):
        """Reads past the text, and gives what came before it."""
        while wanted not in self.text:
            assert select.select([self.descriptor], [], [], 60)[0], f"no {wanted} in {self.text!r}"
            data = os.read(self.descriptor, 4096)
            assert data, f"no {wanted} in {self.text!r}"
            self.text += data.decode(errors="replace")
        before, _, self.text = self.text.partition(wanted)
        return before


@pytest.fixture
def start(tmp_path):
    started = []

    def start(*command, variables=(), **streams):
        streams = streams or {"stdin": PIPE, "stdout": PIPE, "stderr": PIPE, "text": True}
        environment = {**os.environ, "XDG_STATE_HOME": str(tmp_path), "TERM": "xterm"}
        environment.update(variables)
        started.append(subprocess.Popen(list(map(str, command)), env=environment, **streams))
        if started[-1].stdout:
            started[-1].output = Stream(started[-1].stdout.fileno())
        return started[-1]

    yield start
    for process in started:
        process.kill()
        process.wait()


@pytest.fixture
def kiosk(start):
    process = start(KIOSK, "loop", variables={"PYTHONHOME": "/absent"})
    process.output.expect("price 3\n")
    return process


@pytest.fixture
def feed(start):
    def feed(text, *options):
        tracer = start(TRACER, *options)
        return *tracer.communicate(textwrap.dedent(text), timeout=60), tracer.returncode

    return feed


@pytest.fixture
def inside(feed, kiosk):
    """What the statements print in a running program. None may fail."""

    def inside(text):
        out, err, status = feed(FIND + textwrap.dedent(text), "--attach", kiosk.pid, "--repl")
        assert (err, status, kiosk.poll()) == ("", 0, None)
        return out.splitlines()

    return inside


@pytest.fixture
def on_terminal(start):
    def on_terminal(*options):
        ours, theirs = pty.openpty()
        streams = dict.fromkeys(["stdin", "stdout", "stderr"], theirs)

        def take_terminal():
            fcntl.ioctl(0, termios.TIOCSCTTY, 0)

        tracer = start(
            TRACER, *options, start_new_session=True, preexec_fn=take_terminal, **streams
        )
        tracer.output, tracer.terminal = Stream(ours), theirs
        tracer.press = lambda keys: os.write(ours, keys.encode())

        def enter(keys, wanted="", prompt=">>> "):
            tracer.press(keys + "\r")
            # The editor ends bracketed paste when it has a line.
            for text in filter(None, ["\x1b[?2004l", wanted, prompt]):
                tracer.output.expect(text)

        tracer.enter = enter
        tracer.greeting = tracer.output.expect(">>> ")
        return tracer

    return on_terminal


def send(tracer, text):
    tracer.stdin.write(text)
    tracer.stdin.flush()


def test_statements_from_a_pipe(feed):
    text = "\ufeffdef f(x):\r\n  return x + 1\r\nf(\n1)\ninput()\nyes\nfor x in 'é':\n  print(x)"
    out, err, status = feed(text, "--repl", KIOSK, "end")
    # The program has no input, and its exit waits for the REPL.
    assert (out.replace("read -1\n", "", 1), err, status) == ("2\n'yes'\né\n", "", 7)
    assert "read -1" in out


def test_mistakes_leave_the_program_running(feed, kiosk):
    text = """
        1 / 0
        1 +* 2
        exit(3)
        raise SystemExit
        objrt.classes.Kiosk.new().doesNotRecognizeSelector_("x")
        hook = objrt.hook("-[Kiosk price]", before=lambda call: (hook.remove(), exit()))
        while objrt.hooks(): pass

        import time; time.sleep(0.1); print("still here")
        """
    out, err, status = feed(text, "--attach", kiosk.pid, "--repl")
    names = re.findall(r"^[\w.]+(?:Error|Exit)", err, re.MULTILINE)
    assert names[:4] == ["ZeroDivisionError", "SyntaxError", "SystemExit", "SystemExit"]
    assert names[4] == "objrt.ObjCError" and err.count("Traceback") >= 4
    assert (out, status, kiosk.poll()) == ("still here\n", 0, None)
    kiosk.terminate()
    assert kiosk.communicate()[0] == ""


def test_instances_and_ivars(inside):
    assert inside("""
        sorted(type(it).__name__ for it in objrt.instances("Kiosk"))
        ivars, = [objrt.ivars(it) for it in objrt.instances(Kiosk) if type(it) is Kiosk]
        list(ivars)[-6:], "isa" in ivars, ivars["place"], ivars["sign"], ivars["stale"].address
        ivars["owned"] = Ticket.new()
        ivars["watched"] = ivars["owned"]
        Ticket.deaths(), ivars["watched"] is ivars["owned"]
        ivars["owned"] = None
        Ticket.deaths(), ivars["watched"]
        ivars["base"] = 5
        "'base': 5" in repr(ivars)
        for name, value in ("base", 1 << 40), ("base", "x"), ("sign", "shut"), ("absent", 1):
            try: ivars[name] = value
            except Exception as error: print(type(error).__name__)
        """) == [
        "['Kiosk', 'Stall']",
        "(['base', 'place', 'sign', 'owned', 'watched', 'stale'], False, (0.0, 2.5), b'open', 4096)",
        "(0, True)",
        "(1, None)",
        "True",
        *["OverflowError", "TypeError", "TypeError", "KeyError"],
    ]


def test_leaving_lets_go_of_objects(inside):
    inside("kept = Ticket.new()\nTicket.new()\n")
    assert inside("Ticket.deaths(), 'kept' in dir()") == ["(2, False)"]


def test_a_stream_outlasts_its_tracer(inside):
    inside("import sys; sys.first = sys.stdout")
    assert inside("import sys; print('second', file=sys.first)") == ["second"]


@pytest.mark.skipif(not HAS_FOUNDATION, reason="needs a Foundation")
def test_foundation_works_while_the_exit_waits(on_terminal):
    tracer = on_terminal("--repl", KIOSK, "end")
    if "is exiting" not in tracer.greeting:
        tracer.output.expect("is exiting")
    tracer.enter("objrt.to_objc((40, 2)).valueForKeyPath_('@sum.self')", "42")
    tracer.press("\x04")
    assert tracer.wait(60) == 7


def test_backtrace(inside):
    assert inside("""
        seen = []
        hook = objrt.hook("-[Kiosk price]", before=lambda call: seen.append(call.backtrace()))
        while not seen: time.sleep(0.01)
        seen[0][:2]
        """) == ["['-[Kiosk quote]', 'main']"]


@pytest.mark.skipif(not HAS_FOUNDATION, reason="a run loop needs a Foundation")
def test_on_main(inside):
    assert inside("""
        from threading import get_native_id
        objrt.on_main(get_native_id) == os.getpid() != get_native_id()
        objrt.on_main(lambda: objrt.on_main(lambda: 4))
        try: objrt.on_main(lambda: {}["key"])
        except KeyError as error: print(error)
        """) == ["True", "4", "'key'"]


def test_on_main_with_no_run_loop(feed):
    text = "objrt.on_main(lambda: print('ran'), 0.1)\nimport os; os.kill(os.getpid(), 15)\n"
    out, err, _ = feed(text, "--repl", KIOSK, "sleep")
    assert "ran" not in out and re.search("RuntimeError: the main thread .* run loop", err)


def test_a_fork_while_python_is_busy(feed):
    text = """
        calls = []
        hook = objrt.hook("-[Kiosk price]", before=lambda call: calls.append(0))
        while len(calls) < 10: pass
        import os; os.kill(os.getpid(), 15)
        """
    _, err, status = feed(text, "--repl", KIOSK, "fork")
    assert status == 0 and "Traceback" not in err


def test_a_child_has_only_the_hooks_that_are_kept(start, feed):
    kiosk = start(KIOSK, "fork")
    kiosk.output.expect("child 3\n")
    tracer = start(TRACER, "--attach", kiosk.pid, "--repl")
    send(tracer, FIX)
    kiosk.output.expect("price 9\n")
    # The program forks before it next asks for the price.
    send(tracer, "objrt.hook('-[Kiosk quote]', instead=lambda call: 8)\n")
    assert "child" not in kiosk.output.expect("price 8\n")
    tracer.stdin.close()
    assert tracer.wait(60) == 0

    assert feed(FIX, "--attach", kiosk.pid, "--repl", "--keep")[2] == 0
    kiosk.output.expect("child 9\n")


@pytest.mark.parametrize("ending", ["input", "kill"])
def test_hooks_go_with_the_tracer(start, kiosk, ending):
    for _ in range(2):
        tracer = start(TRACER, "--attach", kiosk.pid, "--repl")
        send(tracer, FIX + ("while True: pass\n\n" if ending == "kill" else ""))
        kiosk.output.expect("price 9\n")
        tracer.kill() if ending == "kill" else tracer.stdin.close()
        kiosk.output.expect("price 3\n")


def test_an_unfinished_block_is_not_run_for_a_dead_tracer(on_terminal, inside, kiosk):
    tracer = on_terminal("--attach", kiosk.pid, "--repl")
    tracer.enter("if 1: objrt.has_run = True", prompt="... ")
    tracer.kill()
    tracer.wait()
    assert inside("hasattr(objrt, 'has_run')") == ["False"]


def test_a_script_and_keeping_it(start, feed, inside, kiosk, tmp_path):
    script = tmp_path / "my fix.py"
    script.write_text("import objrt\n" + FIX + "print(__name__)\n")
    options = "--attach", kiosk.pid, "--script", script
    tracer = start(TRACER, *options)
    tracer.output.expect("__main__\n")
    kiosk.output.expect("price 9\n")
    assert "Ctrl-C leaves" in tracer.stderr.readline()
    tracer.send_signal(signal.SIGINT)
    assert tracer.wait(60) == 0
    kiosk.output.expect("price 3\n")

    assert feed("", *options, "--keep") == ("__main__\n", "", 0)
    kiosk.output.expect("price 9\n")
    assert inside("") == []
    assert inside("[it.matches for it in objrt.hooks()]\nobjrt.hooks()[0].remove()\n") == [
        "[['-[Kiosk price]']]"
    ]
    kiosk.output.expect("price 3\n")

    script.write_text("import objrt\n" + FIX + "1 / 0\n")
    _, err, status = feed("", *options, "--keep")
    assert 'my fix.py", line 3' in err and status == 1
    assert inside("objrt.hooks()") == ["[]"]


def test_output_goes_above_the_line(on_terminal, kiosk, tmp_path):
    tracer, pipe = on_terminal("--attach", kiosk.pid, "--repl"), tmp_path / "pipe"
    os.mkfifo(pipe)
    work = f"lambda: print(open('{pipe}').read())"
    tracer.enter(f"import threading; threading.Thread(target={work}).start()")
    # The line takes two rows of 80 columns, and the cursor is one place from its end.
    line = "0" * 80 + " + 25"
    tracer.press(line + "\x02")
    tracer.output.expect("+ 25\x1b[D")
    pipe.write_text("news")
    tracer.output.expect(f"\r\x1b[A\x1b[Jnews\r\n>>> {line}\r\x1b[A>>> {line[:-1]}")
    tracer.enter("7", "275\r\n")


def test_editing_history_and_completion(on_terminal, kiosk):
    tracer = on_terminal("--attach", kiosk.pid, "--repl")
    tracer.enter("0 + 2\x014", "42")
    tracer.enter("objrt.classes.Kio\t", "<Objective-C class Kiosk>")
    tracer.enter("objrt.instances('Stal\t')[0].price()", "1\r\n")
    tracer.enter("stalls = objrt.instances('Stall')")
    tracer.enter("stalls[0].quo\t() + 76", "77")
    tracer.enter("'-[Kio\t quo\t]'", "'-[Kiosk quote]'")
    tracer.enter("if 1:", prompt="... ")
    tracer.enter("\tprint(6 * 9)", prompt="... ")
    tracer.enter("", "54")
    tracer.enter(
        "h = objrt.hook('-[Kiosk price]', before=lambda _: (h.remove(), print(7 * 8)))", "56", ""
    )
    tracer.press("\x04")
    assert tracer.wait(60) == 0

    tracer = on_terminal("--attach", kiosk.pid, "--repl")
    tracer.enter("\x1240 +", "42")
    # The program ends while a line is being edited.
    kiosk.terminate()
    tracer.wait(60)
    assert termios.tcgetattr(tracer.terminal)[3] & termios.ECHO


@pytest.mark.parametrize("is_attached", [False, True])
def test_ctrl_c(on_terminal, kiosk, is_attached):
    tracer = on_terminal("--repl", *(["--attach", kiosk.pid] if is_attached else [KIOSK, "loop"]))
    tracer.enter("def spin(): print(8 * 8); exec('while True: pass')", prompt="... ")
    tracer.enter("")
    statements = ["spin()", "print(8 * 8); __import__('time').sleep(600)"]
    for statement in statements + ["objrt.on_main(spin)"] * HAS_FOUNDATION:
        tracer.enter(statement, "64", "")
        tracer.press("\x03")
        tracer.output.expect("KeyboardInterrupt")
        tracer.output.expect(">>> ")
    tracer.enter("objrt.on_main(lambda: 9 * 9)" if HAS_FOUNDATION else "9 * 9", "81")
    tracer.press("\x04")
    if not is_attached:
        tracer.output.expect("the REPL has ended")
        tracer.press("\x03")
    assert (tracer.wait(60), kiosk.poll()) == (0 if is_attached else 42, None)


def test_a_pattern_that_matches_nothing_is_reported(feed, kiosk, tmp_path):
    (script := tmp_path / "typo.py").write_text("import objrt\n" + FIX.replace("price", "prise"))
    for options, expected in (["--attach", kiosk.pid, "--repl"], 0), (["--", KIOSK, "end"], 7):
        _, err, status = feed("", "--script", script, *options)
        assert status == expected and err.count("Did you mean '-[Kiosk price]'?") == 1
