import base64
from pathlib import Path

import pytest

from callbreak_arena import house
from callbreak_arena.authoring.starters import languages_with_starters, starter_zip
from callbreak_arena.engine.machine import BINARY
from callbreak_platform.likeness.borrowing import house_bots_in
from callbreak_platform.seasons.models import Season
from tests.platform.classroom import STARTER, classroom, compared, disguised, enter, zipped
from tests.platform.test_likeness_is_fair import forged

pytestmark = pytest.mark.django_db
HOUSE = Path(house.__file__).parent
STEADY = (HOUSE / "steady.py").read_text().replace("callbreak_arena.house", "mine")
SEARCH = {
    path.name: path.read_text().replace("callbreak_arena.house", "mine")
    for path in HOUSE.glob("search/*.py")
}
# It has the ideas of `house:steady`, and the words that anyone would use for them.
PUPIL = """
from callbreak_arena.house.imagining import imagine
from callbreak_arena.house.strategy import Strategy, nearest_call, speak
from callbreak_arena.rules import SPADES, SUITS, beats, best_card, rank, suit
# Not: from callbreak_arena.house import steady

def call(request, rules):
    ranks = {each: [card[0] for card in request["hand"] if suit(card) == each] for each in SUITS}
    spades = ranks.pop(SPADES)
    sure = sum(("A" in side) + ("K" in side and len(side) > 1) for side in ranks.values())
    return nearest_call(sure + max(len(spades) - 2, 0), rules)

def cost(card):
    return suit(card) == SPADES, rank(card)

def play(request, rules):
    legal = request["legal"]
    if len(legal) == 1:
        return legal[0]
    gone = [card for trick in request["history"] for card in trick["cards"]]
    if request["trick"]:
        best = best_card(request["trick"])
        heading = [card for card in legal if beats(card, best)]
        return min(heading or legal, key=cost)
    side = [card for card in legal if suit(card) != SPADES]
    winners = [card for card in side if card[0] == "A" or "A" + card[1] in gone]
    return max(winners, key=rank) if winners else min(legal, key=cost)

speak(Strategy(call, play))
"""


def found_in(content, language="python"):
    season = Season.objects.create(name="Any")
    content = {"bot.py": content} if isinstance(content, str) else content
    packed = content if isinstance(content, bytes) else zipped(content)
    bot = enter(season, f"bot{season.pk}", packed, "bot.zip", language)
    return [name.removeprefix("house:") for name in house_bots_in(bot.versions.get())]


@pytest.mark.parametrize(
    ("source", "names"),
    [
        ("from callbreak_arena.house import search as s, greedy", ["greedy", "search"]),
        ("def f():\n from callbreak_arena.house.random_play import play", ["random"]),
        ("import callbreak_arena.house as h\nh.simple.play(1)", ["simple"]),
        ("from callbreak_arena import house\nspeak(house.STAND_IN)", ["steady"]),
        ("from callbreak_arena.house import HOUSE_BOTS as B\nB['search'].call", ["search"]),
        ("from callbreak_arena.house import HOUSE_BOTS\nHOUSE_BOTS[x]", list(house.HOUSE_BOTS)),
        ("importlib.import_module('callbreak_arena.house.steady')", ["steady"]),
    ],
)
def test_an_import_names_its_bot(source, names):
    assert found_in(source) == names


def test_a_paste_is_found_however_it_is_dressed():
    assert found_in(disguised(STARTER + STEADY + classroom(1)[0])) == ["steady"]
    assert found_in({"bot.py": STARTER, **forged("cards", STEADY)}) == ["steady"]
    assert found_in({name: disguised(text) for name, text in SEARCH.items()}) == ["search"]
    assert found_in(SEARCH["choice.py"]) == ["search"]


def test_the_master_is_known_by_its_source_and_by_its_binary(organiser, in_process):
    binary = BINARY.read_bytes()
    uploads = {
        "source": {path.name: path.read_bytes() for path in BINARY.parent.glob("c/*.[ch]")},
        "renamed": {"bot.py": STARTER, "weights.bin": b"header" + binary},
        "for browsers": {
            "bot.py": STARTER,
            "a": (HOUSE.parent / "viewer/static/engine.wasm").read_bytes(),
        },
        "in a string": {"bot.mjs": b"const code = '" + base64.b64encode(binary) + b"'"},
    }
    assert [found_in(files, "c") for files in uploads.values()] == [["master"]] * 4
    season = Season.objects.create(name="Course", planned_rounds=1, status="paused")
    for name, files in {**uploads, "honest": {"bot.py": PUPIL, "a.bin": binary[::-1]}}.items():
        enter(season, name, zipped(files), "a.zip", "c")
    rows = [names for names, share in compared(organiser, season) if share > 0.9]
    assert [names for names in rows if "house:master" in names] == [
        {name, "house:master"} for name in uploads
    ]


def test_the_honest_are_not_accused():
    for language in languages_with_starters():
        assert found_in(starter_zip(language.key), language.key) == []
    trainer = "from callbreak_arena import Game\nfrom callbreak_arena.house import steady"
    assert found_in({"bot.py": PUPIL, "train.py": trainer, "notes.py": "callbreak_arena ("}) == []
    assert found_in(classroom(1, each=60)[0]) == []
