"""The migration that finds the bots which a team's founder made alone."""

from datetime import timedelta
from importlib import import_module

import pytest
from django.apps import apps

from callbreak_platform.accounts.models import Team, User
from callbreak_platform.bots.models import Bot

MIGRATION = import_module("callbreak_platform.bots.migrations.0010_fill_founders")


@pytest.mark.django_db
@pytest.mark.parametrize(
    ("signed_up", "brought_by", "owner"),
    [
        pytest.param([0], None, 0, id="a team of one"),
        pytest.param([-5], None, 0, id="the only member left"),
        pytest.param([0, 2], None, 0, id="made before the teammate signed up"),
        pytest.param([0, 0.5], None, None, id="the teammate may have joined by then"),
        pytest.param([0, 0.5, 2], None, None, id="one of two teammates may have"),
        pytest.param([-5, 2], None, None, id="the oldest account did not found it"),
        pytest.param([0, 2], 1, 1, id="the teammate brought it"),
        pytest.param([], None, None, id="no member is left"),
    ],
)
def test_a_founder_gets_only_a_bot_that_they_surely_made_alone(signed_up, brought_by, owner):
    """`signed_up` is in days after the team was made. The bot was made after one day."""
    team = Team.objects.create(name="everest")
    members = [
        User.objects.create(
            username=f"member{n}", team=team, date_joined=team.created_at + timedelta(days=days)
        )
        for n, days in enumerate(signed_up)
    ]
    people = {None: None, **dict(enumerate(members))}
    bot = team.bots.create(name="yeti", key="yeti", brought_by=people[brought_by])
    Bot.objects.filter(pk=bot.pk).update(created_at=team.created_at + timedelta(days=1))

    MIGRATION.give_founders_their_bots(apps, None)

    bot.refresh_from_db()
    assert bot.brought_by == people[owner]
