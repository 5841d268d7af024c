from django.db import migrations


class Migration(migrations.Migration):
    dependencies = [("matches", "0005_fill_jobs")]
    operations = [
        migrations.RemoveIndex(model_name="matchset", name="set_queue"),
        migrations.RemoveField(model_name="matchset", name="attempts"),
        migrations.RemoveField(model_name="matchset", name="claim"),
        migrations.RemoveField(model_name="matchset", name="due_at"),
        migrations.RemoveField(model_name="matchset", name="failure"),
        migrations.RemoveField(model_name="matchset", name="paused"),
        migrations.RemoveField(model_name="matchset", name="priority"),
        migrations.RemoveField(model_name="matchset", name="status"),
        migrations.RemoveField(model_name="matchset", name="worker"),
    ]
