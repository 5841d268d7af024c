"""Bots and their versions."""
