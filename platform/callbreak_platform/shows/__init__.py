"""Plays a private round to an audience, one trick at a time, and then reveals it."""
