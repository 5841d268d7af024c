"""How a program in each language is recognised, built and started. Nothing here runs one."""

from callbreak_sandbox.languages.installed import (
    InstalledLanguage,
    installed_languages,
    require_installed,
    toolchain_of,
)
from callbreak_sandbox.languages.language import Language, environment_of
from callbreak_sandbox.languages.table import LANGUAGES, language_named, language_of

__all__ = [
    "LANGUAGES",
    "InstalledLanguage",
    "Language",
    "environment_of",
    "installed_languages",
    "language_named",
    "language_of",
    "require_installed",
    "toolchain_of",
]
