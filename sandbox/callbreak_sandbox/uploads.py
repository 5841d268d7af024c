"""Makes sense of an upload: where it starts, and in which language. Nothing in it is run."""

import codecs
import re
import tomllib
import unicodedata
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path, PurePosixPath

from callbreak_sandbox.archives import (
    MAX_PACKED_BYTES,
    Member,
    is_archive,
    open_members,
    quoted,
)
from callbreak_sandbox.errors import InputError
from callbreak_sandbox.languages import LANGUAGES, Language, language_named, language_of
from callbreak_sandbox.servers import plain_server, server_entry

__all__ = ["MAX_PACKED_BYTES", "Source", "inspect_upload", "unpack_upload"]

PROTOCOLS = ("stdio", "smartbots")
MAX_SETTINGS_BYTES = 16 * 1024
_SETTINGS = "bot.toml"
_SLASHES = "Write a path with /, since TOML takes \\ in double quotes for an escape."
_SUFFIXES = ", ".join(language.suffixes[0] for language in LANGUAGES.values())

Files = dict[PurePosixPath, Member]


@dataclass(frozen=True)
class Source:
    language: str
    entry: str
    protocol: str


def inspect_upload(path: Path) -> Source:
    """Checks a file, folder or archive. Raises InputError with a message for its author."""
    with open_members(path) as members:
        source, files = _understand(path, members)
        for member in files.values():
            for _ in member.chunks():
                pass  # Damage shows only once a file has been read to its end.
    return source


def unpack_upload(path: Path, into: Path) -> Source:
    """Checks the upload, and writes its files under `into`."""
    with open_members(path) as members:
        source, files = _understand(path, members)
        suffixes = LANGUAGES[source.language].suffixes
        for name, member in files.items():
            target = into / name
            target.parent.mkdir(parents=True, exist_ok=True)
            # javac stumbles over a byte-order mark, and no compiler needs one.
            is_source = name.suffix.lower() in suffixes or name.name == "go.mod"
            mark = codecs.BOM_UTF8 if is_source else b""
            with target.open("wb") as file:
                for chunk in member.chunks():
                    file.write(chunk.removeprefix(mark))
                    mark = b""
    return source


def _understand(path: Path, members: list[Member]) -> tuple[Source, Files]:
    files = {member.path: member for member in members}
    if not files:
        raise InputError(f"{quoted(path.name)} holds no files.")
    if path.is_dir() or is_archive(path):
        files = _unwrapped(files)
        settings = _read_settings(files)
    else:
        settings = {"entry": str(members[0].path)}
    chosen = language_named(settings["language"]) if "language" in settings else None
    protocol = _protocol(files, settings)
    if "entry" in settings:
        entry = _named_entry(files, settings["entry"])
    elif protocol == "smartbots" and (server := server_entry(files)):
        entry = server
    else:
        entry = _only_entry(files, chosen)
    language = chosen or language_of(entry)
    if language is None:
        raise InputError(
            f"{quoted(entry)} is in no language that bots can use. A bot is a source file "
            f"({_SUFFIXES}), a folder, or a .zip or .tar.gz of one."
        )
    return Source(language.key, str(_with_plain_suffixes(files, entry)), protocol), files


def _with_plain_suffixes(files: Files, entry: PurePosixPath) -> PurePosixPath:
    """Renames Main.GO, which Go would skip, and Bot.MJS, which Node would not take for a module."""
    for name in list(files):
        plain = name.with_suffix(name.suffix.lower())
        if plain not in files and (
            plain.suffix == ".go" or (name, plain.suffix) == (entry, ".mjs")
        ):
            files[plain] = files.pop(name)
            entry = plain if name == entry else entry
    return entry


def _protocol(files: Files, settings: dict[str, str]) -> str:
    if "protocol" not in settings and (server := plain_server(files)):
        raise InputError(
            f"{quoted(server)} is an HTTP server for the Smartbots contest. To play it, put a file "
            f'{_SETTINGS} at the top of the bot\'s folder, with the line: protocol = "smartbots"'
        )
    protocol = settings.get("protocol", PROTOCOLS[0]).lower()
    if protocol not in PROTOCOLS:
        raise InputError(
            f"{_SETTINGS} asks for the protocol {quoted(protocol)}, "
            f"but it must be {' or '.join(PROTOCOLS)}."
        )
    return protocol


def _unwrapped(files: Files) -> Files:
    """Goes down through wrapping folders, leaving behind any read-me that lies beside them."""
    while not (_settings_file(files) or _entry_points(files)):
        folders = {path.parts[0] for path in files if len(path.parts) > 1}
        loose = [path for path in files if len(path.parts) == 1 and not _is_paperwork(path)]
        if loose or len(folders) != 1:
            break
        files = {
            PurePosixPath(*path.parts[1:]): member
            for path, member in files.items()
            if len(path.parts) > 1
        }
    return files


def _is_paperwork(path: PurePosixPath) -> bool:
    return path.name.lower().startswith((".", "readme", "licen")) or path.suffix.lower() == ".md"


def _settings_file(files: Files) -> Member | None:
    return next((member for path, member in files.items() if str(path).lower() == _SETTINGS), None)


def _read_settings(files: Files) -> dict[str, str]:
    member = _settings_file(files)
    if member is None:
        return {}
    if member.size > MAX_SETTINGS_BYTES:
        raise InputError(f"{_SETTINGS} is larger than {MAX_SETTINGS_BYTES // 1024} KiB.")
    try:
        text = b"".join(member.chunks()).decode("utf-8-sig")
        typed = tomllib.loads(text)
    except UnicodeDecodeError:
        raise InputError(f"{_SETTINGS} is not UTF-8 text. Save it as UTF-8.") from None
    except (ValueError, RecursionError) as error:
        advice = f". {_SLASHES}" if "\\" in text else ""
        raise InputError(f"{_SETTINGS} is not valid TOML: {error}{advice}") from None
    settings: dict[str, str] = {}
    for key, value in typed.items():
        if key.lower() not in ("entry", "language", "protocol"):
            raise InputError(
                f"{_SETTINGS} has the unknown key {quoted(key)}. "
                "Its keys are entry, language and protocol."
            )
        if not isinstance(value, str):
            raise InputError(f"In {_SETTINGS}, {key} must be text in quotes.")
        if key.lower() in settings:
            raise InputError(f"In {_SETTINGS}, {key.lower()} is given twice.")
        settings[key.lower()] = value.strip()
    return settings


def _named_entry(files: Files, name: str) -> PurePosixPath:
    def loosely(path: PurePosixPath) -> str:
        # As the file systems of Windows and macOS match names.
        return unicodedata.normalize("NFC", str(path)).casefold()

    wanted = PurePosixPath(name.replace("\\", "/"))
    found = [wanted] if wanted in files else [p for p in files if loosely(p) == loosely(wanted)]
    if len(found) != 1:
        advice = "" if name.isprintable() else f" {_SLASHES}"
        raise InputError(
            f"{_SETTINGS} names the entry {quoted(name)}, but there is no such file.{advice}"
        )
    return found[0]


def _entry_points(
    files: Files, language: Language | None = None, folders: str = r"\.|src"
) -> list[PurePosixPath]:
    return sorted(
        path
        for path in files
        if re.fullmatch(folders, str(path.parent), re.IGNORECASE)
        and (path.stem.lower() in ("bot", "main") or path.name.lower() == "index.js")
        and (own := language_of(path))
        and language in (None, own)
    )


def _only_entry(files: Files, language: Language | None) -> PurePosixPath:
    # Maven and Gradle keep it deeper, as in src/main/java/.
    found = _entry_points(files, language) or _entry_points(files, language, "src/.+")
    if len(found) > 1:
        # Main.java beside Bot.java is no riddle when only one of them has a main function.
        found = [path for path in found if _could_start(files[path])] or found
    if len(found) == 1:
        return found[0]
    advice = f'add a {_SETTINGS} with a line such as: entry = "'
    if found:
        raise InputError(
            f"The upload has more than one possible entry point: {_listed(found)}. "
            f'Rename one, or {advice}{found[0]}"'
        )
    raise InputError(
        f"The upload has no entry point. It holds {_listed(files)}. Name the file that starts the "
        f"bot 'bot' or 'main' ({_SUFFIXES}), at the top or under src/, or {advice}player.py\""
    )


def _could_start(member: Member) -> bool:
    language = language_of(member.path)
    if language is None or language.main_function is None:
        return True
    return any(language.main_function.search(chunk) for chunk in member.chunks())


def _listed(paths: Iterable[PurePosixPath]) -> str:
    names = [quoted(path) for path in sorted(paths)]
    if len(names) > 6:
        names[5:] = [f"{len(names) - 5} more"]
    return " and ".join(filter(None, [", ".join(names[:-1]), names[-1]]))
