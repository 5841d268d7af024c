"""What only a bot's own team may see: its exact requests, and what it printed after each."""

from collections.abc import Mapping

import msgspec

from callbreak_arena.house.strategy import Message
from callbreak_arena.protocol.limits import Limits
from callbreak_arena.protocol.messages import start_request, with_parameters
from callbreak_arena.protocol.replay import FAULT_WORDS, Replay
from callbreak_arena.referee.bot_log import Place, ends_in_cut, split_log
from callbreak_arena.replays.decisions import Decision, decisions
from callbreak_arena.viewer.public import Json


def private_story(replay: Replay, logs: Mapping[int, str | None]) -> Json:
    """For just the seats in `logs`, of a replay that verifies. None is a log that is gone."""
    walked = list(decisions(replay))
    return {
        "seats": [
            {"seat": seat, "parts": _told_parts(replay, walked, seat, log)}
            for seat, log in sorted(logs.items())
        ]
    }


def _told_parts(replay: Replay, walked: list[Decision], seat: int, log: str | None) -> list[Json]:
    """`missing` says why a part lacks what the bot may have printed."""
    parts = _parts(replay, walked, seat, log or "")
    if log is None:
        return [part | {"missing": "gone"} for part in parts]
    in_cut = False
    for part in parts:
        if in_cut and "log" in part:
            part["missing"] = "start_cut" if part["log"] else "cut"
        if part.get("log"):
            in_cut = ends_in_cut(part["log"])
    return parts


def _parts(replay: Replay, walked: list[Decision], seat: int, log: str) -> list[Json]:
    """In order of `turn`, the number of the match's decisions that came before each."""
    printed = dict(split_log(log))
    start = start_request(seat, replay.rules, replay.limits or Limits())
    start = with_parameters(start, replay.seats[seat].parameters)
    parts = [_asked("start", 0, start, printed.pop(Place("start"), ""))]
    for turn, one in enumerate(walked):
        if one.seat == seat and one.reached_bot:
            place = Place(one.request["type"], one.round, one.attempt, one.trick)
            parts.append(_asked("turn", turn, one.request, printed.pop(place, "")))

    last_asked = parts[-1]["turn"]
    round_ends = {one.round: turn for turn, one in enumerate(walked, start=1)}
    for place, text in printed.items():
        if place.request == "fault":
            parts.append({"kind": "fault", "turn": last_asked} | _closing(text))
        elif place.request == "round_end" and place.round in round_ends:
            parts.append({"kind": "round_end", "turn": round_ends[place.round], "log": text})
        else:
            parts.append({"kind": "end", "turn": len(walked), "log": text})
    # A round's end comes before the next round's first request, which has the same count.
    return sorted(parts, key=lambda part: (part["turn"], part["kind"] != "round_end"))


def _closing(closing_words: str) -> Json:
    """The fault's kind and the referee's lines, less the request, which has a place of its own."""
    first, *rest = closing_words.splitlines() or [""]
    kind, _, message = first.partition(": ")
    lines = [line for line in rest if not line.startswith("The request was: ")]
    if kind in FAULT_WORDS:
        return {"fault": kind, "words": [message, *lines]}
    return {"words": [first, *lines]}


def _asked(kind: str, turn: int, request: Message, text: str) -> Json:
    line = msgspec.json.encode(request).decode()
    return {"kind": kind, "turn": turn, "request": line, "log": text}
