from typing import Any

from django.db import migrations


def note_the_only_kind_there_was(apps: Any, _: Any) -> None:
    passed = apps.get_model("bots", "Version").objects.filter(status="passed")
    passed.exclude(language="house").update(tried_under={"namespaces": True})
    waiting = apps.get_model("jobs", "Job").objects.exclude(status="finished").exclude(needs="")
    for job in waiting.exclude(kind="trial"):
        job.needs += " sandbox=namespaces"
        job.save(update_fields=["needs"])


class Migration(migrations.Migration):
    dependencies = [("bots", "0004_isolation"), ("matches", "0006_remove_queue_fields")]
    operations = [migrations.RunPython(note_the_only_kind_there_was)]
