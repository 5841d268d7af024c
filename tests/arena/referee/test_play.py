import dataclasses
import os
import secrets
import subprocess
import textwrap
import tracemalloc
from contextlib import ExitStack

import pytest

from callbreak_arena.dealing import SeededDeals
from callbreak_arena.errors import InputError
from callbreak_arena.house import HOUSE_BOTS
from callbreak_arena.protocol.limits import Limits
from callbreak_arena.referee.bot_log import Place, split_log
from callbreak_arena.referee.bots import build_bot, house_bot, open_bot
from callbreak_arena.referee.match import referee_match
from callbreak_arena.referee.play import Played, play_match, play_set
from callbreak_arena.referee.program_seat import ProgramSeat
from callbreak_arena.referee.seats import StrategySeat
from callbreak_arena.replays.verify import verify
from callbreak_arena.rules import Rules
from callbreak_sandbox.running import watching
from tests.sandbox.scripts import PRELUDE, processes_with

ONE_ROUND = Rules(rounds=1, min_call_total=0)

BOT = """
import json
for line in sys.stdin:
    request = json.loads(line)
    kind = request["type"]
    answer = {{"ready": True}} if kind == "start" else None
    if kind in ("call", "play"):
        answer = {{"call": 1}} if kind == "call" else {{"card": request["legal"][0]}}
{slip}
    if answer:
        print(json.dumps(answer))
"""


@pytest.fixture
def bot_with(tmp_path):
    """A bot that runs `slip` before each answer. It never flushes."""

    def build(slip):
        source = tmp_path / "bot.py"
        source.write_text(
            PRELUDE + BOT.format(slip=textwrap.indent(textwrap.dedent(slip), " " * 4))
        )
        return build_bot("mine", source, tmp_path / secrets.token_hex(4))

    return build


def play_alone(bot, rules=ONE_ROUND, seed="seed", **limits):
    """The bot has seat 0. The others play inside this process, which saves starting them."""
    limits = Limits(**limits)
    with watching() as watch:
        seat = ProgramSeat(watch, bot, limits)
        seats = [seat, *[StrategySeat(HOUSE_BOTS["steady"], rules)] * 3]
        replay = referee_match(seats, "abcd", rules, limits, SeededDeals(seed))
        played = Played(replay, [seat.leave(replay)])
    verify(replay)
    return played


@pytest.mark.parametrize(
    ("slip", "logged"),
    [
        ("print('thinking'); print(json.dumps({'card': 'QS', 'score': 1.2}))", '"score": 1.2'),
        ("if kind == 'call': sys.stderr.write('x' * (2 << 20))", "bytes left out"),
        ("os.write(2, b'\\xff\\xfe ok\\n'); os.write(1, b'\\x80\\n')", "\ufffd\ufffd ok"),
        ("if kind == 'end': print('goodbye'); sys.exit(3)", "=== end ===\ngoodbye"),
        ("if kind == 'end': print('staying'); time.sleep(60)", "staying"),
        ("if kind == 'call': os.close(2); print('quiet')", "quiet"),
        ("if kind == 'call': print('x' * (1 << 20))", "xxx"),
        ("import callbreak_arena.rules as rules; print(rules.DECK[0])", "AS"),
    ],
    ids=range(8),
)
def test_a_harmless_slip_gets_a_normal_match_and_shows_in_the_log(bot_with, slip, logged):
    replay, (log,) = play_alone(bot_with(slip))
    assert replay.faults == []
    assert logged in log


@pytest.mark.parametrize(
    ("slip", "kind", "logged"),
    [
        ("raise ValueError('SECRET')", "crash", ["Traceback", "SECRET", "exited with status 1"]),
        ("os.kill(os.getpid(), signal.SIGSEGV)", "crash", ["killed by signal 11 (SIGSEGV)"]),
        ("sys.exit()", "crash", ["exited with status 0"]),
        ("os.close(1); time.sleep(60)", "crash", ["closed its output"]),
        ("burn(60_000)", "timeout", ["used more than its 200 ms"]),
        ("continue", "timeout", ["one answer for every"]),
        ("print({'card': 'SECRET'}); continue", "timeout", ["SECRET", "double quotes"]),
        ("print(json.dumps(answer), end=''); continue", "timeout", ["no newline"]),
        ("answer = {'card': 'SECRET'}", "bad_reply", ["SECRET"]),
        ("answer = {'call': 2}", "bad_reply", ['"card" was due']),
        ("answer = {'card': first}", "illegal", ["The answer was", '"legal":']),
        ("held = b'x' * (300 << 20)", "memory", ["128 MiB"]),
        ("held = b'x' * (1 << 50)", "memory", ["MemoryError"]),
        ("while True: print('x' * 4096, end='')", "output", ["line of more than 1 MiB"]),
        ("while True: os.write(2, b'\\n' * 65536)", "output", ["more than 16 MiB"]),
    ],
    ids=range(15),
)
def test_a_fault_is_named_in_public_and_explained_in_private(bot_with, slip, kind, logged):
    bot = bot_with(f"""
        if kind == "play" and not request["history"]:
            first = answer["card"]
        if kind == "play" and len(request["history"]) == 2:
            {slip}
    """)
    replay, (log,) = play_alone(bot, round_ms=200 if kind == "timeout" else 5000, memory_mib=128)
    (fault,) = replay.faults
    assert (fault.seat, fault.kind, fault.round, fault.trick) == (0, kind, 1, 3)
    assert "SECRET" not in fault.message
    assert replay.places[0] == 4
    assert [words for words in logged if words not in log] == []
    assert split_log(log)[-1].place == Place("fault")


def test_what_follows_a_message_with_no_answer_is_logged_under_it(bot_with):
    bot = bot_with("if not answer: print(kind)")
    _, (log,) = play_alone(bot, dataclasses.replace(ONE_ROUND, rounds=3))
    heard = [(part.place.request, part.text.split()) for part in split_log(log)]
    # A host that is busy enough can keep a bot from its turn for longer than the referee waits.
    assert ("round_end", ["round_end"]) in heard
    assert [word for _, words in heard for word in words] == ["round_end"] * 3 + ["end"]


def test_a_bot_that_answers_twice_is_told_so(bot_with):
    slip = "if kind == 'call': os.write(1, b'{\"call\": 1}\\n' * 2); continue"
    replay, (log,) = play_alone(bot_with(slip))
    assert replay.faults[0].kind == "bad_reply"
    assert "before this request was sent" in log


def test_a_bot_may_exit_after_its_last_answer(bot_with):
    slip = "if len(request.get('history', [])) == 12: print(json.dumps(answer)); os._exit(1)"
    assert play_alone(bot_with(slip)).replay.faults == []


def test_the_clock_runs_down_over_a_deal_and_is_full_again_at_the_next(bot_with):
    bot = bot_with("if kind == 'call': print(request['time_left_ms']); burn(120)")
    replay, (log,) = play_alone(bot, dataclasses.replace(ONE_ROUND, rounds=2), round_ms=200)
    assert replay.faults == []
    assert [part.text for part in split_log(log)] == ["200\n"] * 2
    assert all(120 <= record.call_ms[0] < 200 for record in replay.rounds)
    (fault,) = play_alone(bot_with("if kind == 'play': burn(60)"), round_ms=200).replay.faults
    assert (fault.kind, fault.trick) == ("timeout", 4)


def test_a_log_numbers_the_deals_as_the_replay_does(bot_with):
    bot = bot_with("if kind in ('call', 'play'): print(*request['hand'], file=sys.stderr)")
    replay, (log,) = play_alone(bot, Rules(rounds=5, min_call_total=13))
    reasons = {redeal.reason for record in replay.rounds for redeal in record.redeals}
    assert reasons > {"low_calls"}
    parts = split_log(log)
    assert sum(part.place.request == "play" for part in parts) == 65
    for place, text in parts:
        record = replay.rounds[place.round - 1]
        dealt = [*record.redeals, record][place.attempt].hands[0]
        assert set(text.split()) <= set(dealt)
        assert len(text.split()) == 14 - (place.trick or 1)


def test_the_referees_memory_stays_flat_whatever_a_bot_prints(bot_with):
    bot = bot_with("if kind == 'play': print(('x' * 999 + '\\n') * 1000)")
    bot.launch(Limits())
    tracemalloc.start()
    try:
        replay, _ = play_alone(bot)
        peak = tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()
    assert replay.faults == []
    assert peak < 2 << 20


def test_a_busy_helper_costs_a_bot_nothing_while_others_think_and_is_gone_afterwards(bot_with):
    mark = secrets.token_hex()
    eager = bot_with(f"""
        if kind == "start":
            os.posix_spawn("/bin/sh", ["sh", "-c", "while :; do :; done", {mark!r}], {{}})
    """)
    slow = bot_with("if kind in ('start', 'call'): time.sleep(0.6 if kind == 'start' else 0.3)")
    limits = Limits(startup_ms=400, round_ms=700)
    played = play_match([slow, slow, slow, eager], ONE_ROUND, limits, "seed")
    assert played.replay.faults == []
    assert processes_with(mark) == []


def test_bots_start_side_by_side_and_then_share_one_core(bot_with):
    bot = bot_with("""
        if kind == "start":
            print(time.monotonic()); time.sleep(1); print(time.monotonic())
        if kind == "call":
            print(*os.sched_getaffinity(0))
    """)
    logs = map(split_log, play_match([bot] * 4, ONE_ROUND, Limits(), "seed").logs)
    starts, cores = zip(*((start.text.split(), call.text) for start, call in logs), strict=True)
    assert float(starts[3][0]) < float(starts[2][1])
    assert len(set(cores)) == len(cores[0].split()) == 1


def test_a_bot_that_sleeps_at_the_start_gains_nothing_from_a_slower_one(bot_with):
    bots = [bot_with(f"if kind == 'start': time.sleep({seconds})") for seconds in (60, 60, 60, 2.5)]
    faults = play_match(bots, ONE_ROUND, Limits(startup_ms=150), "seed").replay.faults
    assert [(fault.kind, fault.round) for fault in faults] == [("timeout", None)] * 4


def test_each_slow_starter_has_the_whole_allowance(bot_with):
    # Six seconds in fifteen, at a twentieth of the scale.
    bots = [bot_with("if kind == 'start': burn(300)")] * 4
    assert play_match(bots, ONE_ROUND, Limits(startup_ms=750), "seed").replay.faults == []


def keep_busy(stack, processes):
    for _ in range(processes):
        spin = ["sh", "-c", "ulimit -t 60; while :; do :; done"]
        stack.callback(stack.enter_context(subprocess.Popen(spin, start_new_session=True)).kill)


@pytest.mark.slow
def test_a_busy_host_is_never_a_bots_fault(bot_with):
    bot = bot_with("if kind == 'call': burn(50)")
    allowed = os.sched_getaffinity(0)
    with ExitStack() as stack:
        # The host is one core, with three busy processes on it, and at last with nine.
        stack.callback(os.sched_setaffinity, 0, allowed)
        os.sched_setaffinity(0, {max(allowed)})
        keep_busy(stack, 3)
        for match in range(6):
            assert play_alone(bot, seed=str(match), round_ms=100).replay.faults == []
        keep_busy(stack, 6)
        assert (
            play_alone(bot_with("if kind == 'call': burn(250)"), round_ms=500).replay.faults == []
        )


def test_in_a_set_every_bot_holds_every_hand(bot_with, tmp_path):
    (tmp_path / "mine.py").write_text(PRELUDE + BOT.format(slip="    print('mine')"))
    build_bot("draft", tmp_path / "mine.py", tmp_path / "built")
    bots = [open_bot("mine", tmp_path / "built"), *map(house_bot, ["random", "greedy", "steady"])]
    matches = play_set(bots, ONE_ROUND, Limits(), "seed")
    for k, (replay, logs) in enumerate(matches):
        verify(replay)
        assert replay.faults == []
        assert [seat.name for seat in replay.seats] == [bots[(s + k) % 4].name for s in range(4)]
        assert replay.rounds[0].hands == matches[0].replay.rounds[0].hands
        assert [bool(log) for log in logs] == [seat.name == "mine" for seat in replay.seats]


def test_an_unknown_house_bot_is_refused_with_the_names_of_the_others():
    with pytest.raises(InputError, match=r"no house:clever.*house:steady"):
        house_bot("clever")


@pytest.mark.toolchains
def test_a_c_bot_that_does_not_flush_is_told_how_to(tmp_path):
    (tmp_path / "bot.c").write_text(
        '#include <stdio.h>\nint main() { puts("{\\"ready\\": true}"); while (getchar() > 0); }'
    )
    replay, (log,) = play_alone(build_bot("c", tmp_path / "bot.c", tmp_path / "b"), startup_ms=100)
    assert replay.faults[0].kind == "timeout"
    assert "must flush: fflush(stdout)" in log


@pytest.mark.toolchains
@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("bot.js", "const held = []; for (;;) held.push(new Array(1e5).fill(1.5));"),
        (
            "Bot.java",
            "class Bot { public static void main(String[] a) { "
            "var held = new java.util.ArrayList<>(); for (;;) held.add(new byte[1 << 20]); } }",
        ),
    ],
)
def test_a_runtime_whose_heap_is_full_faults_for_memory(tmp_path, name, text):
    (tmp_path / name).write_text(text)
    replay, _ = play_alone(build_bot(name, tmp_path / name, tmp_path / "b"), memory_mib=160)
    assert replay.faults[0].kind == "memory"
