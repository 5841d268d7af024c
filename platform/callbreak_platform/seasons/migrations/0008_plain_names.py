from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("seasons", "0007_decider")]

    # A model's table is named first, so that it keeps that name when the model gets its new one.
    operations = [
        migrations.AlterModelTable("Act", "seasons_act"),
        migrations.RenameModel("Act", "LogEntry"),
        migrations.AlterField(
            "LogEntry",
            "season",
            models.ForeignKey("seasons.season", models.CASCADE, related_name="log"),
        ),
    ]
