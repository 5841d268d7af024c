from callbreak_platform.bots.models import Version
from callbreak_platform.workflows import trials
from tests.platform.factories import work_off
from tests.uploads import FIRST_LEGAL, zipped


def test_a_trial_under_landlock_names_a_call_that_fails_there(asha, monkeypatch):
    monkeypatch.setattr(trials, "isolation_in_use", lambda: "landlock")
    files = {"bot.py": FIRST_LEGAL, "table.py": b"multiprocessing.Manager()"}
    asha.upload("mine", zipped(files), "bot.zip")
    work_off()
    message = Version.objects.get(bot__name="mine").message
    assert message.startswith("It passed")
    assert "'table.py' uses multiprocessing.Manager" in message
