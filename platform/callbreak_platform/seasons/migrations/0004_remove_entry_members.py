from django.db import migrations


class Migration(migrations.Migration):
    dependencies = [("seasons", "0003_fill_rosters")]
    operations = [migrations.RemoveField(model_name="entry", name="members")]
