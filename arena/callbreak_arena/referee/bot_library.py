"""What every Python bot can import of this package: rules, house bots and observations."""

import functools
import importlib.util
import io
import marshal
import zipfile
from pathlib import Path

_SOURCES = ("rules/**/*.py", "house/**/*.py", "observation.py")

# A module with a __path__ is a package. This way a bot that imports none of it pays nothing, where
# an archive on its search path would be opened at every start.
_PACKAGE = b'__path__ = [__file__.removesuffix(".py") + ".zip/callbreak_arena"]\n'

# Bytecode that is used without a look at its source. Another version of Python passes over it.
_BYTECODE_HEADER = importlib.util.MAGIC_NUMBER + (1).to_bytes(4, "little") + bytes(8)

# What is left of `house` when a season withholds its strategies.
_HOUSE = "callbreak_arena/house/"
_NEVER_WITHHELD = (f"{_HOUSE}strategy.py", f"{_HOUSE}imagining.py")
_REFUSAL = (
    'raise ImportError("This season withholds the house bots, so write your own strategy. '
    'You can still import the rules, speak and imagine.")\n'
)
_BARE_HOUSE = f"""\
PREFIX = "house:"


def __getattr__(name):
    if name not in ("HOUSE_BOTS", "STAND_IN"):
        raise AttributeError(name)
    {_REFUSAL}"""

# It stands where the engine would.
_NO_ENGINE = 'raise ImportError("Bots cannot use house:master or its engine.")\n'


def _without_strategy(name: str, source: bytes) -> bytes:
    """A module that says why, since a missing one would send its author to pip."""
    if not name.startswith(_HOUSE) or name in _NEVER_WITHHELD:
        return source
    return (_BARE_HOUSE if name == f"{_HOUSE}__init__.py" else _REFUSAL).encode()


@functools.cache
def python_library(house_withheld: bool = False) -> dict[str, bytes]:
    home = Path(__file__).parents[1]
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w") as archive:
        for path in sorted(p for pattern in _SOURCES for p in home.glob(pattern)):
            name, source = path.relative_to(home.parent).as_posix(), path.read_bytes()
            if house_withheld:
                source = _without_strategy(name, source)
            code = compile(source, name, "exec", dont_inherit=True)
            archive.writestr(name, source)
            archive.writestr(f"{name}c", _BYTECODE_HEADER + marshal.dumps(code))
        archive.writestr("callbreak_arena/engine.py", _NO_ENGINE)
    return {"callbreak_arena.py": _PACKAGE, "callbreak_arena.zip": packed.getvalue()}
