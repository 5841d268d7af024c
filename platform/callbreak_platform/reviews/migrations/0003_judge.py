"""Marks the finished reviews as the first judge's, and works out what it left out after a fault."""

from typing import Any

from django.db import migrations, models

TRICKS = 13


def mark_first_judge(apps: Any, _: Any) -> None:
    reviews = apps.get_model("reviews", "Review").objects
    reviews.filter(job=None).update(judge=1)
    seats = apps.get_model("matches", "Seat").objects.exclude(fault="")
    for seat in seats.filter(match__in=reviews.values("match")).select_related("match__set"):
        for review in reviews.filter(match=seat.match_id, seat=seat.number, job=None):
            review.played = _played(review.stored_verdicts, seat.match.set.stored_rules["rounds"])
            review.fault_cost = (seat.total - seat.counted_total) / 10
            review.save(update_fields=["played", "fault_cost"])


def give_hints_margins(apps: Any, _: Any) -> None:
    """For the matches that are being played during the upgrade."""
    for hint in apps.get_model("reviews", "Hint").objects.all():
        hint.answer["margins"] = hint.answer["values"]
        hint.save()


def _played(verdicts: list[dict[str, Any]], rounds: int) -> dict[str, float]:
    """As far as its last verdict. The replay would be exact, but is not in the database."""
    calls = [each["round"] for each in verdicts if not each["trick"]]
    tricks = [(each["round"] - 1) * TRICKS + each["trick"] for each in verdicts if each["trick"]]
    return {
        "call": max(calls, default=0) / rounds,
        "play": max(tricks, default=0) / (rounds * TRICKS),
    }


class Migration(migrations.Migration):
    dependencies = [("reviews", "0002_budget")]

    operations = [
        migrations.AddField("review", "judge", models.PositiveSmallIntegerField(null=True)),
        migrations.AddField("review", "played", models.JSONField(default=dict)),
        migrations.AddField("review", "fault_cost", models.FloatField(null=True)),
        migrations.RunPython(mark_first_judge, migrations.RunPython.noop),
        migrations.RunPython(give_hints_margins, migrations.RunPython.noop),
    ]
