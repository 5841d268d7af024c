from typing import Any

from django.db import migrations


def _begun(apps: Any) -> Any:
    return apps.get_model("seasons", "Season").objects.filter(planned_rounds__isnull=False)


def keep_the_rules_of_counting(apps: Any, _: Any) -> None:
    _begun(apps).update(fault_rule="below_table", tie_breaks="added")


def make_rosters(apps: Any, _: Any) -> None:
    """From the members that each entry had at the start."""
    for season in _begun(apps):
        rosters: dict[object, Any] = {}
        for entry in season.entries.select_related("bot__team"):
            members = tuple(entry.members.order_by("pk").values_list("pk", flat=True))
            key = entry.bot.team_id, members
            if key not in rosters:
                rosters[key] = season.rosters.create(team_name=entry.bot.team.name)
                for user in members:
                    rosters[key].members.create(user_id=user)
            entry.roster = rosters[key]
            entry.roster.bots.add(entry.bot)
            entry.save(update_fields=["roster"])
    _begun(apps).update(rosters_frozen=True)


def place_the_disqualified_last(apps: Any, _: Any) -> None:
    seats = apps.get_model("matches", "Seat").objects
    for season in _begun(apps):
        out = set(season.entries.filter(state="disqualified").values_list("bot", flat=True))
        theirs = seats.filter(match__set__fixture__round__season=season, bot__in=out)
        for match in list(theirs.exclude(total=None).values_list("match", flat=True)):
            merits = {
                seat: (seat.bot_id not in out, seat.counted_total)
                for seat in seats.filter(match=match)
            }
            for seat, own in merits.items():
                seat.disqualified = seat.bot_id in out
                seat.counted_place = 1 + sum(other > own for other in merits.values())
                seat.save()


class Migration(migrations.Migration):
    dependencies = [("seasons", "0002_rosters"), ("matches", "0003_fill_counted_results")]
    operations = [
        migrations.RunPython(keep_the_rules_of_counting),
        migrations.RunPython(make_rosters),
        migrations.RunPython(place_the_disqualified_last),
    ]
