"""A season as plain values: its entries, its rounds so far, and their results."""

import hashlib
from functools import cached_property
from typing import Literal

from msgspec import Struct

from callbreak_arena.dealing import derive_seed

# Season files name it, and their tables are drawn again to check them. So a change to how any
# format draws its tables, to the decider or to the chances needs a new number.
SCHEDULE_RULE = 2
SETS_A_LEG = 4

Table = list[int]
# Whether a knockout's tie-break sets are added to the standings, or only settle their ties.
TieBreaks = Literal["added", "apart"]
# What a gauntlet's entries rank by. Other formats do not read it.
GauntletRanking = Literal["points", "margin"]


class SeededEntry(Struct, frozen=True):
    bot: int
    # From 1. Entries that nothing has told apart share a number.
    seeding: int = 1
    state: Literal["playing", "withdrawn", "disqualified"] = "playing"
    # How many rounds had been paired when it left, and when it was disqualified.
    left_in_round: int | None = None
    disqualified_in_round: int | None = None

    def plays_after(self, round_number: int) -> bool:
        return self.left_in_round is None or self.left_in_round > round_number


class Result(Struct, frozen=True):
    """One bot's part in one match. Its counted total is in tenths."""

    bot: int
    counted_total: int
    faulted: bool = False


# Four matches, each with four results.
SetResults = list[list[Result]]


class Round(Struct):
    """The entries at each table, and each table's sets in order. House bots are not in `tables`."""

    tables: list[Table]
    sets: list[list[SetResults]]


class Season(Struct, dict=True):
    format: str
    scoring: str
    planned_rounds: int
    sets_per_table: int
    master_seed: str
    entries: list[SeededEntry]
    rounds: list[Round]
    tie_breaks: TieBreaks = "apart"
    # A gauntlet's opponents, one for each round.
    baselines: list[int] = []
    schedule_rule: int = SCHEDULE_RULE
    # The cap of its decider, or 0 if it has none.
    decider_sets: int = 0
    gauntlet_ranking: GauntletRanking = "margin"

    @cached_property
    def entry(self) -> dict[int, SeededEntry]:
        return {entry.bot: entry for entry in self.entries}

    def all_sets(self) -> list[SetResults]:
        """Those that count in the standings."""
        most = self.sets_per_table if self.tie_breaks == "apart" else None
        rounds = self.rounds[: self.planned_rounds] if self.decider_sets else self.rounds
        return [each for played in rounds for table in played.sets for each in table[:most]]

    def is_leg(self, round_number: int) -> bool:
        """Whether a round belongs to the decider."""
        return self.decider_sets > 0 and round_number > self.planned_rounds

    def sets_in(self, round_number: int) -> int:
        """How many each table plays, without tie-breaks."""
        if not self.is_leg(round_number):
            return self.sets_per_table
        before = SETS_A_LEG * (round_number - self.planned_rounds - 1)
        return min(SETS_A_LEG, self.decider_sets - before)

    def still_in(self) -> list[SeededEntry]:
        return [entry for entry in self.entries if entry.plays_after(len(self.rounds))]

    def lot(self, bot: int) -> str:
        """Sorts bots in an order that nobody could know before the master seed was published."""
        return derive_seed(self.master_seed, f"lot {bot}")

    def set_seed(self, round_number: int, set_number: int) -> str:
        """It does not depend on the table, so all the tables of a round get the same deals."""
        return derive_seed(self.master_seed, f"round {round_number} set {set_number}")

    def round_the_table(self, bots: list[int], round_number: int, set_number: int) -> list[int]:
        """A fresh order for each set, since it matters who sits after whom."""
        label = f"round {round_number} set {set_number} seat of"
        return sorted(bots, key=lambda bot: derive_seed(self.master_seed, f"{label} {bot}"))


def seed_hash(master_seed: str) -> str:
    return hashlib.sha256(master_seed.encode()).hexdigest()
