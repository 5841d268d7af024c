import django.core.validators
import django.db.models.deletion
from django.conf import settings
from django.db import migrations, models

import callbreak_arena.dealing
import callbreak_platform.matches.models
import callbreak_platform.seasons.models


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("bots", "0001_initial"),
        ("matches", "0001_initial"),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.CreateModel(
            name="Season",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "stored_rules",
                    models.JSONField(default=callbreak_platform.matches.models.standard_rules),
                ),
                (
                    "stored_limits",
                    models.JSONField(default=callbreak_platform.matches.models.default_limits),
                ),
                ("name", models.CharField(max_length=64)),
                ("description", models.TextField(blank=True, max_length=10000)),
                (
                    "format",
                    models.CharField(
                        choices=callbreak_platform.seasons.models.format_choices,
                        default="swiss",
                        max_length=20,
                    ),
                ),
                (
                    "scoring",
                    models.CharField(
                        choices=callbreak_platform.seasons.models.scoring_choices,
                        default="place",
                        max_length=20,
                        verbose_name="points",
                    ),
                ),
                (
                    "rounds",
                    models.IntegerField(
                        blank=True,
                        help_text="Leave it empty to suit the field. A round robin adds rounds until all have met evenly, and a knockout takes as many as it needs.",
                        null=True,
                        validators=[
                            django.core.validators.MinValueValidator(1),
                            django.core.validators.MaxValueValidator(100),
                        ],
                        verbose_name="rounds of the season",
                    ),
                ),
                (
                    "sets_per_table",
                    models.IntegerField(
                        default=2,
                        help_text="A set is four matches on the same cards. More sets leave less to luck.",
                        validators=[
                            django.core.validators.MinValueValidator(1),
                            django.core.validators.MaxValueValidator(50),
                        ],
                    ),
                ),
                (
                    "entries_per_team",
                    models.IntegerField(
                        default=1,
                        validators=[
                            django.core.validators.MinValueValidator(1),
                            django.core.validators.MaxValueValidator(2000),
                        ],
                    ),
                ),
                (
                    "private_rounds",
                    models.IntegerField(
                        default=0,
                        help_text="This many of the last rounds are played in private, and you reveal them one at a time.",
                        validators=[
                            django.core.validators.MinValueValidator(0),
                            django.core.validators.MaxValueValidator(1000),
                        ],
                    ),
                ),
                (
                    "opens_at",
                    models.DateTimeField(blank=True, null=True, verbose_name="entries open"),
                ),
                ("deadline", models.DateTimeField(blank=True, null=True)),
                (
                    "starts_at",
                    models.DateTimeField(blank=True, null=True, verbose_name="starts by itself"),
                ),
                (
                    "status",
                    models.CharField(
                        choices=[
                            ("open", "Open"),
                            ("starting", "Starting"),
                            ("running", "Running"),
                            ("paused", "Paused"),
                            ("finished", "Finished"),
                            ("cancelled", "Cancelled"),
                        ],
                        db_index=True,
                        default="open",
                        max_length=10,
                    ),
                ),
                (
                    "master_seed",
                    models.CharField(default=callbreak_arena.dealing.new_seed, max_length=64),
                ),
                ("planned_rounds", models.PositiveSmallIntegerField(null=True)),
                ("all_played", models.BooleanField(default=False)),
                ("created_at", models.DateTimeField(auto_now_add=True)),
                ("started_at", models.DateTimeField(null=True)),
                ("ended_at", models.DateTimeField(null=True)),
                ("champions", models.ManyToManyField(related_name="titles", to="bots.bot")),
                (
                    "seeded_from",
                    models.ForeignKey(
                        blank=True,
                        help_text="A knockout is seeded from the ladder, unless you choose an earlier season.",
                        limit_choices_to={"status": "finished"},
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="seasons.season",
                    ),
                ),
            ],
            options={
                "ordering": ["-pk"],
            },
        ),
        migrations.CreateModel(
            name="Round",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("number", models.PositiveSmallIntegerField()),
                ("tables", models.JSONField()),
                ("private", models.BooleanField()),
                ("played", models.BooleanField(default=False)),
                ("shown", models.BooleanField(default=False)),
                (
                    "season",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="season_rounds",
                        to="seasons.season",
                    ),
                ),
            ],
            options={
                "ordering": ["number"],
            },
        ),
        migrations.CreateModel(
            name="EntryCheck",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("passed", models.BooleanField(null=True)),
                ("message", models.TextField()),
                (
                    "set",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="entry_check",
                        to="matches.matchset",
                    ),
                ),
                (
                    "version",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="bots.version",
                    ),
                ),
                (
                    "season",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="checks",
                        to="seasons.season",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Entry",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "state",
                    models.CharField(
                        choices=[
                            ("playing", "Playing"),
                            ("withdrawn", "Withdrawn"),
                            ("disqualified", "Disqualified"),
                            ("left_out", "left out"),
                        ],
                        default="playing",
                        max_length=20,
                    ),
                ),
                ("seeding", models.PositiveIntegerField(default=1)),
                ("left_in_round", models.PositiveSmallIntegerField(null=True)),
                ("disqualified_in_round", models.PositiveSmallIntegerField(null=True)),
                (
                    "bot",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="entries",
                        to="bots.bot",
                    ),
                ),
                (
                    "members",
                    models.ManyToManyField(related_name="entries", to=settings.AUTH_USER_MODEL),
                ),
                (
                    "version",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="entries",
                        to="bots.version",
                    ),
                ),
                (
                    "season",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="entries",
                        to="seasons.season",
                    ),
                ),
            ],
            options={
                "verbose_name_plural": "entries",
                "ordering": ["pk"],
            },
        ),
        migrations.CreateModel(
            name="Act",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("at", models.DateTimeField(auto_now_add=True)),
                (
                    "by",
                    models.CharField(
                        help_text="A username, or empty for the site itself.", max_length=150
                    ),
                ),
                ("text", models.TextField()),
                (
                    "season",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="acts",
                        to="seasons.season",
                    ),
                ),
            ],
            options={
                "ordering": ["pk"],
            },
        ),
        migrations.CreateModel(
            name="Fixture",
            fields=[
                (
                    "set",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        primary_key=True,
                        related_name="fixture",
                        serialize=False,
                        to="matches.matchset",
                    ),
                ),
                ("table", models.PositiveSmallIntegerField(help_text="From 0.")),
                (
                    "number",
                    models.PositiveSmallIntegerField(
                        help_text="Which of the table's sets, from 1."
                    ),
                ),
                (
                    "round",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="fixtures",
                        to="seasons.round",
                    ),
                ),
            ],
            options={
                "ordering": ["round_id", "table", "number"],
                "constraints": [
                    models.UniqueConstraint(fields=("round", "table", "number"), name="one_fixture")
                ],
            },
        ),
        migrations.AddConstraint(
            model_name="round",
            constraint=models.UniqueConstraint(fields=("season", "number"), name="one_round"),
        ),
        migrations.AddConstraint(
            model_name="entrycheck",
            constraint=models.UniqueConstraint(fields=("season", "version"), name="one_check"),
        ),
        migrations.AddConstraint(
            model_name="entry",
            constraint=models.UniqueConstraint(fields=("season", "bot"), name="one_entry"),
        ),
    ]
