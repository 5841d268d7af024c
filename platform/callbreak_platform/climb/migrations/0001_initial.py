import django.db.models.deletion
import django.utils.timezone
from django.db import migrations, models

import callbreak_arena.dealing


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("bots", "0010_fill_founders"),
        ("jobs", "0007_climb_and_run_lanes"),
        ("ladder", "0002_rating_systems"),
    ]

    operations = [
        migrations.CreateModel(
            name="Attempt",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("boss", models.CharField(help_text="Such as house:random.", max_length=40)),
                ("seed", models.CharField(default=callbreak_arena.dealing.new_seed, max_length=64)),
                (
                    "result",
                    models.CharField(
                        choices=[
                            ("open", "Open"),
                            ("won", "Won"),
                            ("lost", "Lost"),
                            ("borrowed", "It imports or pastes a house bot"),
                            ("cancelled", "An organiser cancelled it"),
                        ],
                        default="open",
                        max_length=10,
                    ),
                ),
                (
                    "leads",
                    models.JSONField(
                        default=list, help_text="In each match so far. See `bosses.lead`."
                    ),
                ),
                (
                    "faults",
                    models.PositiveIntegerField(
                        default=0, help_text="The matches in which it had one."
                    ),
                ),
                ("borrowed_from", models.CharField(default="", max_length=40)),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now)),
                ("finished_at", models.DateTimeField(null=True)),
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
                    "ladder",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="ladder.ladder",
                    ),
                ),
                (
                    "version",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="bots.version",
                    ),
                ),
            ],
            options={
                "indexes": [models.Index(fields=["result", "version"], name="attempt_result")],
                "constraints": [
                    models.UniqueConstraint(
                        fields=("version", "ladder", "boss"), name="one_attempt"
                    )
                ],
            },
        ),
    ]
