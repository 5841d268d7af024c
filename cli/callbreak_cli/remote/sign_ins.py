"""The sites that this user has signed in to, each with its own token."""

import os
import re
import tempfile
from pathlib import Path
from urllib.parse import urlsplit

import click
import msgspec

from callbreak_arena.errors import InputError

SITE_VARIABLE, TOKEN_VARIABLE = "CALLBREAK_SITE", "CALLBREAK_TOKEN"
_DEFAULT_PORTS = {"http": 80, "https": 443}

# By the site's address. The last is the one that commands use.
Tokens = dict[str, str]


def site_address(typed: str) -> str:
    """The scheme, host and port of any link to a site, spelt in one way."""
    try:
        parts = urlsplit(typed.strip())
        host, port = parts.hostname or "", parts.port
        usable = parts.scheme in _DEFAULT_PORTS and re.fullmatch(r"[\w.:-]+", host)
    except ValueError:
        usable = False
    if not usable or "@" in parts.netloc:
        raise InputError(
            f"{typed[:200]!r} is not a site's address. Give it whole, as in "
            "https://arena.example.org or http://127.0.0.1:8000."
        )
    host = f"[{host}]" if ":" in host else host
    usual_port = port in (None, _DEFAULT_PORTS[parts.scheme])
    return f"{parts.scheme}://{host}" + ("" if usual_port else f":{port}")


def chosen_site(typed: str | None) -> str:
    """The one that was asked for, or else the last that was signed in to."""
    address = typed or os.environ.get(SITE_VARIABLE) or next(reversed(_read()), None)
    if address is None:
        raise InputError("No site is known yet. Sign in to one with: callbreak login ADDRESS")
    return site_address(address)


def token_for(address: str) -> str | None:
    """A token is never given out for any site but its own."""
    site, token = os.environ.get(SITE_VARIABLE), os.environ.get(TOKEN_VARIABLE)
    if token and not site:
        raise InputError(f"{TOKEN_VARIABLE} is set, so set {SITE_VARIABLE} to the site it is for.")
    if token and site and site_address(site) == address:
        return clean_token(token)
    return _read().get(address)


def clean_token(typed: str) -> str:
    token = typed.removeprefix("\ufeff").strip()
    if not re.fullmatch(r"[A-Za-z0-9_-]{1,200}", token):
        raise InputError("That is no token. A token is one word of letters and digits.")
    return token


def remember(address: str, token: str) -> None:
    _write({**_without(address), address: token})


def forget(address: str) -> None:
    if address not in _read():
        raise InputError(f"You are not signed in to {address}.")
    _write(_without(address))


def tokens_file() -> Path:
    return Path(click.get_app_dir("callbreak"), "tokens.json")


def _without(address: str) -> Tokens:
    return {site: token for site, token in _read().items() if site != address}


def _read() -> Tokens:
    try:
        return msgspec.json.decode(tokens_file().read_text(encoding="utf-8-sig"), type=Tokens)
    except FileNotFoundError:
        return {}
    except (ValueError, msgspec.DecodeError):
        raise InputError(f"{tokens_file()} is damaged. Delete it, and sign in again.") from None


def _write(tokens: Tokens) -> None:
    path = tokens_file()
    path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    # Such a file is its owner's alone from the moment that it exists.
    with tempfile.NamedTemporaryFile(dir=path.parent, delete=False) as file:
        file.write(msgspec.json.format(msgspec.json.encode(tokens)))
    os.replace(file.name, path)
