from datetime import timedelta
from typing import Any

from django.db import migrations
from django.db.models import F, Min
from django.utils import timezone


def count_as_they_were_counted(apps: Any, _: Any) -> None:
    """A seat with a fault had the lowest total at its table, less 5 points."""
    seats = apps.get_model("matches", "Seat").objects
    seats.update(counted_total=F("total"), counted_place=F("place"))
    faulted = seats.exclude(fault="")
    tables = seats.filter(match__in=faulted.values("match")).order_by().values_list("match")
    for match, lowest in list(tables.annotate(Min("total"))):
        faulted.filter(match=match).update(counted_total=lowest - 50)


def mark_expired_logs(apps: Any, _: Any) -> None:
    days = apps.get_model("accounts", "Policy").objects.values_list("log_days", flat=True).first()
    oldest_kept = timezone.now() - timedelta(days=min(days or 14, 36_500))
    sets = apps.get_model("matches", "MatchSet").objects
    sets.filter(logs="", finished_at__lt=oldest_kept).update(logs_expired=True)


class Migration(migrations.Migration):
    dependencies = [("matches", "0002_counted_results")]
    operations = [
        migrations.RunPython(count_as_they_were_counted),
        migrations.RunPython(mark_expired_logs),
    ]
