from typing import Any

from django.db import migrations

JOB_KINDS = {"season": "season_set", "ladder": "ladder_set"}


def _checks(apps: Any) -> Any:
    return apps.get_model("seasons", "EntryCheck").objects.values_list("set", flat=True)


def give_unfinished_sets_a_job(apps: Any, _: Any) -> None:
    """One that was being played is queued again."""
    checks = set(_checks(apps))
    sets = apps.get_model("matches", "MatchSet").objects.exclude(status="finished")
    for each in sets.order_by("pk"):
        languages = set(each.entrants.values_list("version__language", flat=True)) - {"house"}
        matches = [f"match={match.pk}" for match in each.matches.order_by("pk")]
        each.job = apps.get_model("jobs", "Job").objects.create(
            kind="season_check" if each.pk in checks else JOB_KINDS.get(each.kind, each.kind),
            lane=each.kind,
            label=" ".join([f"set={each.pk}", *matches]),
            needs=" ".join(sorted(languages)),
            status="failed" if each.status == "failed" else "queued",
            paused=each.paused,
            attempts=each.attempts - (each.status == "running"),
            failure=each.failure,
            created_at=each.created_at,
        )
        each.save(update_fields=["job"])


def name_each_versions_trial(apps: Any, _: Any) -> None:
    tried = apps.get_model("matches", "Entrant").objects.filter(set__kind="trial", position=0)
    first = dict(
        tried.exclude(set__in=_checks(apps)).order_by("-set").values_list("version", "set")
    )
    trial = apps.get_model("matches", "Trial")
    trial.objects.bulk_create(
        (trial(version_id=version, set_id=each) for version, each in first.items()), batch_size=400
    )


class Migration(migrations.Migration):
    dependencies = [("matches", "0004_jobs"), ("seasons", "0004_remove_entry_members")]
    operations = [
        migrations.RunPython(give_unfinished_sets_a_job),
        migrations.RunPython(name_each_versions_trial),
    ]
