import os
import secrets
import signal
import subprocess
import sys
import time
from contextlib import suppress
from dataclasses import replace

import pytest

from callbreak_sandbox.metering import sleep, tree
from callbreak_sandbox.metering.tree import Thread
from callbreak_sandbox.running import watching
from tests.sandbox.scripts import Talk, eventually, launch_of, processes_with, run

# For what depends on the processes around a program, or on how it is paused.
under_each_kind = pytest.mark.usefixtures("kind")

IGNORE = "signal.signal(signal.SIGCHLD, signal.SIG_IGN)"
# SA_NOCLDWAIT does the same as ignoring, and does not show in /proc.
NO_WAIT = """
import ctypes
ctypes.CDLL(None).sigaction(signal.SIGCHLD, bytes(136) + (2).to_bytes(16, sys.byteorder), None)
"""
CHILDREN = """
for _ in range({count}):
    if os.fork() == 0:
        burn({ms})
        os._exit(0)
    refusal(os.wait)
"""
THREADS = """
import threading
for _ in range(3):
    thread = threading.Thread(target=burn, args=[100])
    thread.start()
    thread.join()
"""
DAEMON = """
reader, writer = os.pipe()
if os.fork() == 0:
    os.setsid()
    burn(300)
    os.write(writer, b".")
    time.sleep(60)
os.read(reader, 1)
"""
ORPHAN = """
reader, writer = os.pipe()
if os.fork() == 0:
    if os.fork() == 0:
        burn(300)
    os._exit(0)
os.close(writer)
os.read(reader, 1)
"""


@pytest.mark.parametrize(
    "work",
    [
        pytest.param("burn(300)", id="itself"),
        pytest.param(THREADS, id="ended threads"),
        pytest.param(CHILDREN.format(count=3, ms=100), id="reaped children"),
        pytest.param(DAEMON, id="a daemon"),
        pytest.param(ORPHAN, id="an orphan"),
        pytest.param(IGNORE + CHILDREN.format(count=3, ms=100), id="SIGCHLD ignored"),
        pytest.param(NO_WAIT + CHILDREN.format(count=3, ms=100), id="SA_NOCLDWAIT"),
    ],
)
@under_each_kind
def test_300_ms_of_work_is_charged_once_whoever_does_it(work):
    assert 270 <= run(work).ms <= 520


@pytest.mark.parametrize("setting", ["", IGNORE], ids=["reaped", "ignored"])
@under_each_kind
def test_children_that_are_shorter_than_a_tick_cannot_hide_work(setting):
    assert run(setting + CHILDREN.format(count=400, ms=2), allowance_ms=250).stopped == "time"


@under_each_kind
def test_a_program_is_not_charged_for_the_one_before_it():
    assert run("burn(300)").ms > 270 > 150 > run("time.sleep(0.05)").ms


@under_each_kind
def test_a_program_that_spins_is_stopped():
    assert run("burn(5000)", allowance_ms=100).stopped == "time"


def test_waiting_is_not_charged():
    assert run("time.sleep(0.4)").ms < 200


@pytest.mark.parametrize(
    "wait",
    [
        "time.sleep(30)",
        "for _ in range(600): print('.'); time.sleep(0.05)",
        # posix_spawn holds the parent, as a slow disk would, while the child waits on the pipe.
        "os.mkfifo('/tmp/f'); os.posix_spawn('/bin/true', ['true'], {}, "
        "file_actions=[(os.POSIX_SPAWN_OPEN, 0, '/tmp/f', os.O_RDONLY, 0)])",
    ],
    ids=["sleeps", "chatters", "blocks in vfork"],
)
def test_a_program_that_waits_is_stopped(wait):
    assert run(wait, allowance_ms=150).stopped == "waiting"


@under_each_kind
def test_a_program_that_stops_itself_is_waiting():
    assert run("while True: os.kill(os.getpid(), signal.SIGSTOP)", 150).stopped == "waiting"


def test_naps_count_as_waiting_even_if_it_is_always_found_in_the_queue_for_a_core(monkeypatch):
    # That is how a busy host shows it.
    def in_the_queue(folder, state, children):
        return Thread(folder, state if children else b"R", children)

    monkeypatch.setattr(tree, "Thread", in_the_queue)
    assert run("for _ in range(1000): time.sleep(0.005)", allowance_ms=150).stopped == "waiting"


@pytest.mark.parametrize("share", [1, 0.3], ids=["whole machine", "virtual machine"])
def test_waiting_for_a_core_is_not_taken_for_sleep(monkeypatch, share):
    # The kernel's sums leave out the time in which a virtual machine's own host gave it no core.
    busy_ns = sleep._busy_ns
    monkeypatch.setattr(sleep, "_busy_ns", lambda thread: int(busy_ns(thread) * share))
    with watching() as watch:
        talk = Talk(watch, launch_of("print('done'); input(); input(); burn(9000)"))
        talk.turn()
        spin = [sys.executable, "-S", "-c", "while True: pass"]
        with subprocess.Popen(spin) as rival:  # It has this match's core.
            talk.running.send(b"\n")
            idleness = [time.sleep(0.01) or talk.running.process.look() for _ in range(40)]
            rival.kill()
    assert sum(idleness) < 4


TWO_TURNS = """
input()
{meanwhile}
print("done")
input()
print("done")
time.sleep(60)
"""
SPINNING_HELPER = "if os.fork() == 0:\n    os.setsid()\n    burn(5000)\n    os._exit(0)"
SPINNING_THREAD = "import threading\nthreading.Thread(target=burn, args=[5000]).start()"


@pytest.mark.parametrize("meanwhile", [SPINNING_HELPER, SPINNING_THREAD], ids=["child", "thread"])
@under_each_kind
def test_a_program_is_paused_while_another_has_the_turn(meanwhile):
    with watching() as watch:
        eager = Talk(watch, launch_of(TWO_TURNS.format(meanwhile=meanwhile)))
        # They share a core, so one that was not paused would get as much of it.
        slow = Talk(watch, launch_of("burn(300); print('done'); input()"))
        eager.turn()
        slow.turn()
        assert eager.turn().ms < 120


def test_thinking_that_is_done_out_of_turn_is_paid_for():
    with watching() as watch:
        script = "input(); print('done'); burn(200); open('/tmp/x', 'w'); input(); print('done')"
        talk = Talk(watch, launch_of(script + "; time.sleep(60)"))
        first = talk.turn()
        # With nobody watching, nobody pauses it. On a busy host it may have been paused already.
        talk.running.send(b"")
        assert eventually(lambda: talk.running.process.used_ms() >= 200)
        assert first.ms + talk.turn().ms >= 200


@under_each_kind
def test_a_program_that_is_woken_out_of_turn_is_still_watched():
    script = """
        if os.fork() == 0:
            os.read(0, 1)
            print("done")
            time.sleep(0.3)
            held = b"x" * (200 << 20)
        time.sleep(60)
    """
    mark, launch = secrets.token_hex(), launch_of(script, memory_mib=64)
    with watching() as watch:
        sly = Talk(watch, replace(launch, command=[*launch.command, mark]))
        slow = Talk(watch, launch_of("while input() == '': time.sleep(0.03); print('done')"))
        sly.turn()
        its_processes = processes_with(mark)
        for _ in range(500):
            slow.turn()
            if ended := sly.running.process.wait_for_exit(0):
                break
            for pid in its_processes:
                with suppress(ProcessLookupError):
                    os.kill(pid, signal.SIGCONT)  # As the host's operator can.
        assert ended
        assert sly.turn().stopped == "memory"


def test_without_a_sandbox_the_wall_clock_stops_a_program():
    assert run("time.sleep(30)", allowance_ms=200, sandboxed=False).stopped == "time"
