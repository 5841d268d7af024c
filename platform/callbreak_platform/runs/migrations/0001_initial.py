import django.db.models.deletion
import django.utils.timezone
from django.conf import settings
from django.db import migrations, models

import callbreak_platform.matches.models


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("accounts", "0008_budget"),
        ("jobs", "0007_climb_and_run_lanes"),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.CreateModel(
            name="Comparison",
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
                    "files",
                    models.BinaryField(
                        default=b"", help_text="The text of each by its path, as JSON."
                    ),
                ),
                ("seed", models.CharField(max_length=64)),
                ("has_chosen_seed", models.BooleanField(default=False)),
                (
                    "opponents",
                    models.JSONField(help_text="The ids of three versions, in the order of play."),
                ),
                ("season", models.BigIntegerField(null=True)),
                ("house_withheld", models.BooleanField(default=False)),
                ("fault_rule", models.CharField(default="worst_rounds", max_length=20)),
                ("problem", models.JSONField(null=True)),
                (
                    "created_at",
                    models.DateTimeField(db_index=True, default=django.utils.timezone.now),
                ),
                ("version", models.BigIntegerField()),
                ("stored_evidence", models.JSONField()),
                ("seconds", models.FloatField(default=0)),
                (
                    "ended_by",
                    models.CharField(
                        choices=[
                            ("verdict", "Verdict"),
                            ("budget", "Budget"),
                            ("fault", "it scores more, but has faults where the version has none"),
                            ("stopped", "Stopped"),
                        ],
                        max_length=10,
                    ),
                ),
                (
                    "job",
                    models.OneToOneField(
                        null=True,
                        on_delete=django.db.models.deletion.DO_NOTHING,
                        related_name="+",
                        to="jobs.job",
                    ),
                ),
                (
                    "team",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="accounts.team",
                    ),
                ),
                (
                    "user",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
            ],
            options={
                "abstract": False,
            },
        ),
        migrations.CreateModel(
            name="Run",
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
                    "files",
                    models.BinaryField(
                        default=b"", help_text="The text of each by its path, as JSON."
                    ),
                ),
                ("seed", models.CharField(max_length=64)),
                ("has_chosen_seed", models.BooleanField(default=False)),
                (
                    "opponents",
                    models.JSONField(help_text="The ids of three versions, in the order of play."),
                ),
                ("season", models.BigIntegerField(null=True)),
                ("house_withheld", models.BooleanField(default=False)),
                ("fault_rule", models.CharField(default="worst_rounds", max_length=20)),
                ("problem", models.JSONField(null=True)),
                (
                    "created_at",
                    models.DateTimeField(db_index=True, default=django.utils.timezone.now),
                ),
                ("seat", models.PositiveSmallIntegerField(default=0)),
                (
                    "start",
                    models.JSONField(
                        help_text="Its place in the public match that it is from.", null=True
                    ),
                ),
                ("script", models.JSONField(default=list, help_text="The moves of that match.")),
                (
                    "earlier",
                    models.JSONField(default=list, help_text="The moves that it is compared with."),
                ),
                ("differs", models.JSONField(null=True)),
                ("stored_outcome", models.BinaryField(default=b"")),
                (
                    "job",
                    models.OneToOneField(
                        null=True,
                        on_delete=django.db.models.deletion.DO_NOTHING,
                        related_name="+",
                        to="jobs.job",
                    ),
                ),
                (
                    "team",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="accounts.team",
                    ),
                ),
                (
                    "user",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
            ],
            options={
                "abstract": False,
            },
        ),
    ]
