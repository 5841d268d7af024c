"""What `review` and `view --review` share: whose seats to review, and the work on every core."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from callbreak_arena.errors import InputError
from callbreak_arena.protocol.replay import Replay, decode_replay, encode_replay
from callbreak_arena.replays.verify import DiscrepancyError, verify
from callbreak_arena.review.judging import review_seat
from callbreak_arena.review.verdicts import SeatReview
from callbreak_cli.jobs import in_order, jobs_at_once
from callbreak_cli.progress import with_progress
from callbreak_cli.score_sheet import seat_names


class SeatToReview(NamedTuple):
    game: int
    seat: int
    # As JSON, which takes a fraction of the memory.
    replay: bytes


def seats_to_review(replay: Replay, game: int, typed: str) -> list[SeatToReview]:
    """The seat with that number, or every seat with that name."""
    wanted = " ".join(typed.split()).casefold()
    if wanted in ("0", "1", "2", "3"):
        seats = [int(wanted)]
    else:
        seats = [seat for seat, name in enumerate(seat_names(replay)) if name.casefold() == wanted]
    if not seats:
        return []
    try:
        verify(replay)
    except DiscrepancyError as error:
        raise InputError(f"Game {game} does not hold, so it cannot be reviewed: {error}") from None
    return [SeatToReview(game, seat, encode_replay(replay)) for seat in seats]


def no_such_seat(typed: str, replay: Replay) -> InputError:
    listed = ", ".join(f"{seat} is {name}" for seat, name in enumerate(seat_names(replay)))
    return InputError(f"No seat has the name or number {typed[:100]!r}. Seat {listed}.")


def reviewed(seats: Sequence[SeatToReview], jobs: int | None = None) -> Iterator[SeatReview]:
    results = in_order(_review, seats, jobs_at_once(jobs, len(seats), ()))
    return with_progress(results, len(seats), "Reviewing")


def _review(job: SeatToReview) -> SeatReview:
    return review_seat(decode_replay(job.replay), job.seat)
