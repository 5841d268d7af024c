"""The steps of docs/training.md, with a short training run."""

import json
import subprocess
import sys
from pathlib import Path

import pytest

from tests.cli.command_line import callbreak

TRAIN = Path(__file__).parents[2] / "examples" / "train_policy" / "train.py"


@pytest.mark.slow
def test_the_example_trains_a_bot_that_outscores_simple_and_passes_a_sites_trial(
    new_site, tmp_path, monkeypatch
):
    monkeypatch.setenv("OPENBLAS_NUM_THREADS", "1")
    bot = tmp_path / "learner"
    train = [sys.executable, TRAIN, bot, "--batches", "50"]
    subprocess.run(train, check=True, timeout=300)
    assert "exists already" in subprocess.run(train, capture_output=True, text=True).stderr

    options = ["--games", "16", "--seed", "1", "--jobs", "1", "--json"]
    compared = json.loads(callbreak("compare", bot, "house:simple", *options).stdout)
    assert compared["difference"] > 0

    new_site.start()
    monkeypatch.setenv("CALLBREAK_SITE", new_site.url)
    monkeypatch.setenv(
        "CALLBREAK_TOKEN", new_site.run("admin", "adduser", "asha").stdout.split()[-1]
    )
    assert "Version 1 of learner passed" in callbreak("submit", bot).stdout
