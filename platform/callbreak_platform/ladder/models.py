from django.db import models
from django.urls import reverse

from callbreak_arena.ladder.estimate import Estimate
from callbreak_arena.ladder.systems import DEFAULT_SYSTEM, SYSTEMS, System
from callbreak_platform.accounts.models import Team
from callbreak_platform.bots.models import Bot, Version
from callbreak_platform.matches.models import Conditions, MatchSet


class Ladder(Conditions):
    """Rated play under one rating system, rules and limits. The newest is the current one."""

    system = models.CharField(max_length=20, default=DEFAULT_SYSTEM.name)
    counted = models.PositiveBigIntegerField(default=0, help_text="The sets that have come in.")
    # Under a system that rates all sets at once, how many of them the standings include.
    fitted = models.PositiveBigIntegerField(default=0)
    # Ratings are out of date while there have been more voidings than the last rebuild saw.
    voidings = models.PositiveIntegerField(default=0)
    voidings_rebuilt = models.PositiveIntegerField(default=0)
    created_at = models.DateTimeField(auto_now_add=True)
    closed_at = models.DateTimeField(null=True)

    def __str__(self) -> str:
        return f"Ladder {self.pk}"

    def get_absolute_url(self) -> str:
        return reverse("leaderboard", query={"ladder": self.pk})

    @property
    def rating_system(self) -> System:
        return SYSTEMS[self.system]

    @classmethod
    def current(cls) -> "Ladder":
        return cls.objects.latest("pk")


class LadderSet(models.Model):
    set = models.OneToOneField(MatchSet, models.CASCADE, primary_key=True, related_name="on_ladder")
    ladder = models.ForeignKey(Ladder, models.PROTECT, related_name="sets", db_index=False)
    order = models.PositiveBigIntegerField(null=True, help_text="Its turn in the ratings.")

    class Meta:
        constraints = [models.UniqueConstraint(fields=["ladder", "order"], name="ladder_order")]

    def __str__(self) -> str:
        return f"Set {self.pk} of ladder {self.ladder_id}"


class VersionRating(models.Model):
    ladder = models.ForeignKey(Ladder, models.PROTECT, related_name="+", db_index=False)
    bot = models.ForeignKey(Bot, models.PROTECT, related_name="+", db_index=False)
    version = models.ForeignKey(Version, models.PROTECT, related_name="+", db_index=False)
    mu = models.FloatField()
    sigma = models.FloatField()
    sets = models.PositiveIntegerField(default=0)

    class Meta:
        abstract = True


class Standing(VersionRating):
    """A version's rating now. It is derived: the ladder's sets, taken in order, give it again."""

    faulted_sets = models.PositiveIntegerField(default=0)
    # The leaderboard shows each bot once, by the newest of its versions that has a rating.
    newest = models.BooleanField(default=True)
    # [version, standard error of the gap to it] for the next few down, if the system knows that.
    gap_errors = models.JSONField(default=list)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["ladder", "version"], name="one_standing")]
        indexes = [models.Index(fields=["ladder", "bot"], name="standing_bot")]

    def __str__(self) -> str:
        return f"{self.version}: {self.written}"

    @property
    def rating(self) -> Estimate:
        restore = self.ladder.rating_system.restore
        return restore(self.mu, self.sigma, self.version_id, dict(self.gap_errors))

    @property
    def written(self) -> str:
        return self.ladder.rating_system.written(self.rating)

    @property
    def matches(self) -> int:
        return 4 * self.sets

    @property
    def provisional(self) -> bool:
        return self.rating.is_provisional(self.sets)


class PastRating(VersionRating):
    """A version's rating after one of its sets. It is derived too."""

    class Meta:
        indexes = [models.Index(fields=["ladder", "bot", "id"], name="past_rating_bot")]

    def __str__(self) -> str:
        return f"{self.version} after {self.sets} sets"


class Challenge(models.Model):
    """An unrated set that a team asked for."""

    set = models.OneToOneField(MatchSet, models.CASCADE, primary_key=True, related_name="+")
    team = models.ForeignKey(Team, models.PROTECT, related_name="challenges")

    def __str__(self) -> str:
        return f"Set {self.pk}, for {self.team}"
