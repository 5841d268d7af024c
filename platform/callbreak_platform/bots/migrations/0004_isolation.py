from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("bots", "0003_fill_origins"),
    ]

    operations = [
        migrations.AddField(
            model_name="version",
            name="tried_under",
            field=models.JSONField(default=dict),
        ),
    ]
