from typing import Any

from django.db import migrations


def give_rosters_to_strays(apps: Any, _: Any) -> None:
    """An entry that had left an extended team got its roster only when that extension ended."""
    entries = apps.get_model("seasons", "Entry").objects.filter(
        roster=None, season__rosters_frozen=True, season__status__in=["open", "starting"]
    )
    for entry in entries:
        season, team = entry.season, entry.bot.team
        if not season.extensions.filter(team=team, roster_frozen=False).exists():
            entry.roster = season.rosters.create(team_name=team.name)
            entry.roster.bots.add(entry.bot)
            for user in team.members.all():
                entry.roster.members.create(user=user)
            entry.save()


def give_extensions_to_members(apps: Any, _: Any) -> None:
    extensions = apps.get_model("seasons", "Extension").objects
    for old in list(extensions.all()):
        for user in old.team.members.all():
            extensions.create(
                season=old.season,
                team=old.team,
                user=user,
                until=old.until,
                roster_frozen=old.roster_frozen,
            )
        old.delete()


def remember_enter_every_team(apps: Any, _: Any) -> None:
    waiting = apps.get_model("seasons", "Season").objects.filter(status__in=["open", "starting"])
    pressed = apps.get_model("seasons", "LogEntry").objects.filter(kind="entered_all")
    waiting.filter(pk__in=pressed.values("season")).update(enters_every_team=True)


class Migration(migrations.Migration):
    dependencies = [("seasons", "0012_personal_extensions")]
    operations = [
        migrations.RunPython(give_rosters_to_strays),
        migrations.RunPython(give_extensions_to_members),
        migrations.RunPython(remember_enter_every_team),
    ]
