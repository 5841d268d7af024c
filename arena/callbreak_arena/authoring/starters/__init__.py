"""A working bot in each language, to start from. All seven make the same calls and plays."""

import io
import zipfile
from pathlib import Path

from callbreak_arena.errors import upload_errors_as_input_errors
from callbreak_sandbox.languages import language_named

_HOME = Path(__file__).parent


def starter_files(language: str) -> dict[str, bytes]:
    """By name. Raises InputError for a language that bots cannot use."""
    paths = [*(_HOME / _key_of(language)).iterdir(), _HOME / "README.md"]
    return {path.name: path.read_bytes() for path in sorted(paths) if path.is_file()}


def starter_zip(language: str) -> bytes:
    """The same files in one folder, ready to be unpacked or uploaded as they are."""
    folder = f"{_key_of(language)}-starter"
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w") as archive:
        for name, content in starter_files(language).items():
            member = zipfile.ZipInfo(f"{folder}/{name}")
            member.external_attr = 0o100644 << 16
            archive.writestr(member, content, zipfile.ZIP_DEFLATED)
    return packed.getvalue()


def _key_of(language: str) -> str:
    with upload_errors_as_input_errors():
        return language_named(language).key
