"""Commands that take a file of replays take a site's match too."""

from pathlib import Path

from callbreak_platform.bots.house import table_fillers
from tests.cli.command_line import callbreak
from tests.platform.factories import queue_ladder_set, work_off


def test_review_and_view_take_a_link_or_a_number(
    live_server, visitor, in_process, tmp_path, monkeypatch
):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("XDG_CONFIG_HOME", str(tmp_path))
    match = queue_ladder_set(table_fillers()).matches.first()
    work_off()
    Path("match.json").write_bytes(visitor.get(f"matches/{match.pk}/replay/").content)
    link = f"{live_server.url}{match.get_absolute_url()}#round=1"

    from_file = callbreak("review", "match.json", "--seat", "0", "--json")
    assert '"matches": 1' in from_file.stdout
    assert callbreak("review", link, "--seat", "0", "--json").stdout == from_file.stdout

    callbreak("view", "match.json", "--out", "file.html")
    callbreak("view", str(match.pk), "--site", live_server.url, "--out", "site.html")
    assert Path("site.html").read_bytes() == Path("file.html").read_bytes()
