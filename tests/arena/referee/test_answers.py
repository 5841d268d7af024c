import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from callbreak_arena.referee.answers import AnswerReader, why_no_answer


def read(*chunks):
    log = bytearray()
    reader = AnswerReader(log.extend)
    for chunk in chunks:
        reader.feed(chunk)
    return [(reply.key, reply.value) for reply in reader.waiting], bytes(log)


@pytest.mark.parametrize(
    ("line", "answer"),
    [
        (b'{"card": "QS"}\n', ("card", "QS")),
        (b'\xef\xbb\xbf { "call" : 3.0 } \r\n', ("call", 3.0)),
        (b'{"ready":true}\n', ("ready", True)),
        (b'{"card": {"a": 1, "b": 2}}\n', ("card", {"a": 1, "b": 2})),
        (b'{"call": 1e999}\n', ("call", None)),
        (b'{"card": [' + b"0," * 1000 + b"0]}\n", ("card", None)),
        (b'{"card": ' + b"[" * 100_000 + b"]" * 100_000 + b"}\n", ("card", None)),
    ],
    ids=range(7),
)
def test_an_object_with_one_known_key_is_an_answer(line, answer):
    assert read(line) == ([answer], b"")


@pytest.mark.parametrize(
    ("line", "why"),
    [
        (b'{"card": "QS", "score": 1.2}\n', "more than one key"),
        (b'{"score": 1.2, "card": "QS"}\n', "more than one key"),
        (b'{"value": 3}\n', "its key is not"),
        (b'{"call": NaN}\n', "value is not valid JSON"),
        (b"{'card': 'QS'}\n", "double quotes"),
        (b'thinking {"card": "QS"}\n', "not JSON"),
        (b"3\n", "not a JSON object"),
        (b"\xff\xfe\xfd\n", "not JSON"),
    ],
)
def test_any_other_line_goes_to_the_log_and_can_be_explained(line, why):
    assert read(line) == ([], line)
    assert why in why_no_answer(line)


def test_the_end_of_the_output_ends_a_line():
    assert read(b'{"call": 3}') == ([], b"")
    assert read(b'{"call": 3}', b"") == ([("call", 3)], b"")


@settings(derandomize=True, deadline=None)
@given(st.sets(st.integers(1, 36)))
def test_it_makes_no_difference_where_the_output_is_cut(cuts):
    output = b'a\n{"call": 3}\nb\n\n{"card": "QS"}\r\nc\nd\n'
    edges = [0, *sorted(cuts), len(output)]
    chunks = [output[start:end] for start, end in zip(edges, edges[1:], strict=False)]  # noqa: RUF007
    assert read(*chunks) == ([("call", 3), ("card", "QS")], b"a\nb\n\nc\nd\n")


def test_a_flood_of_answers_is_not_hoarded():
    answers, _ = read(b'{"call": 3}\n' * 5000)
    assert 1701 <= len(answers) <= 2000
