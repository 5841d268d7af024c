from django.db import migrations, models
from django.db.models.functions import Now


class Migration(migrations.Migration):
    dependencies = [
        ("jobs", "0001_initial"),
    ]

    operations = [
        migrations.AlterField(
            model_name="job", name="created_at", field=models.DateTimeField(db_default=Now())
        ),
        migrations.CreateModel(
            name="LaneShare",
            fields=[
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
                        primary_key=True,
                        serialize=False,
                    ),
                ),
                (
                    "used",
                    models.FloatField(
                        default=0, help_text="Its seconds, each divided by its weight."
                    ),
                ),
                (
                    "team_floor",
                    models.FloatField(default=0, help_text="No team counts as having used less."),
                ),
            ],
        ),
        migrations.RemoveField(
            model_name="job",
            name="turn",
        ),
        migrations.AddField(
            model_name="job",
            name="asked_by",
            field=models.BigIntegerField(help_text="The team that asked, and so pays.", null=True),
        ),
        migrations.AddField(
            model_name="job",
            name="patience",
            field=models.FloatField(
                default=60, help_text="How long one step may keep others waiting."
            ),
        ),
        migrations.AddField(
            model_name="job",
            name="progress",
            field=models.BinaryField(
                default=b"", help_text="What it had done when it was put back."
            ),
        ),
        migrations.AddField(
            model_name="job",
            name="seconds",
            field=models.JSONField(default=dict, help_text="What each has been charged so far."),
        ),
        migrations.AddField(
            model_name="job",
            name="teams",
            field=models.JSONField(default=list, help_text="The teams that can be charged for it."),
        ),
        migrations.AddField(
            model_name="job",
            name="weight",
            field=models.FloatField(default=1, help_text="Its lane's, when it was claimed."),
        ),
        migrations.CreateModel(
            name="TeamShare",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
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
                ("team", models.BigIntegerField()),
                ("used", models.FloatField(default=0, help_text="In seconds.")),
            ],
            options={
                "constraints": [models.UniqueConstraint(fields=("lane", "team"), name="one_share")],
            },
        ),
    ]
