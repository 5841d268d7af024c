from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("jobs", "0002_shares"),
    ]

    operations = [
        migrations.AddField(
            model_name="worker",
            name="architecture",
            field=models.CharField(default="", max_length=64),
        ),
        migrations.AddField(
            model_name="worker", name="python_packages", field=models.JSONField(default=dict)
        ),
    ]
