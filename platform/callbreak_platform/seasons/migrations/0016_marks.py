from typing import Any

from django.db import migrations, models


def keep_the_rule_of_begun_seasons(apps: Any, _: Any) -> None:
    begun = apps.get_model("seasons", "Season").objects.exclude(planned_rounds=None)
    begun.update(gauntlet_ranking="points")


class Migration(migrations.Migration):
    dependencies = [("seasons", "0015_starter_code")]

    operations = [
        migrations.AddField("member", "former_id", models.BigIntegerField(null=True)),
        migrations.AddField("season", "stored_marks", models.JSONField(default=dict)),
        migrations.AddField(
            "season", "gauntlet_ranking", models.CharField(default="margin", max_length=10)
        ),
        migrations.RunPython(keep_the_rule_of_begun_seasons, migrations.RunPython.noop),
    ]
