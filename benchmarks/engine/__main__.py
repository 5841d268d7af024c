"""The engine's speed and the master's lead: python -m benchmarks.engine speed|fast|real

`real` plays the house bots themselves. `fast` needs gcc, and plays natively, against a copy of
`house:search` in C or against the engine's plain style in place of `house:steady`.
"""

import argparse
import math
import statistics

from benchmarks.engine.matches import Result, fast_matches, real_matches
from benchmarks.engine.speed import print_speeds
from callbreak_arena.rules import PRESETS


def set_margins(results: list[Result]) -> list[float]:
    """A set's four matches share their deals, so a set is one sample."""
    margins = [result.own - result.rivals for result in results]
    return [statistics.fmean(margins[first : first + 4]) for first in range(0, len(margins), 4)]


def with_error(values: list[float]) -> str:
    error = statistics.stdev(values) / math.sqrt(len(values))
    return f"{statistics.fmean(values):+.2f} ± {error:.2f}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("what", choices=["speed", "fast", "real"])
    parser.add_argument("--sets", type=int, default=50, help="of four matches each")
    parser.add_argument("--against", choices=["search", "steady"], default="search")
    parser.add_argument("--rules", choices=PRESETS, default="standard")
    parser.add_argument("--seed", type=int, default=1_000_000, help="of the first set")
    options = parser.parse_args()
    if options.what == "speed":
        print_speeds()
        return
    play = fast_matches if options.what == "fast" else real_matches
    table = (options.against, PRESETS[options.rules], options.seed, options.sets)
    results = play("master", *table)
    margins = set_margins(results)
    print(f"{len(results)} matches. The master's margin a match: {with_error(margins)}")
    # Four of house:search play one match from every seat, so its margins in a set add up to 0.
    if options.against != "search":
        champions = set_margins(play("search", *table))
        print(f"That of house:search in the same seats: {with_error(champions)}")
        leads = [ours - theirs for ours, theirs in zip(margins, champions, strict=True)]
        print(f"The master's lead: {with_error(leads)}")
    times = [result.ms_a_deal for result in results]
    print(f"Its ms a deal: mean {statistics.fmean(times):.0f}, slowest match {max(times):.0f}")


if __name__ == "__main__":
    main()
