"""What a review can tell a person: a hint during the match, and their verdicts after it.

The review is imported late, so that a server loads numpy only if somebody asks.
"""

from collections.abc import Iterator, Sequence

from callbreak_arena.game import Game
from callbreak_arena.protocol.replay import Replay
from callbreak_arena.review.verdicts import Verdict
from callbreak_arena.table.steps import Step
from callbreak_arena.table.view import Json


def hint(game: Game) -> Json:
    """For the seat to move, from only what it knows."""
    from callbreak_arena.review.judging import may_be_redealt, weigh

    weighing = weigh(game.view(), game.rules, may_redeal=may_be_redealt(game.redeals))
    values = weighing.values
    # A review chooses on other guesses than it shows. A hint must agree with its own numbers.
    best = max([weighing.best, *game.legal()], key=lambda move: values[str(move)])
    return {"turn": len(game.moves), "best": best, "values": values}


def own_verdicts(replay: Replay, steps: Sequence[Step], seat: int) -> Iterator[Verdict]:
    """Without the moves that the stand-in made while the person was away."""
    from callbreak_arena.review.judging import verdicts

    return verdicts(replay, seat, skip={turn for turn, step in enumerate(steps) if step.stand_in})
