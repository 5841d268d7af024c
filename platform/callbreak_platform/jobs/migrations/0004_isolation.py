from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("jobs", "0003_worker_machine"),
    ]

    operations = [
        migrations.AddField(
            model_name="worker",
            name="isolation",
            field=models.CharField(default="", help_text="Its kind of sandbox.", max_length=20),
        ),
    ]
