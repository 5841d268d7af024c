"""The viewer and one replay as a single HTML file that needs no network."""

import base64
import hashlib
import json
import re
from collections.abc import Sequence
from html import escape
from pathlib import Path
from string import Template

from callbreak_arena.protocol.replay import Replay, encode_replay
from callbreak_arena.viewer.public import Json, story

STATIC_FOLDER = Path(__file__).parent / "static"

_IMPORTS = {
    ".js": re.compile(r'^import \{[^}]*\} from "\./([\w.]+)";\n', re.MULTILINE),
    ".css": re.compile(r'^@import "([\w.]+)";\n', re.MULTILINE),
}


def standalone_page(replay: Replay, reviews: Sequence[Json] = ()) -> str:
    """`reviews` are from `review.report.plain_review`.

    Raises InputError for a replay that does not verify.
    """
    told = story(replay) | ({"review": {"seats": list(reviews)}} if reviews else {})
    # Without "<", no name can close the element that holds the story.
    data = json.dumps(told, separators=(",", ":")).replace("<", "\\u003c")
    script = re.sub(r"^export ", "", _joined("viewer.js", set()), flags=re.MULTILINE)
    style = "".join(_joined(name, set()) for name in ("theme.css", "viewer.css", "page.css"))
    template = Template(Path(__file__).with_name("page.html").read_text(encoding="utf-8"))
    return template.substitute(
        title=escape(" · ".join(seat.name for seat in replay.seats)),
        script=script,
        script_hash=_hash(script),
        style=style,
        style_hash=_hash(style),
        art=_read("cards.svg"),
        story=data,
        engine=base64.b64encode((STATIC_FOLDER / "engine.wasm").read_bytes()).decode(),
        replay=base64.b64encode(encode_replay(replay)).decode(),
    )


def _read(name: str) -> str:
    return (STATIC_FOLDER / "viewer" / name).read_text(encoding="utf-8")


def _joined(name: str, included: set[str]) -> str:
    """The file with each import replaced by its text, once. Modules then share one scope."""
    if name in included:
        return ""
    included.add(name)
    return _IMPORTS[Path(name).suffix].sub(lambda found: _joined(found[1], included), _read(name))


def _hash(text: str) -> str:
    return base64.b64encode(hashlib.sha256(text.encode()).digest()).decode()
