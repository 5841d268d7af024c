"""The rules object, which says which variant a table plays, and its presets."""

from dataclasses import dataclass, replace
from typing import Literal

MAX_ROUNDS = 100


@dataclass(frozen=True)
class Rules:
    """The defaults are the `standard` preset. An impossible value raises ValueError."""

    rounds: int = 5
    min_call: int = 1
    max_call: int = 8
    must_beat: Literal["always", "trumping", "never"] = "always"
    when_void: Literal["trump", "trump_if_winning", "free"] = "trump"
    extra_trick: float = 0.1
    max_extra_tricks: int | None = None
    bonus_call: int | None = None
    bonus_points: float | None = None
    redeal_no_spade: bool = True
    redeal_no_face: bool = True
    min_call_total: int = 8
    direction: Literal["clockwise", "anticlockwise"] = "clockwise"

    def __post_init__(self) -> None:
        for key, (low, high) in _RANGES.items():
            value = getattr(self, key)
            if value is not None and not low <= value <= high:
                raise ValueError(f"{key} is {value}, but must be from {low} to {high}")
        for key in ("extra_trick", "bonus_points"):
            value = getattr(self, key)
            if value is not None and round(value, 1) != value:
                raise ValueError(f"{key} is {value}, but points are counted in whole tenths")
        self._check_combination()

    def _check_combination(self) -> None:
        if self.min_call > self.max_call:
            raise ValueError(f"min_call ({self.min_call}) is above max_call ({self.max_call})")
        if (self.bonus_call is None) != (self.bonus_points is None):
            raise ValueError("bonus_call and bonus_points go together: give both or neither")
        if self.bonus_call is not None and self.bonus_call > self.max_call:
            raise ValueError(
                f"bonus_call ({self.bonus_call}) is above max_call ({self.max_call}), "
                "so nobody could call it"
            )
        if self.min_call_total > 4 * self.max_call:
            raise ValueError(
                f"min_call_total ({self.min_call_total}) is more than four calls of "
                f"max_call ({self.max_call}) add up to"
            )


_RANGES = {
    "rounds": (1, MAX_ROUNDS),
    "min_call": (1, 13),
    "max_call": (1, 13),
    "extra_trick": (-100, 100),
    "max_extra_tricks": (0, 13),
    "bonus_call": (1, 13),
    "bonus_points": (0, 1000),
    "min_call_total": (0, 52),
}

_STANDARD = Rules()

PRESETS = {
    "standard": _STANDARD,
    "pagat": Rules(
        min_call=2,
        max_call=12,
        must_beat="trumping",
        when_void="trump_if_winning",
        extra_trick=0,
        max_extra_tricks=1,
        bonus_call=8,
        bonus_points=13,
        redeal_no_spade=False,
        redeal_no_face=False,
        min_call_total=0,
        direction="anticlockwise",
    ),
    "nepal": replace(_STANDARD, direction="anticlockwise"),
    "quick": replace(_STANDARD, rounds=3),
    "bhoos": replace(_STANDARD, max_call=13),
    "smartbots": replace(_STANDARD, when_void="trump_if_winning", min_call_total=0),
}
