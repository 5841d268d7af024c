import itertools
import re
from pathlib import Path

import pytest
from django.apps import apps
from django.db import connection
from django.db.models.functions import Now
from django.template.loader import get_template
from django.test.utils import CaptureQueriesContext

from callbreak_platform.bots.house import table_fillers
from callbreak_platform.jobs.models import Worker
from callbreak_platform.ladder.models import Ladder, Standing
from callbreak_platform.matches.latest import latest_matches
from callbreak_platform.matches.models import MatchSet
from callbreak_platform.matches.queries import find_matches
from callbreak_platform.matches.results import replays_of
from callbreak_platform.pages.bots.record import bot_record
from callbreak_platform.pages.matches.comparison import hands_of_round
from callbreak_platform.pages.scale import Scale
from callbreak_platform.seasons.queries import set_ids
from tests.arena.viewer.matches import play
from tests.platform.factories import queue_ladder_set, work_off
from tests.platform.seasons.league import League
from tests.platform.tour import HOSTILE, Tour

pytestmark = pytest.mark.usefixtures("in_process")


def played_set(table=None):
    match_set = queue_ladder_set(table)
    work_off()
    return MatchSet.objects.get(pk=match_set.pk)


def count_queries(tour):
    counts = []
    Worker.objects.update(seen_at=Now())  # With no live worker, pages ask for the last one seen.
    for who, path in tour.pages():
        with CaptureQueriesContext(connection) as queries:
            assert HOSTILE not in tour.people[who].page(path), path
        counts.append((path, len(queries)))
    return counts


@pytest.mark.slow
def test_no_page_makes_more_queries_for_more_rows_or_lets_a_name_be_markup(organiser, asha):
    tour = Tour(organiser, asha)
    few, many = count_queries(tour.grow(1)), count_queries(tour.grow(3))
    grown = [(path, old, new) for (_, old), (path, new) in zip(few, many, strict=True) if new > old]
    # A log makes one query for its bots if it names any, however many. test_log.py holds that.
    assert not [path for path, old, new in grown if new > old + path.endswith("/log/")]


def test_a_bots_record_is_that_of_its_newest_rated_version(asha):
    bot = asha.active_bot("first")
    played_set([bot.active_version, *table_fillers()[:3]])
    asha.upload_version(bot)
    work_off()
    bot.refresh_from_db()
    played_set([bot.active_version, *table_fillers()[:3]])
    assert bot_record(bot, Ladder.current()).standing.version.number == 2


def test_the_leaderboard_says_which_neighbours_it_cannot_tell_apart(visitor):
    played_set()
    for standing, mu in zip(Standing.objects.all(), (40, 30, 29, 10), strict=True):
        Standing.objects.filter(pk=standing.pk).update(mu=mu, sigma=1)
    page = visitor.page("/leaderboard/")
    assert re.findall(r"too close to call with #(\d)", page) == ["3"]
    assert page.count('<tr class="clear') == 2
    assert 'aria-label="from 38.0 to 42.0"' in page


@pytest.mark.parametrize(
    ("values", "numbers"),
    [
        ([-3.5, 21], [0, 5, 10, 15, 20]),
        ([7, 7], [7, 8]),
        ([], [0, 1]),
        ([0, 999], [0, 200, 400, 600, 800]),
    ],
)
def test_a_scale_is_marked_with_round_numbers_inside_the_drawing(values, numbers):
    marks = Scale.covering(values).marks
    assert [number for _, number in marks] == numbers
    assert all(0 < position < 100 for position, _ in marks)


def test_a_sets_page_gives_each_bots_result_with_each_hand(visitor):
    match_set = played_set()
    page = visitor.browser.get(match_set.get_absolute_url())
    names = [entrant.bot.name for entrant in page.context["entrants"]]
    ((_, hands),) = page.context["rounds"]
    shown = {
        (name, frozenset(hand.cards), attempt.call, attempt.won)
        for hand in hands
        for name, attempt in zip(names, hand.attempts, strict=True)
        if attempt
    }
    assert shown == {
        (seat.name, frozenset(record.hands[n]), record.calls[n], record.won[n])
        for replay in replays_of(match_set)
        for record in replay.rounds
        for n, seat in enumerate(replay.seats)
    }
    assert page.text.count("data-card=") == 13 * len(hands)


def test_a_match_that_was_dealt_again_is_not_compared_on_cards_that_it_never_played():
    plain, redealt = play()[0], play(timid_calls=1, fails={2: 3})[0]
    hands = hands_of_round(1, [plain, redealt, plain, plain], [10, 11, 12, 13], range(4))
    matches = [{each.match_id for each in hand.attempts if each} for hand in hands]
    assert matches == [{10, 12, 13}] * 4 + [{11}] * 4
    assert [hand.redealt for hand in hands] == [False] * 4 + [True] * 4
    stand_ins = [hand.seat for hand in hands for each in hand.attempts if each and each.stand_in]
    assert stand_ins == [2]


@pytest.mark.parametrize("damage", [lambda path: path.write_text("junk"), lambda p: p.unlink()])
def test_a_damaged_replay_gets_a_message(visitor, settings, damage):
    match_set = played_set()
    damage(settings.MEDIA_ROOT / match_set.replays.name)
    story = visitor.browser.get(f"/matches/{match_set.matches.first().pk}/story.json")
    assert "missing or damaged" in story.json()["detail"]
    assert "missing or damaged" in visitor.page(match_set.get_absolute_url())


def test_the_front_page_prefers_a_match_with_no_fault(asha, visitor):
    clean = played_set()
    played_set([asha.active_bot("first", b"# cheat").active_version, *table_fillers()[:3]])
    assert visitor.browser.get("/").context["showcase"].set == clean


def test_the_front_page_plays_no_private_round_even_for_an_organiser(organiser):
    League(organiser).open(2, rounds=1, private_rounds=1).do("start").play()
    assert MatchSet.objects.filter(kind="season", job=None).exists()
    assert "data-story-url" not in organiser.page("/")


def test_matches_are_found_by_a_part_of_a_bots_name(asha, visitor):
    own = played_set([asha.active_bot("Everest").active_version, *table_fillers()[:3]])
    played_set()
    found = visitor.browser.get("/matches/", {"q": " EVER "}).context["matches"]
    assert {match.set for match in found} == {own}
    assert "No bot has that name" in visitor.page("/matches/", q="nobody")


def test_an_authors_home_filters_the_teams_matches(asha):
    good, bad = asha.active_bot("good"), asha.active_bot("bad", b"# cheat")
    sets = [played_set([bot.active_version, *table_fillers()[:3]]) for bot in (good, bad)]
    played_set()
    for outcome, expected in (("", sets), ("faults", sets[1:])):
        matches = asha.browser.get("/bots/mine/", {"outcome": outcome}).context["matches"]
        assert {match.set for match in matches} == set(expected)


def test_a_refresh_in_the_background_leaves_a_message_for_the_next_page(asha):
    asha.browser.post("/teams/mine/rename/", {"name": " "})
    asha.browser.get("/bots/mine/", headers={"HX-Request": "true"})
    assert "The name is empty." in asha.page("/bots/mine/")


def test_the_walk_back_finds_what_the_whole_query_would(asha, organiser):
    league = League(organiser).open(2, styles=("steady", "cheat"), rounds=1).do("start").play()
    bot = league.bots[1]
    last = played_set([bot.active_version, *table_fillers()[:3]]).matches.last().pk
    whose = [
        {},
        {"bot": bot.pk},
        {"team": bot.team_id},
        {"among": set_ids(league.id), "bot": bot.pk},
    ]
    which = [{}, {"outcome": "faults"}, {"kind": "ladder"}, {"kind": "trial"}]
    losses = [(one, {"outcome": "losses", "kind": "ladder"}) for one in whose[1:]]
    for one, other in [*itertools.product(whose, which), *losses]:
        for user in (asha.user, organiser.user):
            filters = {**one, **other, "before": last}
            expected = [match.pk for match in find_matches(user, **filters)[:5]]
            assert [row.id for row in latest_matches(user, 5, **filters)] == expected, filters


@pytest.mark.sqlite
def test_the_newest_matches_cost_the_same_however_many_came_before(asha):
    bot = asha.active_bot("first")
    table = [bot.active_version, *table_fillers()[:3]]

    def steps_of_sqlite(more_sets):
        for _ in range(more_sets):
            queue_ladder_set(table)
        MatchSet.objects.update(job=None)
        steps = []
        connection.connection.set_progress_handler(lambda: steps.append(1), 10)
        for filters in ({"outcome": "finished"}, {"kind": "ladder"}, {"bot": bot.pk}):
            latest_matches(asha.user, 4, **filters)
        connection.connection.set_progress_handler(None, 0)
        return len(steps)

    few = steps_of_sqlite(2)
    assert steps_of_sqlite(40) < 1.2 * few


def test_every_template_compiles():
    folder = Path(apps.get_app_config("pages").path, "templates")
    names = [str(path.relative_to(folder)) for path in folder.rglob("*.html")]
    assert all(map(get_template, names))
    assert "base.html" in names
