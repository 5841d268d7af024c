"""Call Break for machine learning. It needs the `training` extra, or for `Batch` only numpy."""

from typing import TYPE_CHECKING

from callbreak_arena.rules import Rules
from callbreak_arena.training.extra import naming_the_extra

with naming_the_extra("Training", "numpy"):
    from callbreak_arena.training.batch import Batch

if TYPE_CHECKING:
    from callbreak_arena.training.environment import Environment

__all__ = ["Batch", "env"]


def env(rules: Rules | str = "standard", render_mode: str | None = None) -> "Environment":
    """A PettingZoo AEC environment, in which an episode is a match."""
    with naming_the_extra("The environment", "gymnasium", "pettingzoo"):
        from callbreak_arena.training.environment import Environment
    return Environment(rules, render_mode)
