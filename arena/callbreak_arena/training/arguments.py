"""Checks of what a user gives to a batch or an environment."""

from callbreak_arena.game import Game
from callbreak_arena.observation import MOVES
from callbreak_arena.rules import IllegalMoveError, Rules


def rules_of(rules: Rules | str) -> Rules:
    """Takes what `Game` takes, and refuses a name in the same words."""
    return Game(rules, seed=0).rules


def take_action(game: Game, action: int) -> None:
    if not 0 <= action < len(MOVES):
        raise IllegalMoveError(f"chose action {action}, but actions are 0 to {len(MOVES) - 1}")
    game.step(MOVES[action])
