"""Runs on a real site."""

import pytest

from tests.live_site import wait_for
from tests.uploads import FIRST_LEGAL


@pytest.mark.slow
def test_a_run_plays_while_another_job_holds_the_only_slot(quiet_site):
    api = quiet_site.start().add_user("asha")
    # Its trial holds the slot for half a minute.
    bot = api.post_bot("sleeper", b"import time\ntime.sleep(600)\n").json()["id"]
    wait_for(lambda: api.json(f"bots/{bot}/versions/")["results"][0]["status"] == "on_trial")

    path = f"runs/{api.tell('runs/', {'files': {'bot.py': FIRST_LEGAL.decode()}})['id']}/"
    wait_for(lambda: api.json(path)["status"] == "finished")
    assert "a private thought" in api.json(path)["log"]
    assert api.json(f"bots/{bot}/")["status"] == "pending"
