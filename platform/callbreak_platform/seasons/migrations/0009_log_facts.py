import django.db.models.deletion
from django.conf import settings
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("seasons", "0008_plain_names"), ("accounts", "0007_plain_names")]

    operations = [
        migrations.RenameField("LogEntry", "text", "note"),
        migrations.AddField("LogEntry", "kind", models.CharField(default="", max_length=40), False),
        migrations.AddField("LogEntry", "values", models.JSONField(default=dict)),
        migrations.AddField("LogEntry", "by_site", models.BooleanField(default=False)),
        migrations.AddField(
            "LogEntry",
            "user",
            models.ForeignKey(
                null=True,
                on_delete=django.db.models.deletion.SET_NULL,
                related_name="+",
                to=settings.AUTH_USER_MODEL,
            ),
        ),
    ]
