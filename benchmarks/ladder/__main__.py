from concurrent.futures import ProcessPoolExecutor
from itertools import repeat
from pathlib import Path

import click

from benchmarks.ladder.fields import make_field
from benchmarks.ladder.report import draw_plot, print_report
from benchmarks.ladder.trials import run_trial


@click.command()
@click.option("--seed", default="report", help="Tune with another, such as 'tuning'.")
@click.option("--fields", "field_count", type=click.IntRange(1), default=8)
@click.option("--trials", type=click.IntRange(2), default=8, help="On each field.")
@click.option("--jobs", type=click.IntRange(1), default=2)
@click.option("--plot", type=click.Path(dir_okay=False, path_type=Path), help="An SVG to write.")
def main(seed: str, field_count: int, trials: int, jobs: int, plot: Path | None) -> None:
    """Measure how often the leaderboard is wrong. Needs a C compiler, as `cc`."""
    results = {}
    with ProcessPoolExecutor(jobs) as pool:
        fields = list(pool.map(make_field, repeat(seed), range(field_count)))
        for field in fields:
            click.echo(f"Field {field.name}", err=True)
            seeds = [f"{seed} field {field.name} trial {trial}" for trial in range(trials)]
            results[field.name] = list(pool.map(run_trial, repeat(field), seeds))
    print_report(fields, results)
    if plot:
        draw_plot(results, plot)


if __name__ == "__main__":
    main()
