from django.conf import settings
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("seasons", "0011_remove_log_usernames"),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]
    operations = [
        migrations.CreateModel(
            "WebProcess",
            [
                ("name", models.CharField(max_length=32, primary_key=True, serialize=False)),
                ("answered_until", models.DateTimeField()),
                ("seen_at", models.DateTimeField()),
            ],
        ),
        migrations.AddField("season", "enters_every_team", models.BooleanField(default=False)),
        migrations.AddField(
            "season", "stayed_out", models.ManyToManyField("accounts.team", related_name="+")
        ),
        migrations.AddField("roster", "is_open", models.BooleanField(default=False)),
        migrations.AddField("member", "has_extension", models.BooleanField(default=False)),
        migrations.RemoveConstraint("extension", "one_extension"),
        migrations.AddField(
            "extension",
            "user",
            models.ForeignKey(
                settings.AUTH_USER_MODEL, models.CASCADE, null=True, related_name="+"
            ),
        ),
    ]
