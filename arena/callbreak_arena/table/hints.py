"""A hint for a person. The review is imported late, so that numpy loads only if somebody asks."""

from callbreak_arena.engine import Style
from callbreak_arena.engine.playing import styles_shown
from callbreak_arena.game import Game
from callbreak_arena.table.view import Json

# For each card in the hand. Late in a deal, a guess has more cards to explain and so takes longer.
TRICKS_PLAYED = 4500


def hint(game: Game) -> Json:
    """For the seat to move, from only what it knows."""
    from callbreak_arena.review.weighing import Position

    styles = styles_shown([each.deal.history for each in game.played], game.rules)
    tricks = TRICKS_PLAYED * len(game.request()["hand"])
    own, margin = Position(game, styles).weigh(tricks, 0, Style.LEARNT)
    turn = len(game.moves)
    return {"turn": turn, "best": margin.best, "values": own.values, "margins": margin.values}
