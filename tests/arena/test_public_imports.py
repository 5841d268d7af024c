"""What users' programs import, and what a bot can import in its sandbox."""

import ast
import importlib
import subprocess
import sys
from pathlib import Path

import pytest

import callbreak_arena
from callbreak_arena.referee.bot_library import python_library

HOME = Path(callbreak_arena.__file__).parent
# Release 0.1.0's docs show these.
DOCUMENTED = {
    "game": "Game",
    "house": "HOUSE_BOTS search",
    "house.imagining": "imagine",
    "house.strategy": "Strategy speak",
    "rules": "DECK Deal IllegalMoveError Rules beats best_card legal_cards score",
    "rules.deal": "IllegalMoveError",
    "viewer": "STATIC_FOLDER cards_html private_story standalone_page story",
}
# All that a bot copied from that release's `house.search` imports from the package.
COPY_OF_SEARCH = """
from callbreak_arena.house import steady
from callbreak_arena.house.steady import call, play
from callbreak_arena.house.strategy import Message, Strategy, nearest_call, speak
from callbreak_arena.rules import DECK, SEATS, TRICKS, Card, Rules
from callbreak_arena.rules import beats, legal_cards, points, score
"""


@pytest.mark.parametrize(("module", "names"), DOCUMENTED.items())
def test_a_documented_import_works_from_its_real_home(module, names):
    home = importlib.import_module(f"callbreak_arena.{module}")
    for name in names.split():
        defined_in = getattr(getattr(home, name), "__module__", "")
        if defined_in.startswith("callbreak_arena"):
            assert defined_in.startswith(home.__name__)


def test_a_copy_of_the_released_champion_finds_its_imports_in_a_bots_library(tmp_path):
    for name, content in python_library().items():
        (tmp_path / name).write_bytes(content)
    command = [sys.executable, "-S", "-E", "-c", COPY_OF_SEARCH]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, check=False)
    assert (done.returncode, done.stderr) == (0, "")


def imports_of(path):
    for node in ast.walk(ast.parse(path.read_bytes())):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom) and not node.level:
            yield node.module


def test_the_rules_and_the_house_import_only_the_standard_library_and_each_other():
    paths = [*HOME.glob("rules/**/*.py"), *HOME.glob("house/**/*.py")]
    # It alone needs the engine, which bots do not get.
    paths.remove(HOME / "house/master.py")
    imported = {name for path in paths for name in imports_of(path)}
    others = {name for name in imported if name.split(".")[0] not in sys.stdlib_module_names}
    assert {".".join(name.split(".")[:2]) for name in others} == {
        "callbreak_arena.house",
        "callbreak_arena.rules",
    }
