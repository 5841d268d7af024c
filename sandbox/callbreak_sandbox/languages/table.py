"""The languages that a program can be written in: ours, and those that the operator adds."""

import functools
import os
import tomllib
from collections.abc import Iterator, Mapping
from pathlib import Path, PurePosixPath

from callbreak_sandbox.errors import SandboxError, UploadError, quoted
from callbreak_sandbox.languages.language import Language, read_language
from callbreak_sandbox.languages.recipes import RECIPES
from callbreak_sandbox.languages.text import MAX_SCANNED_BYTES, encoding_of, head

VARIABLE = "CALLBREAK_LANGUAGES"

_HOME = Path(__file__).parent
SHIPPED = {
    key: read_language(key, entry, _HOME, ["title"])
    for key, entry in tomllib.loads((_HOME / "shipped.toml").read_text("utf-8")).items()
}
# An entry point in one of these comes before one in any other language. So a helper script
# never takes a bot's place just because its language has been added.
FIRST_LANGUAGES = ("python", "javascript", "c", "cpp", "java", "rust", "go")


class _Table(Mapping[str, Language]):
    """Raises SandboxError at any use if the operator's file is wrong."""

    def __getitem__(self, key: str) -> Language:
        return _read(os.environ.get(VARIABLE))[key]

    def __iter__(self) -> Iterator[str]:
        return iter(_read(os.environ.get(VARIABLE)))

    def __len__(self) -> int:
        return len(_read(os.environ.get(VARIABLE)))


LANGUAGES: Mapping[str, Language] = _Table()


@functools.cache
def _read(name: str | None) -> dict[str, Language]:
    if not name:
        return SHIPPED
    try:
        return _with_added(Path(name).expanduser().absolute())
    except UnicodeError:
        problem = "It is not UTF-8 text. Save it as UTF-8."
    except (tomllib.TOMLDecodeError, RecursionError) as error:
        problem = f"It is not valid TOML: {error}"
    except (SandboxError, OSError) as error:
        problem = str(error)
    raise SandboxError(f"{VARIABLE} names {name}. {problem}")


def _with_added(path: Path) -> dict[str, Language]:
    if not path.is_file():
        raise SandboxError("There is no such file.")
    if path.stat().st_size > MAX_SCANNED_BYTES:
        raise SandboxError("It is larger than 1 MiB.")
    content, table = head(path), dict(SHIPPED)
    for typed, entry in tomllib.loads(content.decode(encoding_of(content))).items():
        key = typed.lower()
        if key in RECIPES:
            raise SandboxError(f"{key} is built in, and cannot be replaced. Choose another key.")
        added = read_language(key, entry, path.parent, ["title", "suffixes", "run"])
        for other in table.values():
            if other.key != key and (both := set(other.suffixes) & set(added.suffixes)):
                raise SandboxError(f"{key}.suffixes has {min(both)}, which {other.title} has.")
        table[key] = added
    return table


def language_of(path: PurePosixPath) -> Language | None:
    suffix = path.suffix.lower()
    return next((each for each in LANGUAGES.values() if suffix in each.suffixes), None)


def language_named(name: str) -> Language:
    for language in LANGUAGES.values():
        if name.lower() in (language.key, language.title.lower()):
            return language
    raise UploadError(f"There is no language {quoted(name)}. Choose from {', '.join(LANGUAGES)}.")
