"""Whether a version imports or pastes a house bot."""

import ast
from collections.abc import Iterator

from callbreak_arena.house import HOUSE_BOTS, PREFIX, STAND_IN
from callbreak_platform.bots.models import Version
from callbreak_platform.likeness.binaries import MASTER, has_engine
from callbreak_platform.likeness.fingerprints import (
    MAX_TOKENS,
    Places,
    fingerprints,
    house_prints,
    stretches,
)
from callbreak_platform.likeness.sources import (
    HOUSE_SOURCES,
    SourceFile,
    own_source,
    read,
    upload_of,
)

# A paste has this share of a house bot's fingerprints in long passages, or else this many.
PASTED_SHARE, PASTED_MARKS = 0.4, 200
_HOUSE = ["callbreak_arena", "house"]
# A file that needs any other part of the package cannot run in the sandbox.
_IN_THE_SANDBOX = {"rules", "house", "observation"}


def house_bots_in(version: Version) -> list[str]:
    """Their names, the weakest first. Call it in the main thread, as `fingerprints` needs."""
    with upload_of(version) as members:
        own, libraries = own_source(members)
        # A library's metadata can be forged, so libraries are read too, within limits of their own.
        installed = {member.path for library in libraries for member in library.members}
        sources = [own.files, read([each for each in members if each.path in installed]).files]
        found = {MASTER} if has_engine(members) else set()
    for files in sources:
        found.update(PREFIX + name for file in files for name in _imported(file))
        places = fingerprints(files, version.language, MAX_TOKENS).places
        found.update(name for name in HOUSE_SOURCES if _is_pasted(name, places))
    ranks = {PREFIX + name: rank for rank, name in enumerate(HOUSE_BOTS)}
    return sorted(found, key=lambda name: ranks.get(name, len(ranks)))


def _is_pasted(name: str, places: Places) -> bool:
    house = house_prints(name).places
    pasted = len(places.keys() & stretches(house, places))
    return pasted >= min(PASTED_SHARE * len(house), PASTED_MARKS)


def _imported(file: SourceFile) -> Iterator[str]:
    if not file.name.endswith(".py") or _HOUSE[0] not in file.text:
        return
    try:
        tree = ast.parse(file.text)
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return
    if not _is_a_tool(tree):
        for path in _dotted_names(tree):
            if path[:2] == _HOUSE and path[2:]:
                yield from _bots_at(*path[2:4])


def _is_a_tool(tree: ast.Module) -> bool:
    """Such as a script that trains the bot against the house, on its author's machine."""
    paths = (path for node in tree.body for _, path in _imports(node))
    return any(
        path[0] == "pytest" or (path[0] == _HOUSE[0] and not _IN_THE_SANDBOX.issuperset(path[1:2]))
        for path in paths
    )


def _imports(node: ast.AST) -> Iterator[tuple[str, list[str]]]:
    """What each is called in the file, and its full name."""
    if isinstance(node, ast.Import | ast.ImportFrom):
        module = [node.module or "."] if isinstance(node, ast.ImportFrom) else []
        for each in node.names:
            yield each.asname or each.name, ".".join([*module, each.name]).split(".")


def _dotted_names(tree: ast.Module) -> Iterator[list[str]]:
    """The full names that it imports or uses. `table["key"]` counts as `table.key`."""
    nodes = list(ast.walk(tree))
    imports = [each for node in nodes for each in _imports(node)]
    # Which of a table's bots it takes shows only where it uses the table.
    yield from (path for _, path in imports if path[-1] != "HOUSE_BOTS")
    known = dict(imports)
    inner = {node.value for node in nodes if isinstance(node, ast.Attribute | ast.Subscript)}
    for node in nodes:
        if node not in inner and (path := _path(node)):
            yield [*known.get(path[0], path[:1]), *path[1:]]
        match node:
            case ast.Call(func, [ast.Constant(str(name)), *_]) if "import" in "".join(_path(func)):
                yield name.split(".")


def _path(node: ast.AST) -> list[str]:
    ends = []
    while isinstance(node, ast.Attribute | ast.Subscript):
        match node:
            case ast.Attribute(attr=end) | ast.Subscript(slice=ast.Constant(str(end))):
                ends.append(end)
            case _:
                ends.append("*")
        node = node.value
    return [node.id, *reversed(ends)] if isinstance(node, ast.Name) else []


def _bots_at(name: str, key: str = "") -> list[str]:
    """For `callbreak_arena.house.NAME`, or `callbreak_arena.house.NAME[KEY]`."""
    if name == "HOUSE_BOTS" and key in HOUSE_BOTS:
        return [key]
    return [
        bot
        for bot, strategy in HOUSE_BOTS.items()
        if name in ("HOUSE_BOTS", "*")
        or (name == "STAND_IN" and strategy is STAND_IN)
        or strategy.play.__module__.split(".")[:3] == [*_HOUSE, name]
    ]
