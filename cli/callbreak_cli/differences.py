"""What `callbreak rerun` prints."""

from collections.abc import Sequence

from callbreak_arena.authoring.rerun import Outcome
from callbreak_arena.referee.bot_log import Place, split_log
from callbreak_arena.replays.decisions import Decision
from callbreak_cli.score_sheet import indented, table


def differences(outcomes: Sequence[Outcome]) -> str:
    """The calls and cards that differ, and a count."""
    turns = [(each.decision, each) for each in outcomes if each.decision]
    rows = [_row(decision, outcome) for decision, outcome in turns if outcome.differs]
    if not turns:
        return "There is no call or card to compare."
    if not rows:
        return f"All {len(turns)} answers are the same."
    heading = ["Turn", "On the table", "Hand", "Then", "Now"]
    return f"{table([heading, *rows])}\n\n{len(rows)} of {len(turns)} answers differ."


def _row(decision: Decision, outcome: Outcome) -> list[str]:
    request = decision.request
    return [
        turn_name(decision),
        " ".join(request.get("trick", [])),
        " ".join(request["hand"]),
        decision.fault.kind if decision.fault else str(decision.answer),
        outcome.fault.kind if outcome.fault else str(outcome.answer),
    ]


def turn_name(decision: Decision) -> str:
    """As --stop-at takes it."""
    return f"{decision.round}:{decision.trick or 'call'}"


def printed_at(log: str, decision: Decision) -> str:
    place = Place(decision.request["type"], decision.round, decision.attempt, decision.trick)
    return indented("".join(part.text for part in split_log(log) if part.place == place))
