"""What the prebuilt standard library saves a Go build: python -m benchmarks.go_builds

It needs Go 1.20 or later. Name one in CALLBREAK_BOT_GO if the system's is older.
"""

import argparse
import os
import statistics
import tempfile
import time
from pathlib import Path

from callbreak_arena.authoring.starters import starter_files
from callbreak_sandbox.languages import LANGUAGES, toolchain_of
from callbreak_sandbox.programs import build_program


def seconds_to_build(bot: Path, cache: Path) -> float:
    """Wall time, in the sandbox."""
    os.environ["XDG_CACHE_HOME"] = str(cache)
    with tempfile.TemporaryDirectory() as folder:
        start = time.monotonic()
        build_program(bot, Path(folder, "built"))
        return time.monotonic() - start


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--runs", type=int, default=3, help="builds each way, taken in turn")
    runs = parser.parse_args().runs
    print(f"Go {toolchain_of(LANGUAGES['go']).version}")
    with tempfile.TemporaryDirectory() as folder:
        os.chmod(folder, 0o755)  # A sandbox may run as another user.
        bot, cache = Path(folder, "bot"), Path(folder, "cache")
        bot.mkdir()
        for name, content in starter_files("go").items():
            (bot / name).write_bytes(content)
        first = seconds_to_build(bot, cache)
        if not cache.exists():
            raise SystemExit("This Go comes with its library built. Choose 1.20 or later.")
        # Nothing can be kept under the null device, so that build has no library.
        times = [
            (seconds_to_build(bot, Path(os.devnull)), seconds_to_build(bot, cache))
            for _ in range(runs)
        ]
    without, with_it = map(statistics.median, zip(*times, strict=True))
    print(f"The first build, which makes the library: {first:.1f} s")
    print(f"Without it: {without:.1f} s. With it: {with_it:.2f} s. Ratio: {without / with_it:.0f}")


if __name__ == "__main__":
    main()
