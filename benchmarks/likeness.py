"""How long the comparison of a season takes: python -m benchmarks.likeness [ENTRIES]

Each entry is the Python starter and about 500 lines of the standard library. The whole job is
timed, from the stored uploads to the stored pairs, beside the time that Pygments alone needs.
A second season is then compared with the first too. All its entries share a skeleton, as a group.
"""

import os
import sys
import sysconfig
import tempfile
import time
from pathlib import Path

from pygments.lexers import PythonLexer

from callbreak_platform.startup import start_django
from tests.platform.classroom import STARTER, disguised, enter, functions


def sources(count: int) -> list[str]:
    paths = sorted(Path(sysconfig.get_path("stdlib")).rglob("*.py"))
    own = [path for path in paths if not {"site-packages", "test", "encodings"} & set(path.parts)]
    own.sort(key=lambda path: abs(path.stat().st_size - 25_000))
    return [STARTER + path.read_text("utf-8") for path in own[:count]]


def measure(texts: list[str], earlier: list[str]) -> None:
    from callbreak_platform.jobs.queue import claim_next
    from callbreak_platform.likeness.actions import ask_for_comparison
    from callbreak_platform.likeness.queries import pairs_of
    from callbreak_platform.seasons.models import Season
    from callbreak_platform.work.running import work_on

    season = Season.objects.create(name="Course", planned_rounds=1)
    for number, text in enumerate([*texts, disguised((earlier or texts)[0])]):
        enter(season, f"bot {season.pk}.{number}", text)
    ask_for_comparison(season)
    began, processor = time.monotonic(), time.process_time()
    work_on(claim_next("benchmark", []))
    took, used = time.monotonic() - began, time.process_time() - processor
    processor = time.process_time()
    for text in [*texts, *earlier][::10]:
        list(PythonLexer().get_tokens(text))
    lexing = (time.process_time() - processor) * 10
    lines = sum(text.count("\n") for text in texts) // len(texts)
    print(f"{len(texts) + 1} entries of {lines} lines: {took:.1f} s, {used:.1f} s of processor")
    print(f"That is {used / lexing:.1f} times what Pygments alone takes")
    for pair in pairs_of(season).filter(group=None)[:3]:
        print(f"{pair.similarity:.2f} {pair}")


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        os.environ["CALLBREAK_DATA"] = folder
        start_django()
        from django.core.management import call_command

        from callbreak_platform.hosting.first_start import prepare_site

        call_command("migrate", verbosity=0)
        prepare_site()
        count = (int(sys.argv[1]) if sys.argv[1:] else 200) - 1
        texts, skeleton = sources(2 * count), "\n\n".join(["", *functions(6)])
        measure(texts[:count], [])
        measure([text + skeleton for text in texts[count:]], texts[:count])


if __name__ == "__main__":
    main()
