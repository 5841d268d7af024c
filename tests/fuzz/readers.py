"""The readers of what strangers send. Each may refuse its input, and may raise nothing else.

test_readers.py gives them seeded mutations. For a long run that is guided by coverage, install
atheris and run `python -m tests.fuzz.readers NAME -max_total_time=300`.
"""

import gzip
import io
import json
import shutil
import sys
import tarfile
import tempfile
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from callbreak_arena import viewer
from callbreak_arena.errors import InputError
from callbreak_arena.ladder.replay_sets import rate_replays
from callbreak_arena.protocol import messages as protocol
from callbreak_arena.protocol.messages import Answer, SeatFaultError
from callbreak_arena.protocol.replay import encode_replay
from callbreak_arena.protocol.typed_files import load_deals, load_rules
from callbreak_arena.referee.answers import AnswerReader, why_no_answer
from callbreak_arena.referee.bots import unpack_bot
from callbreak_arena.replays.files import read_replays
from callbreak_arena.replays.verify import DiscrepancyError, verify
from callbreak_arena.rules import DECK, Rules
from tests.arena.scripted import ScriptedSeat, play
from tests.uploads import zipped

FILES = {"top/main.py": b"print(1)", "top/bot.toml": b'entry = "main.py"', "top/हुकुम/a": b"b"}


def tarred():
    packed = io.BytesIO()
    with tarfile.open(fileobj=packed, mode="w") as archive:
        for name, content in FILES.items():
            member = tarfile.TarInfo(name)
            member.size = len(content)
            archive.addfile(member, io.BytesIO(content))
    return packed.getvalue().rstrip(b"\0") + bytes(1024)


def a_replay():
    cheat = ScriptedSeat(lambda request: ("card", "AS") if request.get("history") else None)
    seats = [cheat, *(ScriptedSeat(seed=number) for number in range(3))]
    return encode_replay(play(seats, Rules(rounds=1, min_call_total=20)))


def unpack(path):
    try:
        unpack_bot(path, path.with_name("unpacked"))
    finally:
        shutil.rmtree(path.with_name("unpacked"), ignore_errors=True)


def unpack_gzipped(path):
    """The tar inside is what is mutated, or nearly every try would end at gzip's checksum."""
    path.write_bytes(gzip.compress(path.read_bytes(), 1))
    unpack(path)


def read_answers(path):
    reader, printed = AnswerReader(why_no_answer), path.read_bytes()
    for chunk in (printed[:7], printed[7:], b""):
        reader.feed(chunk)
    for reply in reader.waiting:
        for read in (protocol.check_ready, protocol.called_number, protocol.played_card):
            with suppress(SeatFaultError):
                read(Answer(reply.key, reply.value, 0))


def use_replays(path):
    with suppress(InputError):
        rate_replays(path)
    for replay in read_replays(path):
        with suppress(DiscrepancyError):
            verify(replay)
        viewer.standalone_page(replay)


def read_rules(path):
    play(rules=replace(load_rules(str(path)), rounds=1))


DEALS = {"first_dealer": 1, "deals": [[DECK[seat::4] for seat in range(4)]]}
# By the name of the file: what reads it, and a good one to start from.
READERS = {
    "bot.zip": (unpack, zipped(FILES)),
    "bot.tar.gz": (unpack_gzipped, tarred()),
    "answers": (read_answers, b'{"ready": true}\r\nhello\n{"call": "3.0"}\n{"card": "10h"}'),
    "rules.toml": (read_rules, b'rounds = 3\nwhen_void = "free"\nextra_trick = 0.5\nmax_call = 9'),
    "rules.json": (read_rules, b'{"bonus_call": 8, "bonus_points": 16.5, "redeal_no_face": true}'),
    "deals.json": (load_deals, json.dumps(DEALS).encode()),
    "replay.json": (use_replays, a_replay()),
}


def read(name, content, folder):
    """Whether the reader took it."""
    (folder / name).write_bytes(content)
    try:
        READERS[name][0](folder / name)
    except InputError:
        return False
    return True


if __name__ == "__main__":
    import atheris

    atheris.instrument_all()
    with tempfile.TemporaryDirectory() as scratch, tempfile.TemporaryDirectory() as corpus:
        Path(corpus, "good").write_bytes(READERS[sys.argv[1]][1])
        options = [sys.argv[0], corpus, *sys.argv[2:]]
        atheris.Setup(options, lambda content: read(sys.argv[1], content, Path(scratch)))
        atheris.Fuzz()
