from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("bots", "0005_fill_isolation"),
    ]

    operations = [
        migrations.AddField(
            model_name="version",
            name="parameters_json",
            field=models.TextField(default="{}"),
        ),
    ]
