"""What only a bot's own team may see: its exact requests, and what it printed after each."""

import msgspec

from callbreak_arena.bot_log import Place, split_log
from callbreak_arena.decisions import Decision, decisions
from callbreak_arena.house.strategy import Message
from callbreak_arena.limits import Limits
from callbreak_arena.protocol import start_request
from callbreak_arena.replay import Replay
from callbreak_arena.viewer.public import Json


def private_story(replay: Replay, logs: dict[int, str]) -> Json:
    """For just the seats in `logs`, of a replay that verifies."""
    walked = list(decisions(replay))
    return {
        "seats": [
            {"seat": seat, "parts": _parts(replay, walked, seat, log)}
            for seat, log in sorted(logs.items())
        ]
    }


def _parts(replay: Replay, walked: list[Decision], seat: int, log: str) -> list[Json]:
    """In order of `turn`, the number of the match's decisions that came before each."""
    printed = dict(split_log(log))
    start = start_request(seat, replay.rules, replay.limits or Limits())
    parts = [_asked("start", 0, start, printed.pop(Place("start"), ""))]
    for turn, one in enumerate(walked):
        if one.seat == seat and one.reached_bot:
            place = Place(one.request["type"], one.round, one.attempt, one.trick)
            parts.append(_asked("turn", turn, one.request, printed.pop(place, "")))

    last_asked = parts[-1]["turn"]
    round_ends = {one.round: turn for turn, one in enumerate(walked, start=1)}
    for place, text in printed.items():
        if place.request == "fault":
            parts.append({"kind": "fault", "turn": last_asked, "log": text})
        elif place.request == "round_end" and place.round in round_ends:
            parts.append({"kind": "round_end", "turn": round_ends[place.round], "log": text})
        else:
            parts.append({"kind": "end", "turn": len(walked), "log": text})
    # A round's end comes before the next round's first request, which has the same count.
    return sorted(parts, key=lambda part: (part["turn"], part["kind"] != "round_end"))


def _asked(kind: str, turn: int, request: Message, text: str) -> Json:
    line = msgspec.json.encode(request).decode()
    return {"kind": kind, "turn": turn, "request": line, "log": text}
