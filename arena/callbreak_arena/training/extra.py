"""The message for a user who has installed the package without its `training` extra."""

from collections.abc import Iterator
from contextlib import contextmanager


@contextmanager
def naming_the_extra(subject: str, *libraries: str) -> Iterator[None]:
    try:
        yield
    except ModuleNotFoundError as error:
        if error.name not in libraries:
            raise
        # The libraries are named, and not this package, which may have come from a site's wheel.
        raise ModuleNotFoundError(
            f"{subject} needs {' and '.join(libraries)}, from the `training` extra. "
            f"Run: uv pip install {' '.join(libraries)}",
            name=error.name,
        ) from error
