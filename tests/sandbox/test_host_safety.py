"""A program cannot put the host to work, void its match, or leave a mark on what others see."""

import dataclasses
import os
import resource
import subprocess
import sys
from types import SimpleNamespace

import pytest

from callbreak_sandbox.errors import SandboxError
from callbreak_sandbox.running import watching
from tests.sandbox.scripts import STAY, Talk, launch_of, printed, python_under


def said_by(script, **changes):
    launch = launch_of(script + STAY)
    changes["paths"] = [*launch.paths, *changes.get("paths", [])]
    with watching() as watch:
        return Talk(watch, dataclasses.replace(launch, **changes)).turn().text


def test_a_socket_takes_no_filter(kind):
    script = """
        import ctypes, socket, struct
        one, other = socket.socketpair()
        steps = ctypes.create_string_buffer(struct.pack('HBBI', 6, 0, 0, 0xFFFF))
        whole = struct.pack('HP', 1, ctypes.addressof(steps))
        print(refusal(one.setsockopt, socket.SOL_SOCKET, 26, whole))
        print(refusal(one.setsockopt, socket.SOL_SOCKET, socket.SO_KEEPALIVE, 1))
    """
    assert printed(script).split() == ["ENOSYS", "None"]


def test_a_program_cannot_ask_to_wait_for_the_disk(kind):
    script = """
        import ctypes, fcntl
        for flag in (os.O_SYNC, os.O_DSYNC, os.O_DIRECT):
            print(refusal(os.open, '/tmp/f', os.O_CREAT | os.O_RDWR | flag))
        file = os.open('/tmp/f', os.O_CREAT | os.O_RDWR)
        print(refusal(fcntl.fcntl, file, fcntl.F_SETFL, os.O_DIRECT))
        print(ctypes.CDLL(None).msync(1, 1, 4))  # The kernel itself would refuse this address.
    """
    assert printed(script).split() == ["EINVAL"] * 4 + ["0"]


def test_a_program_keeps_the_limit_that_stops_a_crash_handler(kind):
    script = """
        import resource
        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
        resource.setrlimit(resource.RLIMIT_NOFILE, (99, 99))
        print(*map(resource.getrlimit, (resource.RLIMIT_CORE, resource.RLIMIT_NOFILE)))
    """
    most = int(resource.getrlimit(resource.RLIMIT_CORE)[1] != 0)
    assert printed(script) == f"({most}, {most}) (99, 99)"


@pytest.mark.parametrize(("pattern", "refused"), [("core", False), ("|/bin/handler", True)])
def test_a_host_whose_crash_handler_cannot_be_stopped_is_refused(kind, tmp_path, pattern, refused):
    (tmp_path / "pattern").write_text(pattern)
    script = f"""
import resource
from callbreak_sandbox.isolation import view
view.CORE_PATTERN = Path({str(tmp_path / "pattern")!r})
resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
print(choice._problem_in_trial({kind!r}))
"""
    with python_under(kind, script, stdout=subprocess.PIPE, text=True) as host:
        assert host.stdout.read().startswith("The host hands crashes" if refused else "None")


def test_a_program_that_takes_back_its_own_output_does_not_void_the_match(kind):
    script = """
own = os.open('/dev/stderr', os.O_RDONLY)
input(); print('done'); input()
os.write(2, b'x')
while not os.read(0, 1) == b'!': pass
os.read(own, 1)
print('taken', flush=True)
"""
    with watching() as watch:
        talk = Talk(watch, launch_of(script + STAY))
        talk.turn()
        jail = talk.running.process
        poll = jail._poll

        def poll_and_lose_the_race(_):
            ready = poll.poll(10_000)
            jail.write(b"!")
            while [pipe for pipe, _ in poll.poll(10_000)] != [jail._sandbox.streams.output]:
                os.sched_yield()
            return ready

        jail._poll = SimpleNamespace(poll=poll_and_lose_the_race)
        jail.write(b"\n")
        assert jail.read(1) == []


def test_a_shown_file_cannot_be_changed_even_if_it_has_the_seats_own_id(kind, tmp_path):
    tool = tmp_path / "tool"
    tool.write_text("whole")
    script = f"""
print(os.getuid())
print(all(refusal(change, {str(tool)!r}, 0) for change in (os.truncate, os.chmod)))
"""
    for _ in range(20):  # Until it is given the same seat twice.
        user = said_by("print(os.getuid())")
        tool.unlink()
        tool.write_text("whole")
        if os.geteuid() == 0:
            os.chown(tool, int(user), int(user))
        said = said_by(script, paths=[tool]).split()
        if said[0] == user:
            break
    assert (said, tool.read_text()) == ([user, "True"], "whole")


@pytest.mark.parametrize("fault", ["counts no writes", "notes every reading"])
def test_a_disk_that_would_hide_files_or_carry_cards_is_not_used(kind, fault, monkeypatch):
    from callbreak_sandbox.isolation.landlock import disk

    if fault == "counts no writes":
        monkeypatch.setattr(disk, "written_bytes", lambda _: 0)
    else:
        monkeypatch.setattr(os, "statvfs", lambda _: SimpleNamespace(f_flag=0))
    disk.check.cache_clear()
    if kind == "namespaces":  # It keeps no file on a disk.
        assert printed("print(1)") == "1"
    else:
        with pytest.raises(SandboxError, match=r"tmpfs|strictatime"):
            printed("")


def test_a_worker_ends_even_if_its_parent_dies_while_it_has_another_id():
    script = """
import ctypes, os, time
from callbreak_sandbox.linux.calls import making_files_as
parent, (reader, writer) = os.getpid(), os.pipe()
if os.fork():
    os.read(reader, 1)
    os._exit(0)
ctypes.CDLL(None).prctl(1, 9)
with making_files_as(65534, 65534):
    os.write(writer, b'.')
    while os.getppid() == parent:
        time.sleep(0.01)
print('outlived')
"""
    ran = subprocess.run([sys.executable, "-c", script], capture_output=True, check=True)
    assert ran.stdout + ran.stderr == b""
