"""The entry point that a project's own manifest names. One that is broken names none."""

import json
import posixpath
import re
from collections.abc import Iterator
from pathlib import PurePosixPath

from callbreak_sandbox.languages import language_of
from callbreak_sandbox.languages.recipes.cmake import read_targets
from callbreak_sandbox.languages.recipes.project import is_test, toml_table
from callbreak_sandbox.languages.recipes.python import declared_scripts
from callbreak_sandbox.languages.text import as_text
from callbreak_sandbox.uploads.archives import Files

_LIBRARIES = {"node_modules", "vendor", "third_party", "site-packages"}


def text_of(files: Files, path: PurePosixPath | str) -> str:
    member = files.get(PurePosixPath(path))
    return as_text(next(member.chunks(), b"")) if member else ""


def own_files(files: Files) -> list[PurePosixPath]:
    """Less tests, and libraries that were put in the upload."""
    installed = {
        path.parent.parent / line.partition("/")[0]
        for path in files
        if path.name == "RECORD" and path.parent.suffix == ".dist-info"
        for line in text_of(files, path).splitlines()
    }
    return sorted(
        path
        for path in files
        if _LIBRARIES.isdisjoint(path.parts)
        and installed.isdisjoint(path.parents)
        and not is_test(path)
    )


def could_start(files: Files, path: PurePosixPath) -> bool:
    language = language_of(path)
    if language is None or language.main_function is None:
        return True
    sign = language.main_function
    return any(sign.search(as_text(chunk).encode()) for chunk in files[path].chunks())


def declared_entries(files: Files) -> list[PurePosixPath]:
    for reader in (_node, _python, _python_main, _cargo, _cmake, _java):
        named = dict.fromkeys(PurePosixPath(posixpath.normpath(name)) for name in reader(files))
        found = [p for p in named if p in files and language_of(p) and could_start(files, p)]
        if found:
            return found[:1] if reader is _node else found
    return []


def _node(files: Files) -> Iterator[str]:
    try:
        package = json.loads(text_of(files, "package.json"))
    except (ValueError, RecursionError):
        return
    if not isinstance(package, dict):
        return
    scripts, commands = package.get("scripts"), package.get("bin")
    start = scripts.get("start") if isinstance(scripts, dict) else ""
    names = [word for word in str(start).split() if word.endswith(("js", ".ts"))][-1:]
    names += [package.get("main", "")]
    names += commands.values() if isinstance(commands, dict) else [str(commands or "")]
    for name in filter(None, names):
        yield from (f"{name}{end}".replace("\\", "/") for end in ("", ".js", "/index.js"))
    for name in names:  # TypeScript that was not compiled.
        yield re.sub(r"^(?:\./)?(?:dist|build|out|lib)/(.*)\.js$", r"src/\1.ts", str(name))


def _python(files: Files) -> Iterator[str]:
    for module in declared_scripts(text_of(files, "pyproject.toml")):
        yield from (f"{root}/{module.replace('.', '/')}.py" for root in (".", "src"))


def _python_main(files: Files) -> Iterator[str]:
    found = [path for path in own_files(files) if path.name == "__main__.py"]
    nearest = min((len(path.parts) for path in found), default=0)
    return (str(path) for path in found if len(path.parts) == nearest)


def _cargo(files: Files) -> Iterator[str]:
    programs = toml_table(text_of(files, "Cargo.toml")).get("bin")
    for each in programs if isinstance(programs, list) else []:
        if isinstance(each, dict):
            yield str(each.get("path", f"src/bin/{each.get('name')}.rs"))


def _cmake(files: Files) -> Iterator[str]:
    for target in read_targets(files, lambda path: text_of(files, path)):
        for path in sorted(target.sources):
            if (language := language_of(path)) and language.main_function and not is_test(path):
                yield str(path)


def _java(files: Files) -> Iterator[str]:
    text = "".join(text_of(files, name) for name in ("pom.xml", "build.gradle", "build.gradle.kts"))
    sign = r"(?:mainClass(?:Name|\.set)?|Main-Class)\W{1,20}([\w.]{1,200})"
    return (f"src/main/java/{name.replace('.', '/')}.java" for name in re.findall(sign, text))
