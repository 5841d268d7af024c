import django.core.validators
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("seasons", "0006_stages"),
    ]

    operations = [
        migrations.AddField(
            model_name="season",
            name="decider",
            field=models.BooleanField(
                default=False,
                help_text="After the last round, the leaders play on until one is clearly ahead. For a Swiss season or a round robin.",
                verbose_name="end with a decider",
            ),
        ),
        migrations.AddField(
            model_name="season",
            name="decider_cap",
            field=models.IntegerField(
                default=100,
                help_text="If no bot is clearly ahead by then, the one in front wins.",
                validators=[
                    django.core.validators.MinValueValidator(1),
                    django.core.validators.MaxValueValidator(400),
                ],
                verbose_name="most sets in the decider",
            ),
        ),
        migrations.AddField(
            model_name="season",
            name="decider_ids",
            field=models.JSONField(default=list),
        ),
    ]
