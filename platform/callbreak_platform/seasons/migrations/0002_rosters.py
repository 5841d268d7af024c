import django.core.validators
import django.db.models.deletion
from django.conf import settings
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("bots", "0002_origins"),
        ("seasons", "0001_initial"),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.AddField(
            model_name="round",
            name="tie_break_ids",
            field=models.JSONField(default=list),
        ),
        migrations.AddField(
            model_name="season",
            name="fault_rule",
            field=models.CharField(default="worst_rounds", max_length=20),
        ),
        migrations.AddField(
            model_name="season",
            name="keep_days",
            field=models.IntegerField(
                default=365,
                help_text="If an author deletes their account after the entries close, the entry's source and their line in the grade sheet stay until this long after the end. 0 keeps nothing.",
                validators=[
                    django.core.validators.MinValueValidator(0),
                    django.core.validators.MaxValueValidator(36500),
                ],
                verbose_name="days to keep assessed work",
            ),
        ),
        migrations.AddField(
            model_name="season",
            name="rosters_frozen",
            field=models.BooleanField(default=False),
        ),
        migrations.AddField(
            model_name="season",
            name="tie_breaks",
            field=models.CharField(default="apart", max_length=10),
        ),
        migrations.CreateModel(
            name="Roster",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("team_name", models.CharField(max_length=64)),
                ("bots", models.ManyToManyField(related_name="+", to="bots.bot")),
                (
                    "season",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="rosters",
                        to="seasons.season",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Member",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("username", models.CharField(max_length=150)),
                ("real_name", models.CharField(max_length=150)),
                ("roll_number", models.CharField(max_length=150)),
                (
                    "user",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                (
                    "roster",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="members",
                        to="seasons.roster",
                    ),
                ),
            ],
            options={
                "ordering": ["pk"],
            },
        ),
        migrations.AddField(
            model_name="entry",
            name="roster",
            field=models.ForeignKey(
                null=True,
                on_delete=django.db.models.deletion.SET_NULL,
                related_name="entries",
                to="seasons.roster",
            ),
        ),
    ]
