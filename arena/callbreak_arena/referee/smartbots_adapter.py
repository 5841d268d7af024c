"""Starts a Smartbots 2022 bot, and speaks HTTP to it and protocol 1 to the referee.

    referee ── standard input and output ── this program ── 127.0.0.1:7000 ── the bot

It runs in the bot's sandbox and on its clock, under the bots' Python, so it imports nothing of the
project's. Its arguments are the port and the bot's command.
"""

import http.client
import json
import os
import re
import subprocess
import sys
import time
from contextlib import closing, suppress
from typing import Any

# Taken off `timeBudget`, for the adapter's own work and for a bot that runs a little over.
MARGIN_MS = 100
PLAYER_IDS = ["P0", "P1", "P2", "P3"]
_MAX_ANSWER_BYTES = 64 * 1024
_POLL_S = 0.02

Message = dict[str, Any]


def contest_request(request: Message) -> Message:
    """The body for a `call` or `play` request."""
    won = request.get("won", [0] * 4)
    players = {
        name: {"totalPoints": total, "bid": call or 0, "won": tricks}
        for name, total, call, tricks in zip(
            PLAYER_IDS, request["totals"], request["calls"], won, strict=True
        )
    }
    body = {
        "playerId": PLAYER_IDS[request["seat"]],
        "playerIds": PLAYER_IDS,
        "cards": _contest_cards(request["hand"]),
        "timeBudget": max(request["time_left_ms"] - MARGIN_MS, 1),
        "context": {"round": request["round"], "players": players},
    }
    if request["type"] == "play":
        body["played"] = _contest_cards(request["trick"])
        body["history"] = [
            [trick["leader"], _contest_cards(trick["cards"]), trick["winner"]]
            for trick in request["history"]
        ]
    return body


def _contest_cards(cards: list[str]) -> list[str]:
    return [card.replace("A", "1") for card in cards]


def _exchange(method: str, path: str, body: Message | None = None) -> tuple[int, bytes]:
    # A new connection each time: a server would close an idle one while the others think.
    with closing(http.client.HTTPConnection("127.0.0.1", int(sys.argv[1]))) as server:
        headers = {"Content-Type": "application/json", "Connection": "close"}
        server.request(method, path, json.dumps(body).encode() if body else None, headers)
        response = server.getresponse()
        return response.status, response.read(_MAX_ANSWER_BYTES)


def _wait_for_hello(bot: subprocess.Popen[bytes]) -> None:
    """The referee's clock puts an end to this."""
    print(f"Process {bot.pid} is to answer GET /hi on port {sys.argv[1]}.", file=sys.stderr)
    while True:
        with suppress(OSError, http.client.HTTPException, ValueError, LookupError, TypeError):
            if json.loads(_exchange("GET", "/hi")[1])["value"] == "hello":
                return
        # A launcher that has forked the server may end well.
        if bot.poll():
            _end_as(bot)
        time.sleep(_POLL_S)


def _ask(bot: subprocess.Popen[bytes], path: str, request: Message) -> str | float | None:
    """None, which the referee calls a bad reply, if the answer holds no value."""
    try:
        status, answer = _exchange("POST", path, contest_request(request))
    except (OSError, http.client.HTTPException) as error:
        with suppress(subprocess.TimeoutExpired):
            bot.wait(0.5)
            _end_as(bot)
        print(f"POST {path} got no answer: {error!r}", file=sys.stderr)
        return None
    with suppress(ValueError, LookupError, TypeError, RecursionError):
        value = json.loads(answer)["value"]
        json.dumps(value, allow_nan=False)
        if status < 300 and isinstance(value, str | int | float):
            return re.sub(r"^\s*1(?=[A-Za-z])", "A", value) if isinstance(value, str) else value
    print(f'POST {path} gave no {{"value": ...}}, but {status}: {answer[:500]!r}', file=sys.stderr)
    return None


def _end_as(bot: subprocess.Popen[bytes]) -> None:
    """Passes on the bot's exit status, or its signal as a shell would."""
    sys.exit(bot.returncode if bot.returncode >= 0 else 128 - bot.returncode)


def main() -> None:
    bot = subprocess.Popen(
        sys.argv[2:],
        stdin=subprocess.DEVNULL,
        # Nothing that it prints can then be taken for an answer.
        stdout=sys.stderr,
        # The contest's Python starter does not start without this.
        env={**os.environ, "DEBUG": "0"},
    )
    try:
        for line in sys.stdin:
            request = json.loads(line)
            if request["type"] == "start":
                _wait_for_hello(bot)
                print(json.dumps({"ready": True}), flush=True)
            elif request["type"] == "call":
                print(json.dumps({"call": _ask(bot, "/bid", request)}), flush=True)
            elif request["type"] == "play":
                print(json.dumps({"card": _ask(bot, "/play", request)}), flush=True)
    finally:
        bot.kill()


if __name__ == "__main__":
    main()
