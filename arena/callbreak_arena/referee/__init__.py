"""Plays a match or a set between programs: their processes, answers, clocks and logs."""
