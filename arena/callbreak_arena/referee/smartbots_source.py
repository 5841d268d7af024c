"""Recognises an upload that is an HTTP server for the Smartbots contest, by its source."""

import re
from pathlib import PurePosixPath

from callbreak_sandbox.errors import quoted
from callbreak_sandbox.languages import language_of
from callbreak_sandbox.languages.table import FIRST_LANGUAGES
from callbreak_sandbox.languages.text import as_text
from callbreak_sandbox.uploads import Protocol
from callbreak_sandbox.uploads.archives import Files, Member

_SERVER_SIGNS = [re.compile(rb"""["'`]/?%s["'`/]""" % route) for route in (b"hi", b"bid", b"play")]
# Any bot that speaks over standard output must say "ready", or have the house's code say it.
_STDIO_SIGN = re.compile(rb"""["']ready\\?["']|\{\s{0,9}ready\s{0,9}:|callbreak_arena\.house""")
# Where the contest's starters begin. Each has a bot.py or bot.js beside it that is no program.
_USUAL_NAMES = ("app.py", "index.js")


def _server_entry(files: Files) -> PurePosixPath | None:
    """The file that starts the server, if only one can be meant."""
    near = [path for path in files if str(path.parent).lower() in (".", "src")]
    usual = [path for path in near if path.name.lower() in _USUAL_NAMES]
    serving = [path for path in near if _is_server(files[path])]
    for found in ([path for path in usual if path in serving], usual, serving):
        if len(found) == 1:
            return found[0]
    return None


def _advice_if_unnamed(files: Files) -> str | None:
    if server := _plain_server(files):
        return (
            f"{quoted(server)} is an HTTP server for the Smartbots contest. To play it, put a file "
            'bot.toml at the top of the bot\'s folder, with the line: protocol = "smartbots"'
        )
    return None


def _plain_server(files: Files) -> PurePosixPath | None:
    """A file with the contest's routes, if nothing in the upload speaks the other protocol."""
    sources = [path for path in files if language_of(path) and "node_modules" not in path.parts]
    serving = next((path for path in sorted(sources) if _is_server(files[path])), None)
    if serving and not any(_STDIO_SIGN.search(_head(files[path])) for path in sources):
        return serving
    return None


def _is_server(member: Member) -> bool:
    language = language_of(member.path)
    if language is None or language.key not in FIRST_LANGUAGES:
        return False
    head = _head(member)
    return all(sign.search(head) for sign in _SERVER_SIGNS)


def _head(member: Member) -> bytes:
    return as_text(next(member.chunks(), b"")).encode()


SMARTBOTS = Protocol("smartbots", _server_entry, _advice_if_unnamed)
