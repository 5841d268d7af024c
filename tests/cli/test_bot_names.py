import pytest

from tests.cli.command_line import callbreak, write_bot


@pytest.mark.slow
def test_two_students_can_both_submit_a_folder_named_mybot(quiet_site, tmp_path, monkeypatch):
    site, folder = quiet_site.start(), write_bot(tmp_path / "mybot" / "bot.py").parent
    monkeypatch.setenv("XDG_CONFIG_HOME", str(tmp_path / "config"))
    monkeypatch.setenv("CALLBREAK_SITE", site.url)

    def sign_in(username):
        api = site.add_user(username)
        monkeypatch.setenv("CALLBREAK_TOKEN", api.headers["Authorization"].split()[1])
        return api.json("me/")["team"]["id"]

    sign_in("first")
    assert "Version 1 of mybot passed" in callbreak("submit", folder).stdout

    name = f"mybot-team{sign_in('second')}"
    assert "another team's name" in callbreak("submit", folder, "--name", "mybot").stderr
    submitted = callbreak("submit", folder)
    assert f"yours is {name}" in submitted.stderr
    assert f"Version 1 of {name} passed" in submitted.stdout
    assert f"Version 2 of {name} passed" in callbreak("submit", folder, "--hold").stdout
    assert "passed, held" in callbreak("versions", "mybot").stdout
    assert "/sets/" in callbreak("challenge", "mybot", "mybot", "--version", 2).stdout
    assert f"Version 3 of {name} passed" in callbreak("activate", "mybot", 2).stdout
