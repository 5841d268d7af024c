"""Asks for a comparison, and makes it as a job."""

import msgspec
from django.core.files.uploadedfile import UploadedFile
from django.db.models import Q
from django.db.models.functions import Now

from callbreak_platform.accounts.models import User
from callbreak_platform.bots.models import HOUSE_LANGUAGE, Version
from callbreak_platform.jobs import queue
from callbreak_platform.jobs.models import Job
from callbreak_platform.jobs.slots import Slot
from callbreak_platform.likeness.fingerprints import Prints, fingerprints
from callbreak_platform.likeness.models import Comparison, Pair
from callbreak_platform.likeness.queries import WITH_DELETED_SOURCE
from callbreak_platform.likeness.ranking import most_alike
from callbreak_platform.likeness.sources import HOUSE_SOURCES, source_of
from callbreak_platform.seasons import starter_code
from callbreak_platform.seasons.checks import choices
from callbreak_platform.seasons.locking import locked
from callbreak_platform.seasons.models import Entry, Season

JOB_KIND = "likeness"
MAX_TOKENS = 40_000
# For all entries together, which bounds the job's memory.
MAX_SEASON_TOKENS = 4_000_000


def ask_for_comparison(season: Season) -> Comparison:
    """A season has one job at a time, so asking twice does no harm."""
    with locked(season):
        comparison = Comparison.objects.get_or_create(season=season)[0]
        if comparison.job_id:
            queue.retry(Job.objects.filter(pk=comparison.job_id))
        else:
            job = Job(kind=JOB_KIND, lane=Job.Lane.SEASON, label=f"likeness season={season.pk}")
            (comparison.job,) = queue.enqueue([job])
            comparison.save(update_fields=["job"])
    return comparison


def change_starter(user: User, season: Season, file: UploadedFile | None) -> None:
    starter_code.replace(user, season, starter_code.checked(file) if file else None)


def compare_closed_seasons() -> None:
    """Once when the entries close, and once more when the start has frozen their versions."""
    begun = Q(planned_rounds__isnull=False)
    settled = Comparison.objects.filter(Q(after_start=True) | Q(job__isnull=False))
    due = begun & ~Q(pk__in=settled.values("season"))
    due |= Q(rosters_frozen=True) & ~Q(pk__in=Comparison.objects.values("season"))
    uploads = Entry.objects.filter(bot__team__is_house=False)
    seasons = Season.objects.filter(due).exclude(status=Season.Status.CANCELLED)
    for season in seasons.filter(pk__in=uploads.values("season"))[:10]:
        ask_for_comparison(season)


def compare(slot: Slot) -> None:
    """Each entry is a step, after which the job can give way and go on later."""
    comparison = Comparison.objects.filter(job=slot.job).select_related("season").first()
    if comparison is None:
        raise queue.ClaimLostError
    entries = _versions(comparison.season)
    house = list(Version.objects.filter(language=HOUSE_LANGUAGE, bot__name__in=HOUSE_SOURCES))
    prints = _read(slot, entries, house)
    places = [{each.pk: prints[each.pk].places for each in side} for side in (entries, house)]
    pairs = [
        Pair(comparison=comparison, first_id=a, second_id=b, similarity=share, passages=passages)
        for share, a, b, passages in most_alike(*places)
    ]
    with queue.finishing(slot.job):
        comparison.pairs.all().delete()
        Pair.objects.bulk_create(pairs)
        forget_deleted_source()
        Comparison.objects.filter(pk=comparison.pk).update(
            job=None,
            finished_at=Now(),
            after_start=comparison.season.has_begun,
            entries=len(entries),
            partly_read=[each.bot_id for each in entries if not prints[each.pk].is_whole],
        )


def _versions(season: Season) -> list[Version]:
    if season.has_begun:
        ids = list(season.entries.values_list("version", flat=True))
    else:
        ids = [choice.version.pk for choice in choices(season).values() if choice.version]
    return list(Version.objects.filter(pk__in=ids).exclude(file="").order_by("pk"))


def _read(slot: Slot, entries: list[Version], house: list[Version]) -> dict[int, Prints]:
    saved = bytes(slot.job.progress)
    prints = msgspec.msgpack.decode(saved, type=dict[int, Prints]) if saved else {}
    slot.save_progress = lambda: msgspec.msgpack.encode(prints)
    share = min(MAX_TOKENS, MAX_SEASON_TOKENS // max(len(entries), 1))
    for version in [*house, *entries]:
        if version.pk not in prints:
            slot.stop_if_told()
            slot.begin_step()
            source = source_of(version)
            language, most = (
                ("python", MAX_TOKENS) if version.is_house else (version.language, share)
            )
            found = fingerprints(source.files, language, most)
            prints[version.pk] = Prints(found.places, found.is_whole and source.is_whole)
    return prints


def forget_deleted_source() -> None:
    Pair.objects.filter(WITH_DELETED_SOURCE).delete()
