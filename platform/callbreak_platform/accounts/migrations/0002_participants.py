from typing import Any

from django.db import migrations, models


def find_pure_organisers(apps: Any, schema_editor: Any) -> None:
    """An organiser with any sign of having taken part is a participant."""
    users = apps.get_model("accounts", "User").objects
    bots = apps.get_model("bots", "Bot").objects
    for user in users.filter(is_staff=True, real_name="", roll_number=""):
        if not bots.filter(team=user.team_id).exists():
            alone = users.filter(team=user.team_id).count() == 1
            users.filter(pk=user.pk).update(is_participant=not alone)


class Migration(migrations.Migration):
    dependencies = [("accounts", "0001_initial"), ("bots", "0001_initial")]

    operations = [
        migrations.AddField("user", "is_participant", models.BooleanField(default=True)),
        migrations.RunPython(find_pure_organisers, migrations.RunPython.noop),
    ]
