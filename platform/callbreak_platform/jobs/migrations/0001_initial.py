import django.utils.timezone
from django.db import migrations, models


class Migration(migrations.Migration):
    initial = True

    dependencies = [("matches", "0001_initial")]

    operations = [
        # These two tables exist already, and only change app.
        migrations.SeparateDatabaseAndState(
            state_operations=[
                migrations.CreateModel(
                    name="HostFailure",
                    fields=[
                        (
                            "id",
                            models.BigAutoField(
                                auto_created=True,
                                primary_key=True,
                                serialize=False,
                                verbose_name="ID",
                            ),
                        ),
                        ("set_number", models.BigIntegerField()),
                        ("worker", models.CharField(max_length=255)),
                        ("cause", models.TextField()),
                        ("at", models.DateTimeField(auto_now_add=True, db_index=True)),
                    ],
                    options={
                        "db_table": "matches_hostfailure",
                    },
                ),
                migrations.CreateModel(
                    name="Worker",
                    fields=[
                        (
                            "id",
                            models.BigAutoField(
                                auto_created=True,
                                primary_key=True,
                                serialize=False,
                                verbose_name="ID",
                            ),
                        ),
                        ("name", models.CharField(max_length=255, unique=True)),
                        ("slots", models.PositiveSmallIntegerField()),
                        ("languages", models.JSONField()),
                        ("sandbox_problem", models.TextField()),
                        ("seen_at", models.DateTimeField()),
                    ],
                    options={
                        "db_table": "matches_worker",
                    },
                ),
            ]
        ),
        migrations.AlterField("hostfailure", "set_number", models.CharField(max_length=255)),
        migrations.RenameField("hostfailure", "set_number", "job_label"),
        migrations.CreateModel(
            name="Job",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("kind", models.CharField(help_text="The name of its handler.", max_length=20)),
                (
                    "lane",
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
                    "turn",
                    models.PositiveIntegerField(
                        default=0, help_text="Lower goes first in its lane."
                    ),
                ),
                ("label", models.CharField(help_text="How logs name it.", max_length=255)),
                (
                    "needs",
                    models.CharField(
                        help_text="What a worker must have, with spaces.", max_length=255
                    ),
                ),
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
                "indexes": [models.Index(fields=["status", "lane", "id"], name="job_queue")],
            },
        ),
    ]
