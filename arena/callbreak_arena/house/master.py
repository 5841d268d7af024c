"""The top house bot, which is the engine's own play. Bots' copy of this package has no engine."""

from typing import cast

from callbreak_arena.house.strategy import EARLIER_ROUNDS, Message
from callbreak_arena.rules import Card, Rules


def call(request: Message, rules: Rules) -> int:
    return cast(int, _move(request, rules))


def play(request: Message, rules: Rules) -> Card:
    return cast(Card, _move(request, rules))


def _move(request: Message, rules: Rules) -> object:
    from callbreak_arena.engine import Style
    from callbreak_arena.engine.playing import master_move, styles_shown

    if len(request["legal"]) == 1:
        return request["legal"][0]
    styles = styles_shown(request.get(EARLIER_ROUNDS, ()), rules)
    styles[request["seat"]] = Style.LEARNT
    return master_move(request, rules, styles=styles)
