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


@functools.cache
def python_library() -> dict[str, bytes]:
    home = Path(__file__).parents[1]
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w") as archive:
        for path in sorted(p for pattern in _SOURCES for p in home.glob(pattern)):
            name, source = path.relative_to(home.parent).as_posix(), path.read_bytes()
            code = compile(source, name, "exec", dont_inherit=True)
            archive.writestr(name, source)
            archive.writestr(f"{name}c", _BYTECODE_HEADER + marshal.dumps(code))
    return {"callbreak_arena.py": _PACKAGE, "callbreak_arena.zip": packed.getvalue()}
