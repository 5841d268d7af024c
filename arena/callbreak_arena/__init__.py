"""The game: rules, referee, replays, ratings and house bots.

This file imports nothing, because bots import `callbreak_arena.rules` in a sandbox that has only
the standard library.
"""
