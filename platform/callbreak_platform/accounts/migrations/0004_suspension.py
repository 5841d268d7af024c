from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("accounts", "0003_usernames"),
    ]

    operations = [
        migrations.AddField(
            model_name="team",
            name="suspended",
            field=models.BooleanField(default=False, editable=False),
        ),
    ]
