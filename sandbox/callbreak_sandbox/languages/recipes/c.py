"""C and C++: as CMakeLists.txt says, then all but the tests, then everything."""

import json
import re
from pathlib import PurePosixPath

from callbreak_sandbox.languages.recipes.cmake import Target, read_targets
from callbreak_sandbox.languages.recipes.project import (
    NATIVE_OUT,
    NATIVE_START,
    Project,
    Recipe,
    argument,
    is_test,
)

HEADERS = (".h", ".hpp", ".hh", ".hxx", ".inl", ".ipp", ".tpp")
_CPP = (".cpp", ".cc", ".cxx")
_MAX_HEADER_FOLDERS = 200
_TEST_LIBRARY = re.compile(r'#[ \t]{0,9}include[ \t]{0,9}[<"](gtest|gmock|catch2?|doctest)[/.]')


def recipes(project: Project) -> list[Recipe]:
    units = _units(project)
    lean = [u for u in units if not (is_test(u) or _TEST_LIBRARY.search(project.text(u)))]
    found = [_recipe(project, lean, []), _recipe(project, units, [])]
    if target := _cmake_target(project):
        listed = [unit for unit in project.files(*_suffixes(project)) if unit in target.sources]
        found.insert(0, _recipe(project, listed, target.options))
    return found


def _suffixes(project: Project) -> tuple[str, ...]:
    return (".c", *project.language.suffixes)


def _cmake_target(project: Project) -> Target | None:
    paths = project.files(".txt", ".c", *_CPP)
    return next((t for t in read_targets(paths, project.text) if project.entry in t.sources), None)


def _units(project: Project) -> list[PurePosixPath]:
    """The source files, less other programs and files that are #included."""
    others, included = [], set()
    for path in project.files(".c", ".h", ".hpp", *_CPP):
        if path == project.entry or not project.has_main(path):
            others.append(path)
            names = re.findall(r'#[ \t]{0,9}include[ \t]{0,9}"([^"\n]{1,200})"', project.text(path))
            included |= {PurePosixPath(name).name for name in names}
    return [p for p in others if p.suffix.lower() in _suffixes(project) and p.name not in included]


def _recipe(project: Project, units: list[PurePosixPath], extra: list[str]) -> Recipe:
    others = [unit for unit in units if unit != project.entry]
    start = [project.compiler, *_options(project), *extra]
    as_c = [*start, "-std=gnu17", "-x", "c"]
    if project.language.key == "c":
        names = map(argument, [project.entry, *others])
        return Recipe([*as_c, *names, "-lm", "-o", NATIVE_OUT], NATIVE_START)
    # clang refuses a C++ standard for a C file, so each of those has a command of its own.
    objects = {u: f"../tmp/{n}.o" for n, u in enumerate(others) if u.suffix.lower() == ".c"}
    own = [argument(unit) for unit in [project.entry, *others] if unit not in objects]
    link = [*start, "-std=gnu++20", *objects.values(), "-x", "c++", *own, "-o", NATIVE_OUT]
    if not objects:
        return Recipe(link, NATIVE_START)
    each = [["-c", argument(unit), "-o", made] for unit, made in objects.items()]
    return Recipe([json.dumps([as_c, each, link])], NATIVE_START, "mixed.py")


def _options(project: Project) -> list[str]:
    # -iquote and -idirafter, so that an author's own time.h does not hide the system's.
    headers = ["-iquote", ".", "-iquote", argument(project.entry.parent), "-I", "include"]
    folders = {folder for path in project.files(*HEADERS) for folder in path.parents}
    nearest = sorted(folders, key=lambda folder: (is_test(folder), len(folder.parts), folder))
    for folder in nearest[:_MAX_HEADER_FOLDERS]:
        headers += ["-idirafter", argument(folder)]
    return [*(["-g", "-O0"] if project.debug else ["-O2"]), "-pthread", "-fmax-errors=20", *headers]
