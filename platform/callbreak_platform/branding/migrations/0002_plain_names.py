from django.db import migrations


class Migration(migrations.Migration):
    dependencies = [("event", "0001_initial")]

    # A model's table is named first, so that it keeps that name when the model gets its new one.
    operations = [
        migrations.AlterModelTable("Event", "event_event"),
        migrations.RenameModel("Event", "Branding"),
    ]
