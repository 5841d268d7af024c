"""A hint for a person. The review is imported late, so that numpy loads only if somebody asks."""

from callbreak_arena.game import Game
from callbreak_arena.table.view import Json


def hint(game: Game) -> Json:
    """For the seat to move, from only what it knows."""
    from callbreak_arena.review.judging import may_be_redealt, weigh

    weighing = weigh(game.view(), game.rules, may_redeal=may_be_redealt(game.redeals))
    values = weighing.values
    # A review chooses on other guesses than it shows. A hint must agree with its own numbers.
    best = max([weighing.best, *game.legal()], key=lambda move: values[str(move)])
    return {"turn": len(game.moves), "best": best, "values": values}
