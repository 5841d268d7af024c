"""The benchmark's tables, in Markdown, and its plot."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from statistics import fmean, stdev

import matplotlib
from matplotlib.figure import Figure

from benchmarks.ladder.fields import BOTS, Field
from benchmarks.ladder.judging import wrong_pairs
from benchmarks.ladder.trials import CHOSEN, MARGINS, MATCHES_PER_BOT, RANDOM, STOCK, Trial

LINES = {
    STOCK: ("#d55e00", "s-"),
    RANDOM: ("#0072b2", "o-"),
    CHOSEN: ("#009e73", "D-"),
    MARGINS: ("#777777", ":"),
}
REPORTED = [MATCHES_PER_BOT.index(matches) for matches in (40, 160, 640)]

Results = Mapping[str, Sequence[Trial]]  # by the field's name


def print_report(fields: Sequence[Field], results: Results) -> None:
    trials = [trial for each in results.values() for trial in each]
    print_table(
        ["% of pairs wrong, by matches per bot", "40", "160", "640", "Share of stock at 640"],
        (
            [
                method,
                *(estimate([100 * t.wrong[method][at] for t in trials]) for at in REPORTED),
                f"{_wrong(trials, method) / _wrong(trials, STOCK):.2f}",
            ]
            for method in LINES
        ),
    )
    print_table(
        ["Field", "Best to worst", "Halves differ", "Stock", "Random tables", "Matchmaking"],
        (_field_row(field, results[field.name]) for field in fields),
    )
    print_table(
        ["Claims", "Pairs told apart", "Right", "Boldest right", "Boldest right, worst field"],
        (_claims_row(name, results) for name in trials[0].claims),
    )
    print_table(
        ["Figure", "Mean"],
        ([name, estimate([t.figures[name] for t in trials])] for name in trials[0].figures),
    )


def _field_row(field: Field, trials: Sequence[Trial]) -> list[str]:
    first, second = field.half_runs
    differ = wrong_pairs(sorted(range(BOTS), key=lambda bot: -first[bot]), second)
    stock, *ours = (_wrong(trials, method) for method in (STOCK, RANDOM, CHOSEN))
    return [
        field.name,
        f"{max(field.strengths) - min(field.strengths):.1f}",
        f"{differ:.1%}",
        f"{stock:.1%}",
        *(f"{wrong:.1%} ({wrong / stock:.2f})" for wrong in ours),
    ]


def _claims_row(name: str, results: Results) -> list[str]:
    by_field = [sum((t.claims[name] for t in trials), Counter()) for trials in results.values()]
    count = sum(by_field, Counter())
    return [
        name,
        f"{count['claims'] / count['pairs']:.0%}",
        f"{1 - count['wrong'] / count['claims']:.2%}",
        f"{1 - count['boldest_wrong'] / count['boldest']:.1%}",
        f"{min(1 - each['boldest_wrong'] / each['boldest'] for each in by_field):.1%}",
    ]


def _wrong(trials: Sequence[Trial], method: str, at: int = -1) -> float:
    return fmean(trial.wrong[method][at] for trial in trials)


def estimate(values: Sequence[float], digits: int = 1) -> str:
    """The mean and its standard error."""
    return f"{fmean(values):.{digits}f} ± {stdev(values) / len(values) ** 0.5:.{digits}f}"


def print_table(heading: Sequence[str], rows: Iterable[Sequence[str]]) -> None:
    for row in (heading, ["---"] * len(heading), *rows):
        print(f"| {' | '.join(row)} |")
    print()


def draw_plot(results: Results, path: Path) -> None:
    trials = [trial for each in results.values() for trial in each]
    figure = Figure(figsize=(7, 4.2), layout="constrained")
    axes = figure.subplots()
    for method, (colour, style) in LINES.items():
        wrong = [100 * _wrong(trials, method, at) for at in range(len(MATCHES_PER_BOT))]
        axes.plot(MATCHES_PER_BOT, wrong, style, color=colour, label=method)
    axes.set_xscale("log", base=2)
    axes.set_xticks(MATCHES_PER_BOT, [str(matches) for matches in MATCHES_PER_BOT])
    axes.set(xlabel="Matches per bot", ylabel="Pairs in the wrong order (%)", ylim=(0, None))
    axes.set_title(f"{len(results)} fields of {BOTS} bots, {len(trials)} trials", loc="left")
    axes.spines[["top", "right"]].set_visible(False)
    axes.grid(axis="y", alpha=0.3)
    axes.legend(frameon=False, loc="lower left")
    # Without the salt and the date, one seed gives one file.
    with matplotlib.rc_context({"svg.hashsalt": "ladder"}):
        figure.savefig(path, metadata={"Date": None})
