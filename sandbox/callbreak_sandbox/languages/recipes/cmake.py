"""Reads the programs that CMakeLists.txt lists. CMake is not run, and conditions are left out."""

import posixpath
import re
from collections import defaultdict
from collections.abc import Callable, Collection, Iterator
from dataclasses import dataclass, field
from pathlib import PurePosixPath

_LISTS = "CMakeLists.txt"
_MAX_COMMANDS, _MAX_WORDS, _MAX_CHARACTERS, _MAX_GLOBS = 500, 1000, 50_000, 20
_SCOPES = ("PRIVATE", "PUBLIC", "INTERFACE", "SYSTEM", "BEFORE", "AFTER")
_Read = Callable[[PurePosixPath], str]


@dataclass
class Target:
    sources: set[PurePosixPath] = field(default_factory=set)
    options: list[str] = field(default_factory=list)
    links: list[str] = field(default_factory=list)
    is_program: bool = False


def read_targets(paths: Collection[PurePosixPath], read: _Read) -> list[Target]:
    """Each program, with the sources and options of the libraries that it links."""
    targets: defaultdict[str, Target] = defaultdict(Target)
    for folder, command, words in _commands(paths, read):
        name = words.pop(0) if re.match("target_|add_(executable|library)", command) else ""
        target, words = targets[name], [word for word in words if word not in _SCOPES]
        places = [_place(folder, word) for word in words]
        if command in ("add_executable", "add_library", "target_sources"):
            target.sources.update(places)
            target.is_program |= command == "add_executable"
        elif command.endswith("include_directories"):
            target.options += [f"-I./{place}" for place in places]
        elif command.endswith("_definitions"):
            names = [word.removeprefix("-D") for word in words]
            target.options += [f"-D{each}" for each in names if re.fullmatch(r"\w+(=[^$]*)?", each)]
        elif command == "target_link_libraries":
            target.links += words
    return [_linked(name, targets) for name, each in targets.items() if each.is_program]


def _linked(name: str, targets: dict[str, Target]) -> Target:
    whole, names = Target(), [key for key in ("", name) if key in targets]
    for each in names:
        whole.sources |= targets[each].sources
        whole.options += targets[each].options
        names += sorted(set(targets[each].links).intersection(targets).difference(names))
    return whole


def _commands(
    paths: Collection[PurePosixPath], read: _Read
) -> Iterator[tuple[PurePosixPath, str, list[str]]]:
    """Those that are always run, with their variables filled in."""
    variables = {"CMAKE_SOURCE_DIR": "/", "PROJECT_SOURCE_DIR": "/"}
    folders, count, globs = [PurePosixPath()], 0, 0
    for folder in folders:
        if folder / _LISTS not in paths:
            continue
        variables["CMAKE_CURRENT_SOURCE_DIR"] = variables["CMAKE_CURRENT_LIST_DIR"] = f"/{folder}"
        text, depth = re.sub(r"#.*", "", read(folder / _LISTS)[:_MAX_CHARACTERS]), 0
        for typed, body in re.findall(r"(?m)^[ \t]{0,40}(\w{1,40}) {0,9}\(([^()]*)", text):
            if (count := count + 1) > _MAX_COMMANDS:
                return
            command, words = typed.lower(), _words(body, variables)
            depth += command in ("if", "function", "macro", "foreach")
            depth -= command in ("endif", "endfunction", "endmacro", "endforeach")
            if depth or not words:
                continue
            if command in ("project", "set", "list"):
                _assign(variables, command, words)
            elif command == "file" and words[0].startswith("GLOB") and words[1:]:
                if (globs := globs + len(words[2:])) <= _MAX_GLOBS:
                    variables[words[1]] = _glob(paths, folder, words[2:], "RECURSE" in words[0])
            elif command == "add_subdirectory":
                folders += {_place(folder, words[0])}.difference(folders)
            else:
                yield folder, command, words


def _assign(variables: dict[str, str], command: str, words: list[str]) -> None:
    if command == "project":
        variables["PROJECT_NAME"] = variables["CMAKE_PROJECT_NAME"] = words[0]
    elif command == "set":
        variables[words[0]] = " ".join(words[1:])
    elif words[0] == "APPEND" and words[1:]:
        variables[words[1]] = " ".join([variables.get(words[1], ""), *words[2:]])


def _words(body: str, variables: dict[str, str]) -> list[str]:
    text = re.sub(
        r"\$\{(\w+)\}",
        lambda found: variables.get(found[1], "")[:_MAX_CHARACTERS],
        body,
        count=20,
    )
    words = re.findall(r'(?:"[^"]*"|[^\s"])+', text[:_MAX_CHARACTERS].replace("\0", ""))
    return [word[1:-1] if word[0] == '"' else word for word in words[:_MAX_WORDS]]


def _glob(
    paths: Collection[PurePosixPath], folder: PurePosixPath, words: list[str], deep: bool
) -> str:
    return " ".join(
        f'"/{path}"'
        for pattern in (_place(folder, word) for word in words)
        for path in paths
        if pattern.name
        and path.match(pattern.name)
        and (pattern.parent in path.parents if deep else pattern.parent == path.parent)
    )


def _place(folder: PurePosixPath, word: str) -> PurePosixPath:
    """Within the upload, whose top is written as "/"."""
    return PurePosixPath(posixpath.normpath(posixpath.join(f"/{folder}", word)).lstrip("/"))
