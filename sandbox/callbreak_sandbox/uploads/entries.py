"""Finds the file at which an upload starts."""

import re
import unicodedata
from collections.abc import Iterable
from pathlib import PurePosixPath

from callbreak_sandbox.errors import UploadError, quoted
from callbreak_sandbox.languages import LANGUAGES, Language, language_of
from callbreak_sandbox.uploads.archives import Files, Member
from callbreak_sandbox.uploads.settings import SETTINGS, SLASHES

SUFFIXES = ", ".join(language.suffixes[0] for language in LANGUAGES.values())


def named_entry(files: Files, name: str) -> PurePosixPath:
    def loosely(path: PurePosixPath) -> str:
        # As the file systems of Windows and macOS match names.
        return unicodedata.normalize("NFC", str(path)).casefold()

    wanted = PurePosixPath(name.replace("\\", "/"))
    found = [wanted] if wanted in files else [p for p in files if loosely(p) == loosely(wanted)]
    if len(found) != 1:
        advice = "" if name.isprintable() else f" {SLASHES}"
        raise UploadError(
            f"{SETTINGS} names the entry {quoted(name)}, but there is no such file.{advice}"
        )
    return found[0]


def entry_points(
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


def only_entry(files: Files, language: Language | None) -> PurePosixPath:
    # Maven and Gradle keep it deeper, as in src/main/java/.
    found = entry_points(files, language) or entry_points(files, language, "src/.+")
    if len(found) > 1:
        # Main.java beside Bot.java is no riddle when only one of them has a main function.
        found = [path for path in found if _could_start(files[path])] or found
    if len(found) == 1:
        return found[0]
    advice = f'add a {SETTINGS} with a line such as: entry = "'
    if found:
        raise UploadError(
            f"The upload has more than one possible entry point: {_listed(found)}. "
            f'Rename one, or {advice}{found[0]}"'
        )
    raise UploadError(
        f"The upload has no entry point. It holds {_listed(files)}. Name the file that starts the "
        f"bot 'bot' or 'main' ({SUFFIXES}), at the top or under src/, or {advice}player.py\""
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
