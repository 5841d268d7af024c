"""Replays and logs as responses."""

import functools
import posixpath
from collections.abc import Iterator

import msgspec
from django.core.files.storage import default_storage
from django.db.models import QuerySet
from django.http import HttpResponse, StreamingHttpResponse
from django.utils.http import content_disposition_header

from callbreak_arena.protocol.replay import encode_replay
from callbreak_platform.accounts.models import Visitor
from callbreak_platform.matches import secrecy
from callbreak_platform.matches.models import MatchSet
from callbreak_platform.matches.results import DamagedReplayError, logs_of, replay_of, replays_of


def attachment(file_name: str) -> dict[str, str]:
    return {"Content-Disposition": content_disposition_header(True, file_name) or ""}


def replay_download(visitor: Visitor, match_id: int) -> HttpResponse:
    replay = encode_replay(replay_of(secrecy.finished_match(visitor, match_id)))
    return HttpResponse(replay, "application/json", headers=attachment(f"match-{match_id}.json"))


def log_download(visitor: Visitor, match_id: int, seat: int) -> HttpResponse:
    match = secrecy.finished_match(visitor, match_id)
    secrecy.require_own_seat(visitor, match, seat)
    return HttpResponse(logs_of(match)[seat] or "", "text/plain; charset=utf-8")


def replays_download(
    sets: QuerySet[MatchSet], file_name: str, *, first_line: bytes = b"", skip_missing: bool = False
) -> StreamingHttpResponse:
    """Missing files are looked for first, while the answer can still be a refusal."""
    missing = _without_a_file(sets)
    if missing and not skip_missing:
        raise DamagedReplayError(min(missing))
    lines = _replay_lines(sets, first_line, missing)
    return StreamingHttpResponse(lines, "application/jsonl", headers=attachment(file_name))


def _without_a_file(sets: QuerySet[MatchSet]) -> set[int]:
    # One listing answers for a thousand sets, where each question to S3 is a request.
    @functools.lru_cache(maxsize=4)
    def files_in(folder: str) -> set[str]:
        try:
            return {posixpath.join(folder, name) for name in default_storage.listdir(folder)[1]}
        except FileNotFoundError:
            return set()

    stored = sets.order_by("pk").values_list("pk", "replays").iterator()
    return {pk for pk, name in stored if name not in files_in(posixpath.dirname(name))}


def _replay_lines(sets: QuerySet[MatchSet], first_line: bytes, skip: set[int]) -> Iterator[bytes]:
    yield first_line
    try:
        for match_set in sets.iterator():
            if match_set.pk not in skip:
                yield b"".join(map(encode_replay, replays_of(match_set)))
    except DamagedReplayError as error:
        # Too late for a status. The transfer breaks off, after a line that no reader accepts.
        yield msgspec.json.encode({"error": str(error)}) + b"\n"
        raise
