from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("jobs", "0006_lease"),
    ]

    operations = [
        migrations.AlterField(
            model_name="job",
            name="lane",
            field=models.CharField(
                choices=[
                    ("trial", "Trial"),
                    ("season", "Season"),
                    ("challenge", "Challenge"),
                    ("ladder", "Ladder"),
                    ("review", "Review"),
                    ("climb", "Climb"),
                    ("run", "Run"),
                ],
                max_length=10,
            ),
        ),
        migrations.AlterField(
            model_name="laneshare",
            name="lane",
            field=models.CharField(
                choices=[
                    ("trial", "Trial"),
                    ("season", "Season"),
                    ("challenge", "Challenge"),
                    ("ladder", "Ladder"),
                    ("review", "Review"),
                    ("climb", "Climb"),
                    ("run", "Run"),
                ],
                max_length=10,
                primary_key=True,
                serialize=False,
            ),
        ),
        migrations.AlterField(
            model_name="teamshare",
            name="lane",
            field=models.CharField(
                choices=[
                    ("trial", "Trial"),
                    ("season", "Season"),
                    ("challenge", "Challenge"),
                    ("ladder", "Ladder"),
                    ("review", "Review"),
                    ("climb", "Climb"),
                    ("run", "Run"),
                ],
                max_length=10,
            ),
        ),
    ]
