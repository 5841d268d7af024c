import msgspec
from django.db import models
from django.utils import timezone

from callbreak_arena.review.verdicts import Verdict
from callbreak_platform.bots.models import Version
from callbreak_platform.jobs.models import Job
from callbreak_platform.matches.models import Match
from callbreak_platform.tables.models import Table


class Review(models.Model):
    """Of one seat, in either a match or a table. It goes when that does."""

    match = models.ForeignKey(Match, models.CASCADE, null=True, related_name="+", db_index=False)
    table = models.ForeignKey(Table, models.CASCADE, null=True, related_name="+", db_index=False)
    seat = models.PositiveSmallIntegerField()
    # Who sat there, in a match.
    version = models.ForeignKey(Version, models.CASCADE, null=True, related_name="+")

    # It has a job until it has its verdicts. `drop_reviews` deletes the two together.
    job = models.OneToOneField(Job, models.DO_NOTHING, null=True, related_name="+")
    stored_verdicts = models.JSONField(default=list)

    created_at = models.DateTimeField(default=timezone.now)

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["match", "seat"], name="review_of_match"),
            models.UniqueConstraint(fields=["table", "seat"], name="review_of_table"),
        ]

    def __str__(self) -> str:
        where = f"match={self.match_id}" if self.match_id else f"table={self.table_id}"
        return f"review {where} seat={self.seat}"

    @property
    def status(self) -> str:
        return self.job.status if self.job else Job.Status.FINISHED

    @property
    def is_waiting(self) -> bool:
        return self.status in (Job.Status.QUEUED, Job.Status.RUNNING)

    @property
    def verdicts(self) -> list[Verdict]:
        return msgspec.convert(self.stored_verdicts, list[Verdict])


class Hint(models.Model):
    """It is kept so that hints can be counted, and so that asking again costs nothing."""

    table = models.ForeignKey(Table, models.CASCADE, related_name="+", db_index=False)
    turn = models.PositiveSmallIntegerField()
    answer = models.JSONField()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["table", "turn"], name="hint_of_turn")]

    def __str__(self) -> str:
        return f"The hint for turn {self.turn} of table {self.table_id}"
