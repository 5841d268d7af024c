"""What the match benchmarks share: trivial bots, and the command under a stopwatch."""

import os
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

PYTHON_BOT = """\
import json, sys

for line in sys.stdin:
    request = json.loads(line)
    if request["type"] == "start":
        print(json.dumps({"ready": True}), flush=True)
    elif request["type"] == "call":
        print(json.dumps({"call": 2}), flush=True)
    elif request["type"] == "play":
        print(json.dumps({"card": request["legal"][0]}), flush=True)
"""

C_BOT = r"""
#include <stdio.h>
#include <string.h>

int main(void) {
    static char line[65536];
    while (fgets(line, sizeof line, stdin)) {
        if (strstr(line, "\"start\"")) puts("{\"ready\": true}");
        else if (strstr(line, "\"call\"")) puts("{\"call\": 2}");
        else if (strstr(line, "\"play\""))
            printf("{\"card\": \"%.2s\"}\n", strchr(strstr(line, "\"legal\"") + 7, '"') + 1);
        fflush(stdout);
    }
}
"""


def write_bot(folder: Path, name: str) -> Path:
    path = folder / name
    path.write_text(C_BOT if name.endswith(".c") else PYTHON_BOT)
    return path


def match_command(bot: Path, games: int, jobs: int) -> list[str]:
    options = ["--seed", "benchmark", "--games", str(games), "--jobs", str(jobs)]
    return [sys.executable, "-m", "callbreak_cli", "match", *[str(bot)] * 4, *options]


def seconds_to_run(command: list[str]) -> float:
    began = time.perf_counter()
    sheet = subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True).stdout
    if "Fault:" in sheet:
        raise SystemExit(f"A bot faulted, so this is no measure of a match:\n{sheet}")
    return time.perf_counter() - began


@contextmanager
def confined_to(count: int) -> Iterator[None]:
    """This process, and those that it starts, on so many cores."""
    allowed = os.sched_getaffinity(0)
    os.sched_setaffinity(0, sorted(allowed)[-count:])
    try:
        yield
    finally:
        os.sched_setaffinity(0, allowed)
