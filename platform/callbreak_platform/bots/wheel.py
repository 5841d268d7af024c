"""The wheel that the site hands to authors: its own release of the command, less the site.

It is made from the installed files, so it needs no checkout and no registry has to hold it.
"""

import base64
import functools
import hashlib
import io
import zipfile
from collections.abc import Iterator
from importlib import metadata, util
from pathlib import Path

_PROJECT = "callbreak-arena"
_PACKAGES = ("callbreak_arena", "callbreak_cli", "callbreak_sandbox")
# What those packages import, each with any condition. They are pinned as the site has them.
LIBRARIES = {
    "click": "",
    "httpx": "",
    "msgspec": "",
    "pyseccomp": "; sys_platform == 'linux'",
    "rich": "",
    "trueskill": "",
}

_VERSION = f"{metadata.version(_PROJECT)}+authors"
_STEM = f"{_PROJECT.replace('-', '_')}-{_VERSION}"
WHEEL_NAME = f"{_STEM}-py3-none-any.whl"


@functools.cache
def authors_wheel() -> bytes:
    files = dict(_sources())
    files |= {f"{_STEM}.dist-info/{name}": text.encode() for name, text in _description().items()}
    record = f"{_STEM}.dist-info/RECORD"
    lines = [f"{name},sha256={_digest(content)},{len(content)}" for name, content in files.items()]
    files[record] = "\n".join([*lines, f"{record},,\n"]).encode()
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w") as archive:
        for name, content in files.items():
            member = zipfile.ZipInfo(name)
            member.external_attr = 0o100644 << 16
            archive.writestr(member, content, zipfile.ZIP_DEFLATED)
    return packed.getvalue()


def _sources() -> Iterator[tuple[str, bytes]]:
    for package in _PACKAGES:
        spec = util.find_spec(package)
        assert spec is not None
        home = Path(spec.origin or "").parent
        for path in sorted(home.rglob("*")):
            name = path.relative_to(home.parent)
            if path.is_file() and not any(part.startswith((".", "__pyc")) for part in name.parts):
                content = path.read_bytes()
                # The commands that run a site could not work.
                if b"from callbreak_platform" not in content:
                    yield name.as_posix(), content


def _description() -> dict[str, str]:
    own = metadata.distribution(_PROJECT)
    fields = [
        "Metadata-Version: 2.1",
        f"Name: {_PROJECT}",
        f"Version: {_VERSION}",
        "Summary: The callbreak command for authors of bots.",
        f"Requires-Python: {own.metadata['Requires-Python']}",
        *(f"Requires-Dist: {n}=={metadata.version(n)}{when}" for n, when in LIBRARIES.items()),
    ]
    return {
        "METADATA": "\n".join([*fields, ""]),
        "WHEEL": "Wheel-Version: 1.0\nRoot-Is-Purelib: true\nTag: py3-none-any\n",
        "entry_points.txt": own.read_text("entry_points.txt") or "",
        "licenses/LICENSE": own.read_text("licenses/LICENSE") or "",
    }


def _digest(content: bytes) -> str:
    return base64.urlsafe_b64encode(hashlib.sha256(content).digest()).rstrip(b"=").decode()
