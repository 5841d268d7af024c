"""Drops what would otherwise fill the disk of a site that is left alone."""

from datetime import timedelta

from django.db.models import Sum
from django.utils import timezone

from callbreak_platform.accounts.models import SiteSettings
from callbreak_platform.matches.models import MatchSet

# For one go, so that the scheduler's other duties are never kept waiting long.
BATCH = 2000


def expire_logs() -> None:
    site_settings = SiteSettings.current()
    oldest_kept = timezone.now() - timedelta(days=min(site_settings.log_days, 36_500))
    with_logs = MatchSet.objects.filter(logs_size__gt=0)
    excess = with_logs.aggregate(sum=Sum("logs_size", default=0))["sum"]
    excess -= site_settings.log_storage_mb * 10**6
    for match_set in with_logs.order_by("pk")[:BATCH]:
        if excess <= 0 and (match_set.finished_at or oldest_kept) >= oldest_kept:
            return
        excess -= match_set.logs_size
        match_set.logs.delete(save=False)
        with_logs.filter(pk=match_set.pk).update(logs="", logs_size=0, logs_expired=True)
