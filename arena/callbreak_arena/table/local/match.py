"""One person's matches against three bots, kept in memory."""

import threading
from collections.abc import Iterator, Sequence

from callbreak_arena.game import Game
from callbreak_arena.protocol.limits import Limits
from callbreak_arena.protocol.replay import Replay
from callbreak_arena.referee.bots import Bot
from callbreak_arena.referee.play import Player
from callbreak_arena.review.report import plain_review
from callbreak_arena.rules import Rules
from callbreak_arena.table.hints import hint
from callbreak_arena.table.program import TableBot
from callbreak_arena.table.steps import (
    Step,
    house_step,
    person_step,
    stand_in_step,
    table_replay,
    take,
)
from callbreak_arena.table.view import Json
from callbreak_arena.table.wire import Ending, Log, Sitter, table_state
from callbreak_sandbox.errors import SandboxError

PERSON = 0


class TurnPassedError(Exception):
    """The move was for another turn, as when it is sent twice."""


class LocalTable:
    """The person has seat 0. Each match takes the next of `seeds`. Any thread may use it."""

    def __init__(
        self, opponents: Sequence[Player], rules: Rules, limits: Limits, seeds: Iterator[str]
    ) -> None:
        self._opponents = dict(enumerate(opponents, start=1))
        self._rules, self._limits, self._seeds = rules, limits, seeds
        self._names = ["Player", *(opponent.name for opponent in opponents)]
        self._lock = threading.RLock()
        self._programs: dict[int, TableBot] = {}
        self._reviewed: tuple[Replay | None, list[Json]] = None, []
        self._deal()

    def state(self) -> Json:
        with self._lock:
            game = self._game
            seats = [
                Sitter(name, "person" if seat == PERSON else "bot", seat in self._gone)
                for seat, name in enumerate(self._names)
            ]
            return table_state(
                "finished" if game.over else "playing",
                game,
                PERSON,
                seats,
                steps=self._steps,
                ending=Ending(replay_url="replay.html") if game.over else None,
                logs=[Log(self._names[seat], bot.log()) for seat, bot in self._programs.items()],
                notice=self._notice,
                hints=not game.over,
            )

    def move(self, turn: int, call: object, card: object) -> None:
        """Raises TurnPassedError or IllegalMoveError. The bots then move, up to the next turn."""
        with self._lock:
            if turn != len(self._steps) or self._game.over:
                raise TurnPassedError
            self._take(person_step(self._game, call, card))
            self._let_bots_move()

    def again(self) -> None:
        """Deals a new match, unless one is being played."""
        with self._lock:
            if self._game.over:
                self._deal()

    def replay(self) -> Replay | None:
        with self._lock:
            if not self._game.over:
                return None
            replay = table_replay(self._game, self._steps, self._names)
            for seat, opponent in self._opponents.items():
                if isinstance(opponent, Bot):
                    replay.seats[seat].parameters = opponent.program.parameters or None
            return replay

    def hint(self) -> Json | None:
        """None once the match is over. Until then it is always the person's turn."""
        with self._lock:
            return None if self._game.over else hint(self._game)

    def reviews(self, replay: Replay) -> list[Json]:
        """Of the person's seat in `replay`. The last one is kept, for a reload of its page."""
        from callbreak_arena.review.judging import review_seat  # Late, since it loads numpy.

        with self._lock:
            if self._reviewed[0] != replay:
                self._reviewed = replay, [plain_review(review_seat(replay, PERSON))]
            return self._reviewed[1]

    def close(self) -> None:
        for program in self._programs.values():
            program.close()

    def _deal(self) -> None:
        seed = next(self._seeds)
        self._game = Game(self._rules, seed, limits=self._limits)
        self._steps: list[Step] = []
        self._gone: set[int] = set()
        self._notice = ""
        self._programs = {
            seat: TableBot(bot, seat, self._rules, self._limits, seed)
            for seat, bot in self._opponents.items()
            if isinstance(bot, Bot)
        }
        self._let_bots_move()

    def _take(self, step: Step) -> None:
        if step.stand_in:
            self._gone.add(self._game.turn)
        take(self._game, step)
        self._steps.append(step)

    def _let_bots_move(self) -> None:
        game = self._game
        while not game.over and game.turn != PERSON:
            self._take(self._step_of(game.turn))
        if game.over:
            for seat, program in self._programs.items():
                try:
                    program.finish(self._steps)
                except SandboxError as error:
                    self._note_failure(seat, error)

    def _step_of(self, seat: int) -> Step:
        if seat not in self._programs:
            return house_step(self._game, self._names[seat])
        if seat not in self._gone:
            try:
                return self._programs[seat].move(self._steps)
            except SandboxError as error:
                self._note_failure(seat, error)
        return stand_in_step(self._game)

    def _note_failure(self, seat: int, error: SandboxError) -> None:
        self._notice = self._notice or f"{self._names[seat]} could not be run. {error}"
