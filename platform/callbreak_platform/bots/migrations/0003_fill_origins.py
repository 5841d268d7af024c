from typing import Any

from django.db import migrations


def name_the_originals(apps: Any, _: Any) -> None:
    """A version that was made active again shares its file with the first one."""
    first: dict[str, int] = {}
    versions = apps.get_model("bots", "Version").objects.exclude(file="")
    for pk, file, number in list(versions.order_by("pk").values_list("pk", "file", "number")):
        if first.setdefault(file, number) != number:
            versions.filter(pk=pk).update(copy_of=first[file])


def tell_held_from_retired(apps: Any, _: Any) -> None:
    played = apps.get_model("bots", "Version").objects.filter(status="passed", held=False)
    retired = apps.get_model("bots", "Bot").objects.filter(status="retired", voided=False)
    retired.exclude(pk__in=played.values("bot")).update(status="held")


class Migration(migrations.Migration):
    dependencies = [("bots", "0002_origins")]
    operations = [
        migrations.RunPython(name_the_originals),
        migrations.RunPython(tell_held_from_retired),
    ]
