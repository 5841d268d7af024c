"""Replays and logs as responses."""

from collections.abc import Iterator

from django.db.models import QuerySet
from django.http import HttpResponse, StreamingHttpResponse
from django.utils.http import content_disposition_header

from callbreak_arena.replay import encode_replay
from callbreak_platform.accounts.models import Visitor
from callbreak_platform.matches import secrecy
from callbreak_platform.matches.models import MatchSet
from callbreak_platform.matches.results import logs_of, replay_of, replays_of


def attachment(file_name: str) -> dict[str, str]:
    return {"Content-Disposition": content_disposition_header(True, file_name) or ""}


def replay_download(visitor: Visitor, match_id: int) -> HttpResponse:
    replay = encode_replay(replay_of(secrecy.finished_match(visitor, match_id)))
    return HttpResponse(replay, "application/json", headers=attachment(f"match-{match_id}.json"))


def log_download(visitor: Visitor, match_id: int, seat: int) -> HttpResponse:
    match = secrecy.finished_match(visitor, match_id)
    secrecy.require_own_seat(visitor, match, seat)
    return HttpResponse(logs_of(match)[seat], "text/plain; charset=utf-8")


def replay_lines(sets: QuerySet[MatchSet]) -> Iterator[bytes]:
    for match_set in sets.iterator():
        yield b"".join(map(encode_replay, replays_of(match_set)))


def replays_download(sets: QuerySet[MatchSet], file_name: str) -> StreamingHttpResponse:
    return StreamingHttpResponse(
        replay_lines(sets), "application/jsonl", headers=attachment(file_name)
    )
