from django.db import migrations, models
from django.utils import timezone


class Migration(migrations.Migration):
    dependencies = [("bots", "0008_budget")]
    operations = [
        migrations.AlterField("version", "created_at", models.DateTimeField(default=timezone.now))
    ]
