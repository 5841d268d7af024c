"""How often the leaderboard is wrong. Run it with `python -m benchmarks.ladder`."""
