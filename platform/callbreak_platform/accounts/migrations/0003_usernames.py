from typing import Any

from django.db import migrations, models

from callbreak_platform.accounts.usernames import validate_username
from callbreak_platform.names import name_key


def fill_in(apps: Any, schema_editor: Any) -> None:
    users = apps.get_model("accounts", "User").objects
    for pk, username in list(users.values_list("pk", "username")):
        users.filter(pk=pk).update(key=name_key(username))
    # Only an organiser can have written to the admin's log, even one who is no longer one.
    admin_log = apps.get_model("admin", "LogEntry").objects
    if users.filter(is_staff=True).exists() or admin_log.exists():
        apps.get_model("accounts", "Policy").objects.update(has_had_organiser=True)


class Migration(migrations.Migration):
    dependencies = [("accounts", "0002_participants"), ("admin", "0001_initial")]

    operations = [
        migrations.AlterField(
            "user",
            "username",
            models.CharField(max_length=150, unique=True, validators=[validate_username]),
        ),
        migrations.AddField("user", "key", models.TextField(default="", editable=False)),
        migrations.AddField(
            "policy", "has_had_organiser", models.BooleanField(default=False, editable=False)
        ),
        migrations.RunPython(fill_in, migrations.RunPython.noop),
    ]
