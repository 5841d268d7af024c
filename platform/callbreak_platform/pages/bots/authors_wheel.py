"""The wheel that the site hands to authors: its own release of the command, less the site.

It is made from the installed files, so it needs no checkout and no registry has to hold it.
"""

import functools
import zipfile
from collections.abc import Iterator
from importlib import metadata, util
from pathlib import Path

from wheel.wheelfile import WheelFile

from callbreak_sandbox.scratch import scratch_folder

_PROJECT = "callbreak-arena"
_PACKAGES = ("callbreak_arena", "callbreak_cli", "callbreak_sandbox")
# The commands that run a site.
_LEFT_OUT = "callbreak_cli/hosting"
# What those packages import, each with any condition. They are pinned as the site has them.
LIBRARIES = {
    "click": "",
    "httpx": "",
    "msgspec": "",
    "numpy": "",
    "psutil": "",
    "pyseccomp": "; sys_platform == 'linux'",
    "rich": "",
    "trueskill": "",
    "wasmtime": "",
}
# The `training` extra, with the project's own ranges, since a site need not have it installed.
TRAINING = {"gymnasium": ">=1", "pettingzoo": ">=1.25"}

_VERSION = f"{metadata.version(_PROJECT)}+authors"
WHEEL_NAME = f"{_PROJECT.replace('-', '_')}-{_VERSION}-py3-none-any.whl"


class _UndatedWheel(WheelFile):
    """Every process builds the same bytes, so an author's lock file can hold their hash."""

    def writestr(self, name: str, data: str | bytes) -> None:  # type: ignore[override]
        member = zipfile.ZipInfo(name)
        member.external_attr = 0o100644 << 16
        super().writestr(member, data, zipfile.ZIP_DEFLATED)


@functools.cache
def authors_wheel() -> bytes:
    with scratch_folder() as folder:
        with _UndatedWheel(folder / WHEEL_NAME, "w") as wheel:
            for name, content in _sources():
                wheel.writestr(name, content)
            for name, text in _description().items():
                wheel.writestr(f"{wheel.dist_info_path}/{name}", text)
        return (folder / WHEEL_NAME).read_bytes()


def _sources() -> Iterator[tuple[str, bytes]]:
    for package in _PACKAGES:
        spec = util.find_spec(package)
        assert spec is not None
        home = Path(spec.origin or "").parent
        for path in sorted(home.rglob("*")):
            name = path.relative_to(home.parent)
            is_litter = any(part.startswith((".", "__pycache__")) for part in name.parts)
            if path.is_file() and not is_litter and not name.is_relative_to(_LEFT_OUT):
                yield name.as_posix(), path.read_bytes()


def _description() -> dict[str, str]:
    own = metadata.distribution(_PROJECT)
    fields = [
        "Metadata-Version: 2.1",
        f"Name: {_PROJECT}",
        f"Version: {_VERSION}",
        "Summary: The callbreak command for authors of bots.",
        f"Requires-Python: {own.metadata['Requires-Python']}",
        *(f"Requires-Dist: {n}=={metadata.version(n)}{when}" for n, when in LIBRARIES.items()),
        "Provides-Extra: training",
        *(f"Requires-Dist: {n}{allowed}; extra == 'training'" for n, allowed in TRAINING.items()),
    ]
    return {
        "METADATA": "\n".join([*fields, ""]),
        "WHEEL": "Wheel-Version: 1.0\nRoot-Is-Purelib: true\nTag: py3-none-any\n",
        "entry_points.txt": own.read_text("entry_points.txt") or "",
        "licenses/LICENSE": own.read_text("licenses/LICENSE") or "",
    }
