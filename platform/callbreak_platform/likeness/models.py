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
    earlier_entries = models.PositiveIntegerField(default=0)
    earlier_partly_read = models.PositiveIntegerField(default=0)
    # Release 0.2.0 told libraries by their folders' names. The files' numbers depend on it.
    by_metadata = models.BooleanField(default=False)

    def __str__(self) -> str:
        return f"The likeness of {self.season}"


class Group(models.Model):
    """Code that many entries share. It outlasts its comparison if it is a starter."""

    comparison = models.ForeignKey(Comparison, models.CASCADE, related_name="groups")
    members = models.ManyToManyField(Version, related_name="+")
    # The member that shows the code, and where: a file's number, and the first and last line.
    sample = models.ForeignKey(Version, models.CASCADE, related_name="+")
    places = models.JSONField()
    # The code's fingerprints, from which no source can be made.
    marks = models.JSONField()
    is_starter = models.BooleanField(default=False)

    class Meta:
        ordering = ["is_starter", "pk"]

    def __str__(self) -> str:
        return f"Code shared with {self.sample}"

    @property
    def lines(self) -> int:
        return sum(last - first + 1 for _, first, last in self.places)


class Package(models.Model):
    """A library that was left out of one entry."""

    comparison = models.ForeignKey(Comparison, models.CASCADE, related_name="packages")
    version = models.ForeignKey(Version, models.CASCADE, related_name="+")
    # The same for those with the same name or the same files.
    key = models.CharField(max_length=100)
    name = models.CharField(max_length=100)
    # Of its source, in bytes. None if the entry has this code among its own, where it counts.
    size = models.PositiveBigIntegerField(null=True)

    class Meta:
        ordering = ["pk"]

    def __str__(self) -> str:
        return f"{self.name} in {self.version}"


class Pair(models.Model):
    """It holds no source, and no file's name."""

    comparison = models.ForeignKey(Comparison, models.CASCADE, related_name="pairs")
    first = models.ForeignKey(Version, models.CASCADE, related_name="+")
    second = models.ForeignKey(Version, models.CASCADE, related_name="+")
    # Where the second was entered, if not in this season.
    earlier_season = models.ForeignKey(Season, models.CASCADE, null=True, related_name="+")
    # Set if they share little but this group's code.
    group = models.ForeignKey(Group, models.SET_NULL, null=True, related_name="pairs")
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
