from django.conf import settings
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("seasons", "0013_fill_personal_extensions")]
    operations = [
        migrations.RemoveField("extension", "team"),
        migrations.AlterField(
            "extension",
            "user",
            models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="+"),
        ),
        migrations.AddConstraint(
            "extension", models.UniqueConstraint(fields=["season", "user"], name="one_extension")
        ),
    ]
