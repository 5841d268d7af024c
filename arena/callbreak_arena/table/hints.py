"""A hint for a person. The review is imported late, so that numpy loads only if somebody asks."""

from callbreak_arena.engine import Style
from callbreak_arena.engine.playing import styles_shown
from callbreak_arena.game import Game
from callbreak_arena.table.view import Json

TRICKS_PLAYED = 32_000


def hint(game: Game) -> Json:
    """For the seat to move, from only what it knows."""
    from callbreak_arena.review.weighing import Position

    styles = styles_shown([each.deal.history for each in game.played], game.rules)
    own, margin = Position(game, styles).weigh(TRICKS_PLAYED, 0, Style.LEARNT)
    turn = len(game.moves)
    return {"turn": turn, "best": margin.best, "values": own.values, "margins": margin.values}
