from datetime import datetime, timedelta

import msgspec
from django.core.validators import MaxValueValidator, MinValueValidator
from django.db import models
from django.urls import reverse
from django.utils import timezone

from callbreak_arena.dealing import new_seed
from callbreak_arena.league.decider import DEFAULT_CAP, MAX_CAP
from callbreak_arena.league.formats import FORMATS, Format
from callbreak_arena.league.scoring import SCORINGS
from callbreak_arena.league.season import seed_hash
from callbreak_arena.league.stages import Source, Split
from callbreak_arena.rules import FAULT_RULE
from callbreak_platform.accounts.models import Team, User
from callbreak_platform.bots.models import Bot, Version
from callbreak_platform.matches.models import Conditions, MatchSet
from callbreak_platform.names import MAX_NAME_LENGTH

MAX_ROUNDS = 100


def _between(low: int, high: int) -> list[MinValueValidator | MaxValueValidator]:
    return [MinValueValidator(low), MaxValueValidator(high)]


def format_choices() -> dict[str, str]:
    return {key: each.title for key, each in FORMATS.items()}


def scoring_choices() -> dict[str, str]:
    return {key: f"By {key}: {each.words}" for key, each in SCORINGS.items()}


class Season(Conditions):
    class Status(models.TextChoices):
        OPEN = "open"
        STARTING = "starting"
        RUNNING = "running"
        PAUSED = "paused"
        FINISHED = "finished"
        CANCELLED = "cancelled"

    NOT_BEGUN = (Status.OPEN, Status.STARTING)
    UNDER_WAY = (Status.RUNNING, Status.PAUSED)
    ENDED = (Status.FINISHED, Status.CANCELLED)

    name = models.CharField(max_length=MAX_NAME_LENGTH)
    description = models.TextField(max_length=10_000, blank=True)
    format = models.CharField(max_length=20, choices=format_choices, default="swiss")
    scoring = models.CharField("points", max_length=20, choices=scoring_choices, default="place")
    rounds = models.IntegerField(
        "rounds of the season",
        null=True,
        blank=True,
        validators=_between(1, MAX_ROUNDS),
        help_text="Leave it empty to suit the field. A round robin adds rounds until all have met "
        "evenly, and a knockout takes as many as it needs.",
    )
    sets_per_table = models.IntegerField(
        default=2,
        validators=_between(1, 50),
        help_text="A set is four matches on the same cards. More sets leave less to luck.",
    )
    entries_per_team = models.IntegerField(default=1, validators=_between(1, 2000))
    private_rounds = models.IntegerField(
        default=0,
        validators=_between(0, 1000),
        help_text="This many of the last rounds are played in private, and you reveal them one at "
        "a time.",
    )
    decider = models.BooleanField(
        "end with a decider",
        default=False,
        help_text="After the last round, the leaders play on until one is clearly ahead. For a "
        "Swiss season or a round robin.",
    )
    decider_cap = models.IntegerField(
        "most sets in the decider",
        default=DEFAULT_CAP,
        validators=_between(1, MAX_CAP),
        help_text="If no bot is clearly ahead by then, the one in front wins.",
    )
    seeded_from = models.ForeignKey(
        "self",
        models.PROTECT,
        null=True,
        blank=True,
        related_name="+",
        limit_choices_to={"status": "finished"},
        help_text="A knockout is seeded from the ladder, unless you choose an earlier season.",
    )
    # A gauntlet's opponents, as the ids of versions.
    baselines = models.JSONField(default=list, blank=True)
    withhold_house_bots = models.BooleanField(
        "withhold the house bots",
        default=False,
        help_text="Entries cannot import the house bots' strategies. They can still import the "
        "rules, speak and imagine.",
    )
    by_invitation = models.BooleanField(
        default=False, help_text="Only teams that you invite can enter. You invite them next."
    )
    invited = models.ManyToManyField(Team, related_name="+")
    qualify_from = models.ForeignKey(
        "self",
        models.PROTECT,
        null=True,
        blank=True,
        related_name="+",
        verbose_name="take the best of",
        help_text="They are entered when that season ends, and no others can be.",
    )
    qualify_top = models.IntegerField(
        "how many of its best", null=True, blank=True, validators=_between(1, 2000)
    )
    groups = models.IntegerField(
        null=True,
        blank=True,
        validators=_between(1, 26),
        help_text="The entries play in this many groups. A knockout follows by itself.",
    )
    from_each_group = models.IntegerField(
        default=2, validators=_between(1, 2000), help_text="This many go on to the knockout."
    )
    divisions = models.IntegerField(
        null=True,
        blank=True,
        validators=_between(2, 20),
        help_text="The entries play in this many divisions, side by side.",
    )
    promoted = models.IntegerField(
        default=2,
        validators=_between(0, 1000),
        help_text="This many go up from each division for the next season, and as many go down.",
    )
    opens_at = models.DateTimeField("entries open", null=True, blank=True)
    deadline = models.DateTimeField(null=True, blank=True)
    starts_at = models.DateTimeField("starts by itself", null=True, blank=True)
    keep_days = models.IntegerField(
        "days to keep assessed work",
        default=365,
        validators=_between(0, 36_500),
        help_text="If an author deletes their account after the entries close, the entry's source "
        "and their line in the grade sheet stay until this long after the end. 0 keeps nothing.",
    )
    # A season keeps to its end the rules of counting that it began under.
    fault_rule = models.CharField(max_length=20, default=FAULT_RULE)
    tie_breaks = models.CharField(max_length=10, default="apart")
    schedule_rule = models.PositiveSmallIntegerField(default=0)
    # The ids of every set that a private decider may need.
    decider_ids = models.JSONField(default=list)

    # A group, a division, or the knockout after the groups, is a season that is part of another.
    part_of = models.ForeignKey("self", models.PROTECT, null=True, related_name="+")
    part_name = models.CharField(max_length=20, default="")
    # The season whose divisions this one carries on.
    follows = models.ForeignKey("self", models.PROTECT, null=True, related_name="+")
    stored_source = models.JSONField(null=True)

    status = models.CharField(max_length=10, choices=Status, default=Status.OPEN, db_index=True)
    master_seed = models.CharField(max_length=64, default=new_seed)
    planned_rounds = models.PositiveSmallIntegerField(null=True)
    # It can be all played and still running, while private rounds wait to be revealed.
    all_played = models.BooleanField(default=False)
    # A copy of the standings' first place, so that a list of seasons need not work each one out.
    champions = models.ManyToManyField(Bot, related_name="titles")
    created_at = models.DateTimeField(auto_now_add=True)
    rosters_frozen = models.BooleanField(default=False)
    started_at = models.DateTimeField(null=True)
    ended_at = models.DateTimeField(null=True)

    class Meta:
        ordering = ["-pk"]

    def __str__(self) -> str:
        return self.name

    def get_absolute_url(self) -> str:
        return reverse("season", args=[self.pk])

    @property
    def pairing(self) -> Format:
        return FORMATS[self.format]

    @property
    def split(self) -> Split | None:
        if self.groups:
            return Split(groups=self.groups, from_each_group=self.from_each_group)
        return Split(divisions=self.divisions, promoted=self.promoted) if self.divisions else None

    def parts(self) -> "models.QuerySet[Season]":
        return Season.objects.filter(part_of=self).order_by("pk")

    @property
    def source(self) -> Source | None:
        """The earlier results that decided its entries, once they have."""
        stored = self.stored_source
        return msgspec.convert(stored, Source, str_keys=True) if stored else None

    @source.setter
    def source(self, source: Source | None) -> None:
        self.stored_source = msgspec.to_builtins(source, str_keys=True)

    @property
    def is_group(self) -> bool:
        return bool(self.part_of and self.part_of.groups and not self.stored_source)

    @property
    def awaits_qualifiers(self) -> bool:
        return self.qualify_from_id is not None and not self.stored_source

    @property
    def decider_sets(self) -> int:
        return self.decider_cap if self.decider else 0

    def leg_of(self, round_number: int) -> int | None:
        """Which leg of the decider a round is, from 1."""
        leg = round_number - (self.planned_rounds or 0)
        return leg if self.decider and leg > 0 else None

    @property
    def rounds_asked(self) -> int | None:
        return len(self.baselines) or self.rounds

    def baseline_versions(self) -> list[Version]:
        versions = Version.objects.select_related("bot").in_bulk(self.baselines)
        return [versions[pk] for pk in self.baselines]

    def baseline_bots(self) -> list[int]:
        return [version.bot_id for version in self.baseline_versions()]

    @property
    def scoring_words(self) -> str:
        return SCORINGS[self.scoring].words

    @property
    def seed_hash(self) -> str:
        return seed_hash(self.master_seed)

    @property
    def published_seed(self) -> str | None:
        return self.master_seed if self.status in self.ENDED else None

    @property
    def has_begun(self) -> bool:
        return self.planned_rounds is not None

    @property
    def closes_at(self) -> datetime | None:
        """When its entries close: at the deadline, or at the start if that is sooner."""
        return min(filter(None, (self.deadline, self.started_at or self.starts_at)), default=None)

    @property
    def has_closed(self) -> bool:
        return self.closes_at is not None and self.closes_at <= timezone.now()

    def closes_for(self, team: int | None) -> datetime | None:
        """A team with an extension has a time of its own."""
        own = [each.until for each in self.extensions.all() if each.team_id == team]
        return self.closes_at and max([self.closes_at, *own])

    @property
    def extended_until(self) -> datetime | None:
        """When the last extension ends, if one is still running."""
        running = self.extensions.filter(until__gt=timezone.now())
        return max(running.values_list("until", flat=True), default=None)

    @property
    def kept_until(self) -> datetime | None:
        """When it stops keeping the work of deleted accounts. None until it has ended."""
        return self.ended_at and self.ended_at + timedelta(days=self.keep_days)

    @property
    def keeps_work(self) -> bool:
        if not (self.rosters_frozen and self.keep_days):
            return False
        return self.kept_until is None or (self.has_begun and timezone.now() < self.kept_until)

    def playing_entries(self) -> "models.QuerySet[Entry]":
        return self.entries.filter(state=Entry.State.PLAYING)

    @property
    def entry_problem(self) -> str | None:
        """Why it takes no entries now, if it does not."""
        return self.entry_problem_for(None)

    def entry_problem_for(self, team: int | None) -> str | None:
        now = timezone.now()
        closes = self.closes_for(team) if team else None
        if self.status in self.NOT_BEGUN and self.has_closed and closes and now < closes:
            return None
        if self.status != self.Status.OPEN:
            return f"This season is {self.status}, so its entries are closed."
        if self.opens_at and now < self.opens_at:
            return "This season's entries are not open yet."
        if self.has_closed:
            return "The deadline for entries has passed."
        return None


class Extension(models.Model):
    """One team's own deadline. No set of the season is dealt until the last has passed."""

    season = models.ForeignKey(Season, models.CASCADE, related_name="extensions")
    team = models.ForeignKey(Team, models.CASCADE, related_name="+")
    until = models.DateTimeField()
    roster_frozen = models.BooleanField(default=False)

    class Meta:
        ordering = ["until", "pk"]
        constraints = [models.UniqueConstraint(fields=["season", "team"], name="one_extension")]

    def __str__(self) -> str:
        return f"The extension of {self.team} in {self.season}"


class Roster(models.Model):
    """A team as it was when a season's entries closed. It gets the season's credit."""

    season = models.ForeignKey(Season, models.CASCADE, related_name="rosters")
    team_name = models.CharField(max_length=MAX_NAME_LENGTH)
    bots = models.ManyToManyField(Bot, related_name="+")
    # The end of the team's extension. It goes with the bots if they change teams later.
    extended_until = models.DateTimeField(null=True)

    def __str__(self) -> str:
        return f"{self.team_name} in {self.season}"


class Member(models.Model):
    roster = models.ForeignKey(Roster, models.CASCADE, related_name="members")
    user = models.ForeignKey(User, models.SET_NULL, null=True, related_name="+")
    # Copied when the account is deleted, and kept for the season's `keep_days`.
    username = models.CharField(max_length=150)
    real_name = models.CharField(max_length=150)
    roll_number = models.CharField(max_length=150)

    class Meta:
        ordering = ["pk"]

    def __str__(self) -> str:
        return f"{self.user or self.username} of {self.roster}"


class Entry(models.Model):
    class State(models.TextChoices):
        PLAYING = "playing"
        WITHDRAWN = "withdrawn"
        DISQUALIFIED = "disqualified"
        LEFT_OUT = "left_out", "left out"

    season = models.ForeignKey(Season, models.CASCADE, related_name="entries")
    bot = models.ForeignKey(Bot, models.PROTECT, related_name="entries")
    state = models.CharField(max_length=20, choices=State, default=State.PLAYING)
    roster = models.ForeignKey(Roster, models.SET_NULL, null=True, related_name="entries")
    # These two are frozen at the start.
    version = models.ForeignKey(Version, models.PROTECT, null=True, related_name="entries")
    seeding = models.PositiveIntegerField(default=1)
    left_in_round = models.PositiveSmallIntegerField(null=True)
    disqualified_in_round = models.PositiveSmallIntegerField(null=True)

    class Meta:
        verbose_name_plural = "entries"
        ordering = ["pk"]
        constraints = [models.UniqueConstraint(fields=["season", "bot"], name="one_entry")]

    def __str__(self) -> str:
        return f"{self.bot} in {self.season}"

    @staticmethod
    def save_all(entries: "list[Entry]", *fields: str) -> None:
        """Under the season's lock. `bulk_update` would hold that lock much longer."""
        Entry.objects.bulk_create(
            entries, update_conflicts=True, update_fields=fields, unique_fields=["id"]
        )

    @property
    def team_name(self) -> str:
        return self.roster.team_name if self.roster else self.bot.team.name


class EntryCheck(models.Model):
    """A version's trial match under one season's rules and limits."""

    season = models.ForeignKey(Season, models.CASCADE, related_name="checks")
    version = models.ForeignKey(Version, models.PROTECT, related_name="+")
    set = models.OneToOneField(MatchSet, models.CASCADE, related_name="entry_check")
    passed = models.BooleanField(null=True)
    message = models.TextField()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["season", "version"], name="one_check")]

    def __str__(self) -> str:
        return f"{self.version} for {self.season}"


class Round(models.Model):
    season = models.ForeignKey(Season, models.CASCADE, related_name="season_rounds")
    number = models.PositiveSmallIntegerField()
    # The ids of the bots at each table, without the house bots that fill it.
    tables = models.JSONField()
    # For each table, the ids of the tie-break sets that it may need.
    tie_break_ids = models.JSONField(default=list)
    private = models.BooleanField()
    played = models.BooleanField(default=False)
    shown = models.BooleanField(default=False)

    class Meta:
        ordering = ["number"]
        constraints = [models.UniqueConstraint(fields=["season", "number"], name="one_round")]

    def __str__(self) -> str:
        return f"Round {self.number} of {self.season}"

    @property
    def leg(self) -> int | None:
        return self.season.leg_of(self.number)

    @property
    def title(self) -> str:
        return f"leg {self.leg} of the decider" if self.leg else f"round {self.number}"


class Fixture(models.Model):
    set = models.OneToOneField(MatchSet, models.CASCADE, primary_key=True, related_name="fixture")
    round = models.ForeignKey(Round, models.CASCADE, related_name="fixtures", db_index=False)
    table = models.PositiveSmallIntegerField(help_text="From 0.")
    number = models.PositiveSmallIntegerField(help_text="Which of the table's sets, from 1.")

    class Meta:
        ordering = ["round_id", "table", "number"]
        constraints = [
            models.UniqueConstraint(fields=["round", "table", "number"], name="one_fixture")
        ]

    def __str__(self) -> str:
        return f"{self.round}, table {self.table + 1}, set {self.number}"


class Act(models.Model):
    """A line of the season's log, which everyone can read."""

    season = models.ForeignKey(Season, models.CASCADE, related_name="acts")
    at = models.DateTimeField(auto_now_add=True)
    by = models.CharField(max_length=150, help_text="A username, or empty for the site itself.")
    text = models.TextField()

    class Meta:
        ordering = ["pk"]

    def __str__(self) -> str:
        return f"{self.at:%Y-%m-%d %H:%M} UTC, {self.by or 'the site'}: {self.text}"
