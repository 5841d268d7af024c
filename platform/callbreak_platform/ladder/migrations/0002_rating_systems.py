from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("ladder", "0001_initial"),
    ]

    operations = [
        migrations.AddField(
            model_name="ladder",
            name="fitted",
            field=models.PositiveBigIntegerField(default=0),
        ),
        migrations.AddField(
            model_name="ladder",
            name="system",
            field=models.CharField(default="trueskill", max_length=20),
        ),
        migrations.AddField(
            model_name="standing",
            name="gap_errors",
            field=models.JSONField(default=list),
        ),
    ]
