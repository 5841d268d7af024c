"""A bot's program at a table where people take their time."""

import queue
import threading
from collections.abc import Callable, Sequence
from concurrent.futures import Future
from functools import partial

from callbreak_arena.game import Game
from callbreak_arena.protocol import messages
from callbreak_arena.protocol.limits import Limits
from callbreak_arena.protocol.messages import SeatFaultError
from callbreak_arena.protocol.replay import Fault
from callbreak_arena.referee.bots import Bot
from callbreak_arena.referee.match import make_move
from callbreak_arena.referee.program_seat import ProgramSeat
from callbreak_arena.rules import Rules
from callbreak_arena.table.steps import Step, StepFault, stand_in_step, take
from callbreak_sandbox.errors import SandboxError
from callbreak_sandbox.running import MIB, watching

# How often a waiting program is looked at: soon after it has run, and seldom once it is still.
# It cannot end its own pause, so the slow looks only guard against a signal from outside.
_QUICKEST_LOOK_S = 0.02
_SLOWEST_LOOK_S = 5

_Errand = tuple[Callable[["_Sitting"], Step | None], "Future[Step | None]"]


class TableBot:
    """One program in one seat, for one match. Any thread may use it. Always `close` it.

        bot = TableBot(open_bot(name, folder), seat, rules, limits, seed)
        step = bot.move(steps)      # whenever it is this seat's turn, with all the steps so far
        log = bot.finish(steps)     # once the match is over

    It is sent just what it would be sent in any match, under the same limits. Between its turns it
    is paused and watched. A new TableBot picks a match up by sending the same messages again. If
    the program fails in that, or fails later after it answered one of them in another way, the
    stand-in takes over with no fault. After any step with `stand_in`, the program is gone, and
    `steps.stand_in_step` gives the same moves as `move` does.
    """

    def __init__(self, bot: Bot, seat: int, rules: Rules, limits: Limits, seed: str) -> None:
        self._errands: queue.SimpleQueue[_Errand | None] = queue.SimpleQueue()
        self._lock = threading.Lock()
        self._closed = False
        self._log = ""
        # A sandbox dies with the thread that started it, so the program has a thread of its own.
        game = Game(rules, seed, limits=limits)
        self._thread = threading.Thread(target=self._serve, args=(bot, seat, game), daemon=True)
        self._thread.start()

    def move(self, steps: Sequence[Step]) -> Step:
        """The next step. Asked twice, it gives the same. Raises SandboxError if the host fails.

        After that error, try a new TableBot, or use `stand_in_step`: the bot is not to blame.
        """
        step = self._run(partial(_Sitting.move, steps=list(steps)))
        assert step is not None
        return step

    def finish(self, steps: Sequence[Step]) -> str:
        """Tells the program how the match ended, closes it, and returns its log."""
        try:
            self._run(partial(_Sitting.finish, steps=list(steps)))
        finally:
            self.close()
        return self._log

    def log(self) -> str:
        """What it has printed so far. It shows the bot's cards, so a site holds it back."""
        return self._log

    def close(self) -> None:
        self._errands.put(None)
        self._thread.join()

    def _run(self, errand: Callable[["_Sitting"], Step | None]) -> Step | None:
        done: Future[Step | None] = Future()
        with self._lock:
            if self._closed:
                raise SandboxError("The bot's program is not running.")
            self._errands.put((errand, done))
        return done.result()

    def _serve(self, bot: Bot, seat: int, game: Game) -> None:
        failure: BaseException = SandboxError("The bot's program is not running.")
        errand = None
        try:
            with watching() as watch:
                sitting = _Sitting(ProgramSeat(watch, bot, game.limits), seat, game)
                while errand := self._next_errand(sitting):
                    step = errand[0](sitting)
                    self._log = sitting.log()
                    sitting.watch()
                    errand[1].set_result(step)
        except Exception as error:  # Whoever waits for an answer gets it.
            failure = error
        with self._lock:
            self._closed = True
        left = [errand, *(self._errands.get() for _ in range(self._errands.qsize()))]
        for _, done in filter(None, left):
            if not done.done():
                done.set_exception(failure)

    def _next_errand(self, sitting: "_Sitting") -> _Errand | None:
        wait_s = _QUICKEST_LOOK_S
        while True:
            try:
                return self._errands.get(timeout=None if sitting.gone else wait_s)
            except queue.Empty:
                wait_s = _QUICKEST_LOOK_S if sitting.watch() else min(2 * wait_s, _SLOWEST_LOOK_S)
                if sitting.gone:
                    self._log = sitting.log()


class _Sitting:
    """The program, and the match as far as it has been told of it."""

    def __init__(self, program: ProgramSeat, seat: int, game: Game) -> None:
        self.gone = False
        self._program, self._seat, self._game = program, seat, game
        self._answered: tuple[int, Step] | None = None
        self._blameless = False
        self._failure: StepFault | None = None
        self._used_ms = self._used_at_turn_ms = 0.0
        try:
            request = messages.start_request(seat, game.rules, game.limits)
            messages.check_ready(program.ask(request, game.limits.startup_ms))
        except SeatFaultError as error:
            self._fail(error, at_start=True)
        self._end_turn()
        self.watch()

    def move(self, steps: Sequence[Step]) -> Step:
        self._catch_up(steps)
        game = self._game
        if game.over or game.turn != self._seat or len(steps) != len(game.moves):
            raise ValueError(f"After {len(steps)} steps it is not the turn of seat {self._seat}.")
        if self._answered is None or self._answered[0] != len(steps):
            step = self._ask() or stand_in_step(game, None if self._blameless else self._failure)
            self._answered = len(steps), step
        return self._answered[1]

    def finish(self, steps: Sequence[Step]) -> None:
        self._catch_up(steps)
        if self._game.over and not self.gone:
            self._program.tell(self._game.end_message())
            self._program.leave(self._game.record())
        self.gone = True

    def log(self) -> str:
        return self._program.log(self._game.record()) if self._game.over else self._program.so_far()

    def watch(self) -> bool:
        """Pauses it, and holds it to its limits. Returns whether it has run since the last look."""
        if self.gone:
            return False
        process, limits = self._program.running.process, self._game.limits
        process.rest(firmly=True)
        before, self._used_ms = self._used_ms, process.used_ms()
        if self._used_ms == before:
            return False
        if self._used_ms - self._used_at_turn_ms > limits.round_ms:
            self._fail(SeatFaultError("timeout", f"used more than its {limits.round_ms} ms"))
        elif process.memory_bytes() > limits.memory_mib * MIB:
            self._fail(SeatFaultError("memory", f"needed more than its {limits.memory_mib} MiB"))
        return True

    def _catch_up(self, steps: Sequence[Step]) -> None:
        game = self._game
        for turn in range(len(game.moves), len(steps)):
            if game.turn == self._seat:
                self._go_over(turn, steps[turn])
            finished = len(game.played)
            take(game, steps[turn])
            if len(game.played) > finished and not self.gone:
                self._program.tell(game.round_end_message())

    def _go_over(self, turn: int, step: Step) -> None:
        """A move that this seat has made, through this program or an earlier one."""
        if step.stand_in:
            self.gone = self._blameless = True
            self._program.running.stop()
            return
        answered = self._answered
        again = answered[1] if answered and answered[0] == turn else self._ask()
        if again is None or again.stand_in or again.move != step.move:
            # It may now believe that it holds other cards, which is not its mistake.
            self._blameless = True

    def _ask(self) -> Step | None:
        if self.gone:
            return None
        game = self._game
        try:
            answer = self._program.ask(game.request(), game.clock.left_ms(self._seat))
            step = Step(make_move(game.copy(), answer), max(answer.ms, 0.0))
        except SeatFaultError as error:
            self._fail(error)
            return None
        self._end_turn()
        return step

    def _end_turn(self) -> None:
        if not self.gone:
            self._used_at_turn_ms = self._program.running.process.used_ms()

    def _fail(self, error: SeatFaultError, at_start: bool = False) -> None:
        self.gone, self._failure = True, StepFault(error.kind, str(error), at_start)
        self._program.dismiss(Fault(self._seat, error.kind, message=str(error)))
