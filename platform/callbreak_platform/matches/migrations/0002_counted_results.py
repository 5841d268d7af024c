from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("matches", "0001_initial"),
    ]

    operations = [
        migrations.AddField(
            model_name="entrant",
            name="log_erased",
            field=models.BooleanField(default=False),
        ),
        migrations.AddField(
            model_name="matchset",
            name="logs_expired",
            field=models.BooleanField(default=False),
        ),
        migrations.AddField(
            model_name="seat",
            name="counted_place",
            field=models.PositiveSmallIntegerField(null=True),
        ),
        migrations.AddField(
            model_name="seat",
            name="counted_total",
            field=models.BigIntegerField(help_text="In tenths.", null=True),
        ),
        migrations.AddField(
            model_name="seat",
            name="disqualified",
            field=models.BooleanField(default=False),
        ),
    ]
