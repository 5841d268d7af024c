import re

from hypothesis import given, settings
from hypothesis import strategies as st

from callbreak_arena.referee.bot_log import KEPT_BYTES, BotLog, LogPart, Place, split_log

PLACES = [Place("start"), Place("call", 2, 0), Place("play", 2, 1, 7), Place("round_end", 2, 1)]


def log_of(parts):
    log = BotLog()
    for log.place, printed in parts:
        log.write(printed)
    return log.text()


def test_each_part_is_headed_by_the_request_that_it_followed():
    text = log_of(
        [(PLACES[0], b"hello"), (PLACES[1], b""), (PLACES[2], b"a\r\n"), (PLACES[2], b"b")]
    )
    assert text == "=== start ===\nhello\n=== round 2, deal 2, trick 7 ===\na\nb\n"
    assert split_log(text) == [LogPart(PLACES[0], "hello\n"), LogPart(PLACES[2], "a\nb\n")]
    assert split_log("") == []


FRAGMENTS = [b"=== fault ===", b"=== round 1, deal 1, call ===", b"===", b" end ===", b"\n", b"\r"]
FRAGMENTS += [b"\x1b[0m", b"\0", b"\xff", "\u2028".encode(), b"x" * (KEPT_BYTES - 3)]


@settings(derandomize=True, deadline=None, max_examples=60)
@given(
    st.lists(st.lists(st.sampled_from(FRAGMENTS), min_size=1, max_size=6), min_size=4, max_size=4)
)
def test_nothing_that_a_bot_prints_passes_for_a_heading_or_steers_a_terminal(outputs):
    text = log_of(zip(PLACES, map(b"".join, outputs), strict=True))
    places = [part.place for part in split_log(text)]
    assert places == [place for place in PLACES if place in places]
    assert (places[0], places[-1]) == (PLACES[0], PLACES[-1])
    assert not re.search("[\0\r\x1b\u2028]", text)


def test_the_first_and_the_last_64_kib_are_kept_under_their_own_headings():
    parts = split_log(
        log_of(zip(PLACES, [b"a" * 100_000, b"b", b"c" * 100_000, b"d"], strict=True))
    )
    assert parts == [
        LogPart(PLACES[0], "a" * 65536 + "\n[68,930 bytes left out]\n"),
        LogPart(PLACES[2], "c" * 65535 + "\n"),
        LogPart(PLACES[3], "d\n"),
    ]
