"""What is known of a language, and how an entry of a TOML file says it."""

import os
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from callbreak_sandbox.errors import SandboxError, quoted

# A site stores the key with each upload.
MAX_KEY_CHARACTERS = 20
EXECUTABLE = "executable"

_TEXTS = ["title", "program", "package", "main_function", "out_of_memory", "how_to_flush"]
_TEXTS += ["hello", "starter"]
_LISTS = ("suffixes", "run", "build", "debug", "paths")
_MEMORY = ("heap_mib", "young_mib")
_PLACEHOLDERS = {
    "run": ("entry", "stem", "built", *_MEMORY),
    "build": ("entry", "stem", "sources", "out"),
    "debug": (),
    "environment": _MEMORY,
}
_PLACEHOLDER = re.compile(r"\{(\w+)\}")


@dataclass(frozen=True, kw_only=True)
class Language:
    key: str
    title: str
    suffixes: tuple[str, ...] = ()
    # The interpreter or compiler, and the Debian packages that have it.
    program: str = ""
    package: str = ""
    build: tuple[str, ...] = ()
    # Added to `build` for a debugger.
    debug: tuple[str, ...] = ()
    run: tuple[str, ...] = ()
    paths: tuple[str, ...] = ()
    environment: Mapping[str, str] = field(default_factory=dict, hash=False)
    main_function: re.Pattern[bytes] | None = None
    # A runtime's last words when its heap is full.
    out_of_memory: bytes | None = None
    how_to_flush: str | None = None
    # A program that prints "hello", with which the toolchain is tried.
    hello: str = ""
    starter: Path | None = None

    @property
    def variable(self) -> str:
        """The environment variable with which the operator chooses the toolchain."""
        return f"CALLBREAK_BOT_{self.key.upper()}"

    def is_chosen(self) -> bool:
        return bool(os.environ.get(self.variable))


def filled(words: Sequence[str], values: Mapping[str, object]) -> list[str]:
    return [_PLACEHOLDER.sub(lambda found: str(values[found[1]]), word) for word in words]


def memory_values(memory_mib: int) -> dict[str, int]:
    """Left to itself a collector lets garbage grow by the host's memory, not the program's."""
    heap_mib = max(min(memory_mib * 7 // 8, memory_mib - 64), 16)
    return {"heap_mib": heap_mib, "young_mib": heap_mib // 8}


def environment_of(language: Language, memory_mib: int) -> dict[str, str]:
    values = filled(list(language.environment.values()), memory_values(memory_mib))
    return dict(zip(language.environment, values, strict=True))


def read_language(key: str, entry: object, folder: Path, required: Sequence[str]) -> Language:
    """Raises SandboxError with the key that is wrong. `folder` holds the file."""
    if not re.fullmatch(rf"[a-z][a-z0-9_]{{0,{MAX_KEY_CHARACTERS - 1}}}", key):
        raise SandboxError(
            f"The key {quoted(key)} must start with a letter, and have at most "
            f"{MAX_KEY_CHARACTERS} small letters, digits and _."
        )
    if not isinstance(entry, dict):
        raise SandboxError(f"{key} must stand under a language's heading, such as [lua].")
    for name, value in entry.items():
        if problem := _problem(name, value):
            raise SandboxError(f"{key}.{name} {problem}.")
    for name in required:
        if name not in entry:
            raise SandboxError(f"{key}.{name} is missing.")
    return _language(key, entry, folder)


def _language(key: str, entry: dict[str, Any], folder: Path) -> Language:
    values: dict[str, Any] = {k: tuple(v) if k in _LISTS else v for k, v in entry.items()}
    values["suffixes"] = tuple(suffix.lower() for suffix in values.get("suffixes", ()))
    values.setdefault("program", (values.get("build") or values.get("run") or [""])[0])
    if "{" in values["program"]:
        raise SandboxError(f"{key}.{'build' if 'build' in entry else 'run'} must name a program.")
    if "main_function" in values:
        try:
            values["main_function"] = re.compile(values["main_function"].encode())
        except re.error as error:
            raise SandboxError(f"{key}.main_function is no regular expression: {error}.") from None
    if "out_of_memory" in values:
        values["out_of_memory"] = values["out_of_memory"].encode()
    if "starter" in values:
        values["starter"] = folder / values["starter"]
        if not values["starter"].is_dir():
            raise SandboxError(f"{key}.starter is {values['starter']}, which is no folder.")
    return Language(key=key, **values)


def _problem(name: str, value: object) -> str | None:
    if name in _TEXTS:
        return None if _are_texts([value]) else "must be text in quotes"
    if name == "environment":
        if not (isinstance(value, dict) and _are_texts([*value, *value.values()])):
            return 'must be a table of texts, such as { LUA_PATH = "./?.lua" }'
        return _placeholder_problem(name, list(value.values()))
    if name not in _LISTS:
        return f"is unknown. The keys are {', '.join(sorted([*_TEXTS, *_LISTS, 'environment']))}"
    if not (isinstance(value, list) and value and _are_texts(value)):
        return 'must be a list of texts, such as ["a", "b"]'
    if name == "suffixes" and not all(re.fullmatch(r"\.[\w+-]+", each) for each in value):
        return 'must each be a dot and a name, such as ".lua"'
    if name == "paths" and not all(os.path.isabs(each) or each[0] == "/" for each in value):
        return "must each be a full path"
    return _placeholder_problem(name, value) if name in _PLACEHOLDERS else None


def _placeholder_problem(name: str, words: list[str]) -> str | None:
    for word in words:
        for found in _PLACEHOLDER.findall(word):
            if found not in _PLACEHOLDERS[name]:
                known = ", ".join(f"{{{each}}}" for each in _PLACEHOLDERS[name])
                return f"cannot have {{{found}}}. Its placeholders are: {known or 'none'}"
            if found == "sources" and word != "{sources}":
                return "must have {sources} as a word by itself"
    return None


def _are_texts(values: list[object]) -> bool:
    return all(isinstance(each, str) and each.strip() and "\0" not in each for each in values)
