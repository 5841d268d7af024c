import json

import pytest

from callbreak_arena.errors import InputError
from callbreak_arena.protocol.typed_files import MAX_FILE_BYTES, load_deals, load_rules
from callbreak_arena.rules import DECK, PRESETS, Rules

HANDS = [list(DECK[seat::4]) for seat in range(4)]


def saved(folder, name, content):
    path = folder / name
    path.write_bytes(content if isinstance(content, bytes) else content.encode())
    return path


def test_a_preset_is_found_in_any_letter_case():
    assert load_rules("Pagat") == PRESETS["pagat"]


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("rules.toml", 'rounds = 10\nwhen_void = "free"\n'),
        ("rules.toml", '\ufeff\r\nRounds = 10\r\n\r\nWHEN_VOID = "Free"\r\n'),
        ("RULES.JSON", '\ufeff{"rounds": 10.0, "when_void": "free", "bonus_call": null}\r\n'),
    ],
)
def test_a_rules_file_changes_only_its_keys_however_it_was_saved(tmp_path, name, text):
    assert load_rules(str(saved(tmp_path, name, text))) == Rules(rounds=10, when_void="free")


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("r.toml", "round = 3", "'round' is not a key of the rules. Did you mean rounds?"),
        ("r.toml", "rounds = 0", "rounds is 0, but must be from 1 to 100"),
        ("r.toml", "rounds = true", "rounds cannot be True"),
        ("r.toml", "rounds = 3\nRounds = 4", "rounds is given twice"),
        ("r.json", '{"rounds": 3, "rounds": 4}', "rounds is given twice"),
        ("r.toml", 'must_beat = "often"', "one of always, trumping, never"),
        ("r.toml", "extra_trick = 0.25", "whole tenths"),
        ("r.toml", "extra_trick = nan", "extra_trick is nan"),
        ("r.toml", "min_call = 9", "min_call (9) is above max_call (8)"),
        ("r.toml", "bonus_call = 8", "give both or neither"),
        ("r.toml", "bonus_call = 9\nbonus_points = 16", "bonus_call (9) is above max_call"),
        ("r.toml", "max_call = 1", "min_call_total (8)"),
        ("r.toml", "rounds: 3", "not valid TOML"),
        ("r.json", '{"rounds": "\\ud800"}', "rounds cannot be"),
        ("r.json", "[]", "keys with values"),
        ("r.json", "[" * 100_000, "nested too deeply"),
        ("r.toml", "rounds = 3".encode("utf-16"), "not UTF-8"),
        ("r.toml", b" " * (MAX_FILE_BYTES + 1), "larger than the limit"),
    ],
    ids=range(18),
)
def test_a_broken_rules_file_is_refused_by_name(tmp_path, name, content, cause):
    with pytest.raises(InputError) as refusal:
        load_rules(str(saved(tmp_path, name, content)))
    assert cause in str(refusal.value)


def test_an_unknown_preset_lists_the_known_ones():
    with pytest.raises(InputError, match="standard, pagat"):
        load_rules("standrd")


def test_deals_are_read_as_people_type_them(tmp_path):
    loose = json.dumps({"first_dealer": 3, "deals": [HANDS]}, indent=1)
    for card in DECK:
        loose = loose.replace(f'"{card}"', f'"{card.replace("T", "10").lower()}"')
    deals = load_deals(saved(tmp_path, "deals.json", "\ufeff" + loose.replace("\n", "\r\n")))
    assert (deals.first_dealer, deals.deals) == (3, [HANDS])


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ({"first_dealer": 4, "deals": [HANDS]}, "first_dealer"),
        ({"first_dealer": 0, "deals": []}, "deals"),
        ({"first_dealer": 0, "deals": [HANDS, HANDS[:3]]}, "deal 2: there are 3 hands"),
        ({"first_dealer": 0, "deals": [[HANDS[0]] * 4]}, "AS is dealt twice"),
        ({"first_dealer": 0, "deals": [[HANDS[0][1:], *HANDS[1:]]]}, "seat 0 has 12 cards"),
        ({"first_dealer": 0, "deals": [[["1S"] * 13, *HANDS[1:]]]}, "'1S', which is no card"),
    ],
)
def test_a_broken_deals_file_is_refused_by_name(tmp_path, content, cause):
    with pytest.raises(InputError, match=cause):
        load_deals(saved(tmp_path, "deals.json", json.dumps(content)))
