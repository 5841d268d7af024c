import django.db.models.deletion
import django.utils.timezone
from django.db import migrations, models

import callbreak_platform.matches.models


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("bots", "0001_initial"),
    ]

    operations = [
        migrations.CreateModel(
            name="HostFailure",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("set_number", models.BigIntegerField()),
                ("worker", models.CharField(max_length=255)),
                ("cause", models.TextField()),
                ("at", models.DateTimeField(auto_now_add=True, db_index=True)),
            ],
        ),
        migrations.CreateModel(
            name="Worker",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("name", models.CharField(max_length=255, unique=True)),
                ("slots", models.PositiveSmallIntegerField()),
                ("languages", models.JSONField()),
                ("sandbox_problem", models.TextField()),
                ("seen_at", models.DateTimeField()),
            ],
        ),
        migrations.CreateModel(
            name="MatchSet",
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
                (
                    "kind",
                    models.CharField(
                        choices=[
                            ("trial", "Trial"),
                            ("season", "Season"),
                            ("challenge", "Challenge"),
                            ("ladder", "Ladder"),
                        ],
                        max_length=10,
                    ),
                ),
                (
                    "visibility",
                    models.CharField(
                        choices=[
                            ("public", "Public"),
                            ("sealed", "listed, but its results are held back"),
                            ("hidden", "not even listed"),
                            ("team", "for the team of the bot in its first seat"),
                        ],
                        max_length=10,
                    ),
                ),
                ("rated", models.BooleanField(default=False)),
                ("seed", models.CharField(max_length=64)),
                ("replays", models.FileField(upload_to="")),
                ("logs", models.FileField(upload_to="")),
                ("logs_size", models.PositiveBigIntegerField(default=0)),
                (
                    "status",
                    models.CharField(
                        choices=[
                            ("queued", "Queued"),
                            ("running", "Running"),
                            ("finished", "Finished"),
                            ("failed", "Failed"),
                        ],
                        default="queued",
                        max_length=10,
                    ),
                ),
                ("priority", models.PositiveSmallIntegerField()),
                ("paused", models.BooleanField(default=False)),
                ("attempts", models.PositiveSmallIntegerField(default=0)),
                ("claim", models.UUIDField(null=True)),
                ("worker", models.CharField(max_length=255)),
                ("due_at", models.DateTimeField(null=True)),
                ("failure", models.TextField()),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now)),
                ("started_at", models.DateTimeField(null=True)),
                ("finished_at", models.DateTimeField(db_index=True, null=True)),
            ],
            options={
                "verbose_name": "set",
                "indexes": [
                    models.Index(fields=["status", "priority", "id"], name="set_queue"),
                    models.Index(fields=["kind", "created_at"], name="set_kind"),
                    models.Index(
                        condition=models.Q(("logs_size__gt", 0)),
                        fields=["id"],
                        name="set_with_logs",
                    ),
                ],
            },
        ),
        migrations.CreateModel(
            name="Match",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "number",
                    models.PositiveSmallIntegerField(help_text="Its place in the set, from 0."),
                ),
                (
                    "set",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="matches",
                        to="matches.matchset",
                    ),
                ),
            ],
            options={
                "verbose_name_plural": "matches",
            },
        ),
        migrations.CreateModel(
            name="Entrant",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("position", models.PositiveSmallIntegerField()),
                ("counted_total", models.BigIntegerField(help_text="In tenths.", null=True)),
                ("faults", models.PositiveSmallIntegerField(default=0)),
                ("calls", models.PositiveSmallIntegerField(default=0)),
                ("calls_made", models.PositiveSmallIntegerField(default=0)),
                (
                    "bot",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="entrants",
                        to="bots.bot",
                    ),
                ),
                (
                    "version",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="entrants",
                        to="bots.version",
                    ),
                ),
                (
                    "set",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="entrants",
                        to="matches.matchset",
                    ),
                ),
            ],
            options={
                "ordering": ["position"],
                "indexes": [models.Index(fields=["bot", "set"], name="entrant_bot")],
                "constraints": [
                    models.UniqueConstraint(fields=("set", "position"), name="entrant_position")
                ],
            },
        ),
        migrations.CreateModel(
            name="Seat",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("number", models.PositiveSmallIntegerField()),
                ("total", models.BigIntegerField(help_text="In tenths.", null=True)),
                ("place", models.PositiveSmallIntegerField(null=True)),
                ("fault", models.CharField(max_length=10)),
                (
                    "bot",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="seats",
                        to="bots.bot",
                    ),
                ),
                (
                    "match",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="seats",
                        to="matches.match",
                    ),
                ),
                (
                    "version",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="bots.version",
                    ),
                ),
            ],
            options={
                "ordering": ["number"],
                "indexes": [
                    models.Index(fields=["bot", "match"], name="seat_bot"),
                    models.Index(
                        condition=models.Q(("fault", ""), _negated=True),
                        fields=["match"],
                        name="seat_fault",
                    ),
                ],
                "constraints": [
                    models.UniqueConstraint(fields=("match", "number"), name="seat_number")
                ],
            },
        ),
    ]
