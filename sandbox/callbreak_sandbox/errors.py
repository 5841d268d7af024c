"""Whose failure it is: the user's or the host's."""


class InputError(Exception):
    """Something that a user supplied cannot be used. The message tells them why."""


class BuildError(InputError):
    """A program does not compile. The message holds the compiler's words."""


class SandboxError(Exception):
    """The sandbox or the host failed. No program is to blame."""
