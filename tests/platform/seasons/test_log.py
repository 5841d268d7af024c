from importlib import import_module

import pytest

from callbreak_platform.bots.models import Bot
from callbreak_platform.seasons.log_values import worded
from callbreak_platform.seasons.models import LogEntry
from callbreak_platform.workflows.account_deletion import remove_person

upgrade = import_module("callbreak_platform.seasons.migrations.0010_fill_log_facts")


def upgraded(text):
    patterns = [(kind, upgrade._pattern(sentence)) for kind, sentence in upgrade.SENTENCES]
    kind, values, note = upgrade._facts(text, patterns, upgrade._ids_by_name(Bot.objects))
    return LogEntry(kind=kind, values=values, note=note)


@pytest.mark.parametrize(("kind", "sentence"), upgrade.SENTENCES)
def test_an_old_line_gets_its_kind_and_keeps_its_words(kind, sentence):
    count = 1 if sentence.endswith("team.") else 7
    values = {"hash": "ab12", "seed": "0034", "until": "2031-03-05 12:00 UTC", "part": "Group B"}
    text = sentence.format(count=count, round=2, rounds=3, leg=4, **values)
    assert (upgraded(text).kind, worded([upgraded(text)])[0].text) == (kind, text)


def test_an_old_line_follows_its_bot_whatever_the_name_holds(asha, in_process):
    bot = asha.active_bot("Mr. X, jr")
    texts = [f"{before}Mr. X, jr{after}" for _, before, after in upgrade.ABOUT_A_BOT]
    texts += ["Withdrew Mr. X, jr. It asked.", "These went on from A: B: Mr. X, jr, Mr. X, jr."]
    lines = [upgraded(text) for text in texts]
    assert [line.text for line in worded(lines)] == texts
    Bot.objects.filter(pk=bot.pk).update(name="polite")
    assert [line.text for line in worded(lines)] == [
        text.replace("Mr. X, jr", "polite") for text in texts
    ]


def test_an_old_line_of_no_kind_stays_as_it_was_written(db):
    changed = "Changed its name from <b> to 2999-13-01 00:00 UTC; start to 2031-03-05 12:00 UTC."
    for text in (changed, "Disqualified nobody. 100% a copy."):
        assert worded([upgraded(text)])[0].text == text
    assert "&lt;b&gt;" in worded([upgraded(changed)])[0].html
    assert worded([upgraded(changed)])[0].html.count("<time") == 1


def test_each_change_is_a_sentence_of_its_own(league, organiser):
    league.open(rounds=3)
    changes = {"name": "<Winter>", "rounds": None, "decider": True, "deadline": "2999-01-01T00:00Z"}
    organiser.patch(league.path, changes)
    assert {row["text"] for row in league.rows("log")[1:]} == {
        'Changed "name" from Autumn to <Winter>.',
        'Cleared "rounds of the season", which was 3.',
        'Turned on "end with a decider".',
        'Set "deadline" to 2999-01-01 00:00 UTC.',
    }
    assert "&lt;Winter&gt;." in organiser.page(f"/{league.path}log/")


def test_a_line_outlives_its_author_without_their_name(league):
    league.open(1)
    league.season.log.create(kind="paused", user=league.authors[0].user)
    remove_person(league.authors[0].user)
    assert league.log.endswith("a deleted account: Paused it.")


@pytest.mark.parametrize(("split", "count"), [({"groups": 1}, 1), ({"divisions": 2}, 2)])
def test_going_on_up_or_down_by_lot_is_logged(league, split, count):
    gauntlet = {"format": "gauntlet", "baselines": ["house:simple"]}
    league.open(4, ["simple"], **gauntlet, **split).do("start").play()
    assert league.log.count("gets the higher place by lot") == count


def test_the_list_gives_a_deadline_only_to_a_season_that_has_one(league, visitor):
    league.open(2).do("start")
    assert "deadline" not in visitor.page("/seasons/").lower()
    league.open(deadline="2999-01-01T00:00Z")
    assert "Deadline <time" in visitor.page("/seasons/")


def test_many_lines_are_worded_with_one_query_for_their_bots(django_assert_num_queries):
    lines = [upgraded(f"Withdrew {bot.name}.") for bot in Bot.objects.all()]
    with django_assert_num_queries(1):
        assert len({line.text for line in worded(lines)}) == len(lines) > 4
