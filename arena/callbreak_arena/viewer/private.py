"""What only a bot's own team may see: its exact requests, and what it printed after each."""

import msgspec

from callbreak_arena.decisions import decisions
from callbreak_arena.limits import Limits
from callbreak_arena.protocol import start_request
from callbreak_arena.replay import Replay
from callbreak_arena.viewer.public import Json


def private_story(replay: Replay, logs: dict[int, str]) -> Json:
    """For just the seats in `logs`, of a replay that verifies."""
    return {"seats": [_seat(replay, seat, logs[seat]) for seat in sorted(logs)]}


def _seat(replay: Replay, seat: int, log: str) -> Json:
    start = start_request(seat, replay.rules, replay.limits or Limits())
    parts = [{"turn": None, "request": msgspec.json.encode(start).decode(), "log": ""}]
    for turn, decision in enumerate(decisions(replay)):
        if decision.seat == seat and decision.reached_bot:
            request = msgspec.json.encode(decision.request).decode()
            parts.append({"turn": turn, "request": request, "log": ""})
    return {"seat": seat, "parts": parts, "ending": log}
