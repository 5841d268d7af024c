"""The error that every command, page and endpoint shows to its user."""

from collections.abc import Iterator
from contextlib import contextmanager

from callbreak_sandbox.errors import UploadError


class InputError(Exception):
    """Something that a user supplied cannot be used. The message tells them why."""


@contextmanager
def upload_errors_as_input_errors() -> Iterator[None]:
    """Goes round each call that gives the sandbox a user's files or words."""
    try:
        yield
    except UploadError as error:
        raise InputError(str(error)) from error
