from django.db import migrations


class Migration(migrations.Migration):
    dependencies = [("seasons", "0010_fill_log_facts")]

    operations = [migrations.RemoveField("LogEntry", "by")]
