"""Runs the command in this process, on small bots that differ from the Python starter."""

from pathlib import Path

from click.testing import CliRunner

from callbreak_arena.authoring.starters import starter_files
from callbreak_cli.main import main

CALL = "    return min(max(tricks, legal[0]), legal[-1])\n"
CARD = '    trick = request["trick"]\n'


def callbreak(*arguments, typed=None):
    return CliRunner().invoke(main, list(map(str, arguments)), input=typed, catch_exceptions=False)


def write_bot(path, *, call="", card="", start=""):
    """`call` and `card` are lines that come before the starter's own choices."""
    source = starter_files("python")["bot.py"].decode()
    assert CALL in source
    assert CARD in source
    source = source.replace(CALL, f"    {call}\n{CALL}").replace(CARD, f"{CARD}    {card}\n")
    Path(path).parent.mkdir(parents=True, exist_ok=True)
    Path(path).write_text(f"{start}\n{source}")
    return path
