"""Reads replays from files, verifies them, and walks through their decisions."""
