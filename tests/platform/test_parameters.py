from types import SimpleNamespace

import msgspec
import pytest

from callbreak_cli.remote.matches import add_parameters
from callbreak_platform.bots.house import table_fillers
from callbreak_platform.bots.models import Bot, Version
from callbreak_platform.matches.results import logs_of, replay_of
from callbreak_platform.workflows.erasing import erase_what_is_not_kept
from tests.platform.factories import queue_ladder_set, work_off
from tests.uploads import TUNED, zipped

VALUES = {"secret_word": "hush", "call": 4, "big": 1e20}
TOML = b'[parameters]\nsecret_word = "hush"\ncall = 4\nbig = 1e20\n'


@pytest.mark.slow
def test_a_site_gives_a_bot_its_values_and_shows_them_to_its_team_alone(asha, bikram, visitor):
    upload = zipped({"bot.py": TUNED, "bot.toml": TOML})
    bot = Bot.objects.get(pk=asha.upload("tuned", upload, "bot.zip").json()["id"])
    work_off()
    match = queue_ladder_set([bot.versions.get(), *table_fillers()[:3]]).matches.get(number=0)
    work_off()
    match = type(match).objects.get(pk=match.pk)
    replay = replay_of(match)
    assert replay.rounds[0].calls[0] == 4

    private = f"/matches/{match.pk}/private.json"
    (own,) = asha.browser.get(private).json()["seats"]
    assert own["parts"][0]["request"] == logs_of(match)[0].splitlines()[1]

    paths = [f"/matches/{match.pk}/{name}" for name in ("", "story.json", "page.html")]
    paths += [f"/api/v1/matches/{match.pk}/replay/", f"/api/v1/bots/{bot.pk}/"]
    for person in (bikram, visitor):
        assert not any("hush" in person.page(path) for path in paths)
        assert person.get(f"bots/{bot.pk}/versions/").status_code in (401, 403)

    def get(path, shape, **query):
        return msgspec.json.decode(asha.get(path, **query).content, type=shape)

    add_parameters(SimpleNamespace(get=get), replay, [0])
    assert [seat.parameters for seat in replay.seats] == [VALUES, None, None, None]


def test_a_version_that_is_made_active_again_keeps_its_values_until_it_is_deleted(asha):
    upload = zipped({"bot.py": TUNED, "bot.toml": TOML})
    bot = asha.upload("tuned", upload, "bot.zip", hold=True).json()["id"]
    work_off()
    assert asha.post(f"bots/{bot}/versions/1/activate/").json()["parameters"] == VALUES
    work_off()
    asha.post("me/delete/", {"password": ""})
    erase_what_is_not_kept()
    assert [version.parameters for version in Version.objects.filter(bot=bot)] == [{}, {}]
