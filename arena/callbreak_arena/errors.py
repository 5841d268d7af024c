"""The error that every command, page and endpoint shows to its user."""

from callbreak_sandbox.errors import InputError

__all__ = ["InputError"]
