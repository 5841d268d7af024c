"""Whose failure it is: the upload's or the host's."""


class UploadError(Exception):
    """An upload cannot be used. The message tells its author why."""


class BuildError(UploadError):
    """A program does not compile. The message holds the compiler's words."""


class SandboxError(Exception):
    """The sandbox or the host failed. No program is to blame."""


def quoted(name: object) -> str:
    """A name from an upload, short and plain enough for a message."""
    text = str(name)
    return repr(text if len(text) <= 120 else f"{text[:60]}...{text[-40:]}")
