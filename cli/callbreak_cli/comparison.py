"""What `callbreak compare` has learnt so far, and how it says so."""

from collections import Counter

from callbreak_arena.authoring.compare.evidence import Evidence
from callbreak_arena.authoring.compare.pairs import Pair
from callbreak_arena.authoring.compare.sequential import FALSE_ALARMS, SequentialTest
from callbreak_arena.rules import Rules
from callbreak_cli.score_sheet import FaultCount
from callbreak_cli.terminal import printable

_OPPONENTS = "the opponents"


class Tally:
    def __init__(self, rules: Rules) -> None:
        self.test = SequentialTest.under(rules)
        self.evidence = Evidence(self.test)
        self._signs = Counter[int]()
        self.faults = FaultCount()

    def add(self, pair: Pair) -> None:
        difference = pair.difference
        self.evidence.add(pair)
        self._signs[(difference > 0) - (difference < 0)] += 1
        for version, replay in [("NEW", pair.new), ("OLD", pair.old)]:
            for fault in replay.faults:
                self.faults.add(version if fault.seat == pair.seat else _OPPONENTS, replay, fault)

    def in_brief(self) -> str:
        low, high = self.test.interval
        return f"{self.test.mean:+.2f} ({low:+.1f} to {high:+.1f})"

    def as_json(self, seed: str) -> dict[str, object]:
        return self.evidence.plain() | {"seed": seed}

    def in_words(self, new: str, old: str, seed: str) -> str:
        test, (low, high) = self.test, self.test.interval
        verdicts = {
            "undecided": f"Undecided: {new} is not yet told apart from {old}.",
            "better": f"Better: {new} is better than {old}.",
            "worse": f"Worse: {new} is worse than {old}.",
        }
        if self.evidence.is_enough:
            verdicts["undecided"] = (
                f"Undecided: {new} scores more, but has faults where {old} has none."
            )
        lines = [
            verdicts[self.evidence.verdict],
            f"The difference is {test.mean:+.2f} points a match "
            f"({1 - FALSE_ALARMS:.0%} interval: {low:+.2f} to {high:+.2f}).",
            f"Games: {test.games:,}. It did better in {self._signs[1]:,}, "
            f"worse in {self._signs[-1]:,} and the same in {self._signs[0]:,}.",
            *(self.faults.lines() or ["There were no faults."]),
            f"Seed: {seed}",
        ]
        return printable("\n".join(lines))
