from datetime import timedelta
from typing import Any

from django.db import migrations


def give_founders_their_bots(apps: Any, _: Any) -> None:
    """When someone joined a team was not stored. But a bot was surely made alone if it is older
    than every member's account but the founder's, which was made together with the team."""
    for bot in apps.get_model("bots", "Bot").objects.filter(brought_by=None):
        members = list(bot.team.members.order_by("date_joined"))
        if not members or any(each.date_joined <= bot.created_at for each in members[1:]):
            continue
        is_founder = abs(members[0].date_joined - bot.team.created_at) < timedelta(seconds=5)
        if is_founder or len(members) == 1:
            bot.brought_by = members[0]
            bot.save(update_fields=["brought_by"])


class Migration(migrations.Migration):
    dependencies = [("bots", "0009_arrivals")]
    operations = [migrations.RunPython(give_founders_their_bots)]
