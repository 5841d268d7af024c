"""Reads bot.toml, in which an author settles what cannot be guessed."""

import tomllib

from callbreak_sandbox.errors import UploadError, quoted
from callbreak_sandbox.languages.text import encoding_of
from callbreak_sandbox.uploads.archives import Files, Member

SETTINGS = "bot.toml"
MAX_SETTINGS_BYTES = 16 * 1024
SLASHES = "Write a path with /, since TOML takes \\ in double quotes for an escape."


def settings_file(files: Files) -> Member | None:
    return next((member for path, member in files.items() if str(path).lower() == SETTINGS), None)


def read_settings(files: Files) -> dict[str, str]:
    member = settings_file(files)
    if member is None:
        return {}
    if member.size > MAX_SETTINGS_BYTES:
        raise UploadError(f"{SETTINGS} is larger than {MAX_SETTINGS_BYTES // 1024} KiB.")
    try:
        content = b"".join(member.chunks())
        text = content.decode(encoding_of(content))
        typed = tomllib.loads(text)
    except UnicodeDecodeError:
        raise UploadError(f"{SETTINGS} is not UTF-8 text. Save it as UTF-8.") from None
    except (ValueError, RecursionError) as error:
        advice = f". {SLASHES}" if "\\" in text else ""
        raise UploadError(f"{SETTINGS} is not valid TOML: {error}{advice}") from None
    settings: dict[str, str] = {}
    for key, value in typed.items():
        if key.lower() not in ("entry", "language", "protocol"):
            raise UploadError(
                f"{SETTINGS} has the unknown key {quoted(key)}. "
                "Its keys are entry, language and protocol."
            )
        if not isinstance(value, str):
            raise UploadError(f"In {SETTINGS}, {key} must be text in quotes.")
        if key.lower() in settings:
            raise UploadError(f"In {SETTINGS}, {key.lower()} is given twice.")
        settings[key.lower()] = value.strip()
    return settings
