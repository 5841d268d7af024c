"""The steps of docs/python.md, with a short training run."""

import json
import re
import subprocess
import sys
from pathlib import Path

import pytest

from tests.cli.command_line import callbreak

TRAIN = Path(__file__).parents[2] / "examples" / "train_policy" / "train.py"


@pytest.mark.slow
def test_the_example_trains_a_bot_that_learns_and_passes_a_sites_trial(
    quiet_site, tmp_path, monkeypatch
):
    monkeypatch.setenv("OPENBLAS_NUM_THREADS", "1")
    bot = tmp_path / "learner"
    train = [sys.executable, TRAIN, bot, "--batches", "51"]
    progress = subprocess.check_output(train, text=True, timeout=300)
    first, last = map(float, re.findall(r"(\S+) points a round", progress))
    assert last > max(first + 0.5, 1.6)
    assert "exists already" in subprocess.run(train, capture_output=True, text=True).stderr

    # Telling it from house:simple takes about 100 games, which is too long for a test.
    options = ["--games", "4", "--seed", "1", "--jobs", "1", "--json"]
    compared = json.loads(callbreak("compare", bot, "house:random", *options).stdout)
    assert compared["difference"] > 0

    quiet_site.start()
    monkeypatch.setenv("CALLBREAK_SITE", quiet_site.url)
    monkeypatch.setenv(
        "CALLBREAK_TOKEN", quiet_site.run("admin", "adduser", "asha").stdout.split()[-1]
    )
    assert "Version 1 of learner passed" in callbreak("submit", bot).stdout
