"""A program in a sandbox, as the process that watches it sees it.

    this process
    └─ bubblewrap            outside; dies with the thread that started it
       └─ init               a shell, process 1 inside; dies with bubblewrap, and all die with it
          └─ the program
             └─ its helpers

Three pipes carry the program's standard streams. A fourth brings init's number from bubblewrap
and "ready" from the shell. All that is inside stays in init's process group.
"""

import os
import re
import select
import signal
import time
from contextlib import ExitStack, suppress
from pathlib import Path

from callbreak_sandbox.errors import SandboxError
from callbreak_sandbox.linux.bubblewrap import INFO_FD, OUTPUT_FD, command_line
from callbreak_sandbox.linux.clock import Clock
from callbreak_sandbox.linux.cores import Cores, move, spread_out
from callbreak_sandbox.linux.descriptors import above_wiring, copy_out, readable, spawn
from callbreak_sandbox.linux.memory import Scales
from callbreak_sandbox.linux.tree import is_running, read_proc
from callbreak_sandbox.processes import STDERR, STDOUT, Exit, Launch

_SETUP_S = 60


class Jail:
    def __init__(self, launch: Launch, cores: Cores) -> None:
        self._cores, self._away = cores, cores.start != cores.home
        self._memory_bytes = launch.memory_mib << 20
        self._clock: Clock | None = None
        self._init_fd: int | None = None
        self._status: int | None = None
        self._unsent = bytearray()
        self._paused = self._killed = self._closing_input = False
        self._cleanup = ExitStack()
        with self._cleanup, ExitStack() as theirs:
            their_input, self._input = self._pipe(theirs, ours=1)
            output, their_output = self._pipe(theirs, ours=0)
            self._errors, their_errors = self._pipe(theirs, ours=0)
            self._report, their_report = self._pipe(theirs, ours=0)
            wiring = {0: their_input, 1: their_report, 2: their_errors}
            wiring |= {OUTPUT_FD: their_output, INFO_FD: their_report}

            def hand_over(content: bytes) -> int:
                file = above_wiring(os.memfd_create("file"))
                theirs.callback(os.close, file)
                if os.pwrite(file, content, 0) != len(content):
                    raise SandboxError("The host has no memory left for a program's files.")
                wiring[file] = file
                return file

            line = command_line(launch, hand_over, self._cleanup)
            with spread_out(cores):
                self._pid = spawn(line, wiring)
            self._cleanup = self._cleanup.pop_all()
        # Standard error first, so that what was printed before an answer is logged before it.
        self._streams = {self._errors: STDERR, output: STDOUT}
        self._poll = select.poll()
        for pipe in self._streams:
            self._poll.register(pipe, select.POLLIN)

    def _pipe(self, theirs: ExitStack, ours: int) -> tuple[int, int]:
        reader, writer = ends = tuple(map(above_wiring, os.pipe()))
        self._cleanup.callback(os.close, ends[ours])
        theirs.callback(os.close, ends[1 - ours])
        os.set_blocking(ends[ours], False)
        os.fchmod(reader, 0o666)  # Or the program, as another user, could not open /dev/stdin.
        return reader, writer

    def _release(self) -> None:
        """Waits until the sandbox is ready, takes hold of it, and lets the program start."""
        report = b""
        while not report.endswith(b"ready\n"):
            chunk = os.read(self._report, 4096) if readable(self._report, _SETUP_S) else b""
            if not chunk:
                said = os.read(self._errors, 2000) if readable(self._errors, 1) else b"no answer"
                raise SandboxError(
                    f"The sandbox did not start: {said.decode(errors='replace').strip()}"
                )
            report += chunk
        self._init = init = int(re.findall(rb'"child-pid": *(\d+)', report)[0])
        self._init_fd = self._keep(os.pidfd_open(init))
        children = read_proc(f"/proc/{init}/task/{init}/children").split()
        if not children:
            raise SandboxError("The sandbox was killed as it started.")
        main = int(children[0])
        os.sched_setaffinity(main, {self._cores.start})
        self._scratch = self._keep(os.open(f"/proc/{main}/root/tmp", os.O_RDONLY))
        with open(f"/proc/{main}/oom_score_adj", "wb", buffering=0) as adjustment:
            adjustment.write(b"1000")  # A host that runs short kills programs before the site.
        self._scales = Scales(init, self._scratch, self._memory_bytes)
        self._clock = Clock(init, main)
        self._unsent += b"\n"

    def _keep(self, file: int) -> int:
        self._cleanup.callback(os.close, file)
        return file

    def write(self, data: bytes) -> None:
        if self._clock is None:
            self._release()
        self._unsent += data
        self._flush()
        if self._paused and self._clock:
            self._paused = False
            self._clock.since_ns = time.monotonic_ns()
            self._signal_all(signal.SIGCONT)

    def close_input(self) -> None:
        if self._clock and self._clock.is_solitary and self._is_alive():
            move(self._clock.main, self._cores.start)
        self._closing_input = True
        self.write(b"")

    def _flush(self) -> None:
        try:
            del self._unsent[: os.write(self._input, self._unsent) if self._unsent else 0]
        except BlockingIOError:
            return
        except BrokenPipeError:
            self._unsent.clear()
        if self._closing_input and not self._unsent:
            # Closes the pipe, and leaves its number taken until the rest are closed.
            os.dup2(self._report, self._input, inheritable=False)

    def read(self, timeout_s: float) -> list[tuple[int, bytes]]:
        if self._unsent:
            self._flush()
        pieces = []
        for pipe, _ in self._poll.poll(timeout_s * 1000):
            chunk = os.read(pipe, 65536)
            if not chunk:
                self._poll.unregister(pipe)
            pieces.append((self._streams[pipe], chunk))
        return pieces

    def look(self) -> float:
        if self._clock is None or self._killed:
            return 1.0
        self._clock.look()
        return self._clock.idleness()

    def used_ms(self) -> float:
        return self._clock.used_ns() / 1e6 if self._clock else 0.0

    def memory_bytes(self) -> int:
        if self._clock is None:
            return 0
        self.look()
        return self._scales.weigh(self._clock.members)

    def rest(self, firmly: bool) -> None:
        clock = self._clock
        if clock is None or (clock.is_solitary and not (firmly or self._away)):
            return
        # A paused program can have a timer wake it, so its clocks are read all the same.
        if self._paused and not clock.has_moved():
            clock.since_ns = time.monotonic_ns()
            return
        self._paused = True
        self._signal_all(signal.SIGSTOP)
        if firmly or self._away or len(clock.members) != 2:
            self.look()
        if self._away:
            self._away = False
            for member in clock.members.values():
                for thread in member.threads:
                    move(int(thread.folder.rpartition("/")[2]), self._cores.home)

    def settle(self) -> None:
        clock = self._clock
        for step in range(8):
            if not (is_running(clock.main) if clock and clock.is_solitary else self.look() < 1):
                return
            time.sleep(0.0001 * 2**step)

    def _is_alive(self) -> bool:
        """Once init has gone, the numbers of its processes may be given to strangers."""
        return self._init_fd is not None and not readable(self._init_fd, 0)

    def _signal_all(self, number: signal.Signals) -> None:
        if self._is_alive():
            with suppress(ProcessLookupError):
                os.killpg(self._init, number)

    def wait_for_exit(self, timeout_s: float) -> Exit | None:
        if self._status is None:
            handle = os.pidfd_open(self._pid)
            ended = readable(handle, timeout_s)
            os.close(handle)
            if not ended:
                return None
            self._status = os.waitstatus_to_exitcode(os.waitpid(self._pid, 0)[1])
        if self._status < 0:
            # Nothing inside can signal bubblewrap.
            raise SandboxError(f"The sandbox {Exit(None, -self._status)} from outside.")
        # This is how a shell reports a signal.
        if 128 < self._status <= 128 + signal.SIGRTMAX:
            return Exit(None, self._status - 128)
        return Exit(self._status, None)

    def collect(self, into: Path, max_bytes: int) -> bool:
        self.kill()
        self._wait_until_empty()
        return copy_out(self._scratch, into, max_bytes)

    def kill(self) -> None:
        if self._killed:
            return
        self._killed = True
        if self._init_fd is not None:
            with suppress(ProcessLookupError):
                signal.pidfd_send_signal(self._init_fd, signal.SIGKILL)
        else:
            # Killed half-built, bubblewrap could leave its child. With no input, it ends itself.
            self._closing_input = True
            self._flush()

    def _wait_until_empty(self) -> None:
        """The kernel lets init go only after every other process inside."""
        if self._init_fd is not None:
            readable(self._init_fd, _SETUP_S)

    def close(self) -> None:
        with self._cleanup:
            self.kill()
            self._wait_until_empty()
            with suppress(SandboxError):
                self.wait_for_exit(5)
            if self._status is None:
                os.kill(self._pid, signal.SIGKILL)
                self._status = os.waitpid(self._pid, 0)[1]
