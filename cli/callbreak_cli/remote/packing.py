"""Packs a bot for upload, without its author's secrets and litter."""

import re
import zipfile
from pathlib import Path, PurePosixPath
from typing import NamedTuple

from callbreak_arena.errors import InputError, upload_errors_as_input_errors
from callbreak_arena.referee.bots import inspect_bot, unpack_bot
from callbreak_sandbox.languages.text import as_text, head
from callbreak_sandbox.uploads import MAX_SETTINGS_BYTES
from callbreak_sandbox.uploads.archives import is_archive, is_made_by_a_tool, open_members

_SECRETS = re.compile(
    r".*\.(env|pem|key|p12|pfx|jks|keystore|ppk)|id_(rsa|dsa|ecdsa|ed25519).*"
    r"|(secrets?|credentials?|tokens?)(\.(json|toml|ya?ml|txt|ini|cfg))?",
    re.IGNORECASE,
)
_LITTER = re.compile(r".*(\.(o|obj|class|pyc|exe|pdb|log|swp|bak)|~)|a\.out", re.IGNORECASE)
# Only at the top, since a library under node_modules keeps its code in such folders.
_BUILD_FOLDERS = re.compile(r"build|dist|target|cmake-build-.*", re.IGNORECASE)
_NODE_ENTRY = re.compile(r'"(?:main|start|bin)"\s*:\s*("[^"]*")')
_RUNNABLE = (".jar", ".js", ".mjs", ".cjs", ".json")
# How a program begins on Linux and on macOS. A site builds its own.
_PROGRAMS = (b"\x7fELF", b"\xcf\xfa\xed\xfe")


class Packed(NamedTuple):
    path: Path
    files: int
    left_out: list[str]


def pack(path: Path, folder: Path) -> Packed:
    """Raises InputError for what a site would refuse. An archive is packed anew."""
    if path.is_file() and is_archive(path):
        unpack_bot(path, folder / "unpacked")
        path = folder / "unpacked"
    elif not path.is_dir():
        inspect_bot(path)
        return Packed(path, 1, [])
    try:
        return _pack_folder(path, folder, with_builds=False)
    except InputError as error:
        try:  # With no source that a site can build, the bot may be what its author built.
            return _pack_folder(path, folder, with_builds=True)
        except InputError:
            raise error from None


def _pack_folder(path: Path, folder: Path, with_builds: bool) -> Packed:
    left_out: list[str] = []
    settings = _read(path, "bot.toml")
    is_executable = re.search(r"""(?im)^\W*language\W+(linux )?executable""", settings)
    manifests = settings + " ".join(_NODE_ENTRY.findall(_read(path, "package.json")))

    def leave_out(name: PurePosixPath) -> bool:
        is_wanted_build = with_builds and ((path / name).is_dir() or name.suffix in _RUNNABLE)
        unwanted = (
            _is_unwanted(name)
            or (_is_in_build_folder(name, manifests) and not is_wanted_build)
            or (not is_executable and _is_built(path / name))
        )
        if unwanted:
            left_out.append(str(name))
        return unwanted

    packed = folder / "bot.zip"
    with (
        upload_errors_as_input_errors(),
        open_members(path, leave_out) as members,
        zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED) as archive,
    ):
        for member in members:
            with archive.open(str(member.path), "w") as file:
                file.writelines(member.chunks())
    inspect_bot(packed)
    return Packed(packed, len(members), left_out)


def _read(path: Path, name: str) -> str:
    found = next((each for each in path.glob("*") if each.name.lower() == name), None)
    return as_text(head(found)[:MAX_SETTINGS_BYTES]) if found else ""


def _is_unwanted(name: PurePosixPath) -> bool:
    if name.parts[0] not in ("node_modules", "vendor") and _SECRETS.fullmatch(name.name):
        return True
    return name.name.startswith(".") or bool(_LITTER.fullmatch(name.name))


def _is_in_build_folder(name: PurePosixPath, manifests: str) -> bool:
    top = name.parts[0]
    holds_entry = re.search(rf"""["' ](\.[/\\]+)?{re.escape(top)}[/\\]""", manifests, re.IGNORECASE)
    return bool(_BUILD_FOLDERS.fullmatch(top)) and not holds_entry


def _is_built(path: Path) -> bool:
    if path.is_dir():
        return is_made_by_a_tool(path)
    if path.suffix or not path.is_file():
        return False
    with path.open("rb") as file:
        return file.read(4) in _PROGRAMS
