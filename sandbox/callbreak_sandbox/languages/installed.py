"""Which of the languages this host has, and with which toolchain."""

import functools
import os
from typing import NamedTuple

from callbreak_sandbox.errors import SandboxError, UploadError
from callbreak_sandbox.languages import toolchains
from callbreak_sandbox.languages.table import LANGUAGES, Language, language_named
from callbreak_sandbox.languages.toolchains import Toolchain


class InstalledLanguage(NamedTuple):
    key: str
    title: str
    version: str


def toolchain_of(language: Language) -> Toolchain:
    """Raises SandboxError, with the cause, if the host has none that works."""
    found = _examine(language.key, os.environ.get(language.variable))
    if isinstance(found, str):
        raise SandboxError(found)
    return found


@functools.cache
def _examine(key: str, choice: str | None) -> Toolchain | str:
    """`choice` is only there to be part of the cache's key."""
    language = LANGUAGES[key]
    try:
        return language.examine(toolchains.find_program(language.variable, language.program))
    except SandboxError as error:
        return str(error)
    except ValueError:
        return f"{choice or language.program} does not answer as {language.program} does."


def installed_languages() -> list[InstalledLanguage]:
    found = {key: _examine(key, os.environ.get(each.variable)) for key, each in LANGUAGES.items()}
    return [
        InstalledLanguage(key, LANGUAGES[key].title, toolchain.version)
        for key, toolchain in found.items()
        if isinstance(toolchain, Toolchain)
    ]


def require_installed(key: str) -> None:
    language = language_named(key)
    try:
        toolchain_of(language)
    except SandboxError:
        others = ", ".join(f"{each.title} {each.version}" for each in installed_languages())
        raise UploadError(
            f"This bot is in {language.title}, which is not installed here. "
            f"The languages here are: {others or 'none'}."
        ) from None
