from django.db import models

from callbreak_platform.bots.models import Version
from callbreak_platform.jobs.models import Job
from callbreak_platform.seasons.models import Season


class Comparison(models.Model):
    """Of all the entries of a season with each other. A new one replaces the last one's pairs."""

    season = models.OneToOneField(Season, models.CASCADE, related_name="+")
    # Until it has been made.
    job = models.OneToOneField(Job, models.DO_NOTHING, null=True, related_name="+")
    finished_at = models.DateTimeField(null=True)
    after_start = models.BooleanField(default=False, help_text="It read the frozen versions.")
    entries = models.PositiveIntegerField(default=0)
    partly_read = models.JSONField(default=list, help_text="The ids of those bots.")

    def __str__(self) -> str:
        return f"The likeness of {self.season}"


class Pair(models.Model):
    """It holds no source, and no file's name."""

    comparison = models.ForeignKey(Comparison, models.CASCADE, related_name="pairs")
    first = models.ForeignKey(Version, models.CASCADE, related_name="+")
    second = models.ForeignKey(Version, models.CASCADE, related_name="+")
    similarity = models.FloatField()
    # Each is two places, one for each side: a file's number, and the first and last line.
    passages = models.JSONField()

    class Meta:
        ordering = ["-similarity", "pk"]

    def __str__(self) -> str:
        return f"{self.first} and {self.second}"

    @property
    def versions(self) -> tuple[Version, Version]:
        return self.first, self.second
