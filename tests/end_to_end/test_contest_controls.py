"""An organiser's controls, on PostgreSQL behind PgBouncer, TLS Redis and S3, with two workers."""

import subprocess

import pytest

from tests.cluster import Cluster
from tests.live_site import wait_for
from tests.services import PgBouncer, Redis, certify

pytestmark = pytest.mark.slow

# libfaketime would also shift the processor clocks by which bots are timed.
SHIFTED_CLOCK = """
#include <sys/syscall.h>
#include <time.h>
#include <unistd.h>

int clock_gettime(clockid_t clock, struct timespec *now) {
    int failed = syscall(SYS_clock_gettime, clock, now);
    if (!failed && clock == CLOCK_REALTIME) now->tv_sec += SECONDS;
    return failed;
}
"""


def with_clock_ahead(seconds, folder):
    """A command's prefix that shifts its time of day, and no other clock."""
    library = folder / f"ahead-{seconds}.so"
    build = ["gcc", "-shared", "-fPIC", f"-DSECONDS={seconds}", "-o", library, "-xc", "-"]
    subprocess.run(build, input=SHIFTED_CLOCK, text=True, check=True)
    return ["env", f"LD_PRELOAD={library}"]


@pytest.fixture
def site(tmp_path):
    with Cluster(tmp_path / "site") as site:
        pooler = site.stack.enter_context(PgBouncer(site.postgres))
        site.environment["CALLBREAK_DATABASE_URL"] = f"{pooler.url}?disable_server_side_cursors=1"
        certificate, key = certify(tmp_path)
        redis = site.stack.enter_context(Redis(certificate, key))
        site.environment["CALLBREAK_REDIS_URL"] = f"{redis.url}?ssl_ca_certs={certificate}"
        # Both are ahead, so that nothing is played if a wake-up can seem old.
        site.launch("worker-1", "--workers", "1", under=with_clock_ahead(15, tmp_path))
        site.launch("worker-2", "--workers", "1", under=with_clock_ahead(20, tmp_path))
        yield site.start("web", "scheduler")


def open_season(api, bots, **settings):
    settings |= {"rules": {"rounds": 1}, "format": "swiss", "entries_per_team": len(bots)}
    path = f"seasons/{api.tell('seasons/', settings)['id']}/"
    return path, [api.tell(f"{path}entries/", {"bot": bot["id"]})["id"] for bot in bots]


def matches_of(api, season):
    return [row["status"] for row in api.rows("matches/", season=season.split("/")[1])]


def start(api, season):
    api.tell(f"{season}start/")
    wait_for(lambda: api.json(season)["status"] == "running")


def test_each_control_holds_with_two_workers_whose_clocks_are_wrong(site):
    api = site.add_user("organiser", "--staff")
    api.play_ladder(0)
    wait_for(lambda: api.post("seasons/1/cancel/").is_success)  # The exhibition.
    api.tell("ladders/", {"rules": {"rounds": 1}})
    bots = [api.post_bot(f"bot {number}").json() for number in range(4)]
    wait_for(lambda: {row["status"] for row in api.rows("bots/", search="bot ")} == {"active"})
    assert "s ahead of the database's" in site.output()

    cup, entries = open_season(api, bots, name="Cup", rounds=2, sets_per_table=4, private_rounds=1)
    start(api, cup)
    api.tell(f"{cup}pause/")
    wait_for(lambda: "running" not in matches_of(api, cup))
    held = matches_of(api, cup)
    # A season's sets go before a ladder's, and only the scheduler seats one of those.
    rated = len(api.rows("matches/", kind="ladder"))
    api.play_ladder(rated // 4 + 1)
    wait_for(lambda: len(api.rows("matches/", kind="ladder", outcome="finished")) > rated)
    assert matches_of(api, cup) == held
    assert "queued" in held

    api.tell(f"{cup}entries/{entries[0]}/withdraw/", {"reason": "Asked to leave."})
    api.tell(f"{cup}resume/")
    wait_for(lambda: "finished" in matches_of(api, cup))
    api.tell(f"{cup}entries/{entries[1]}/disqualify/", {"reason": "Copied."})
    wait_for(lambda: api.post(f"{cup}reveal/", json={"round": 2}).is_success)
    assert api.post(f"{cup}reveal/", json={"round": 2}).status_code == 400
    assert api.json(cup)["status"] == "finished"
    ranked = {
        row["bot"]["id"]: row["matches"] for row in api.rows(f"{cup}standings/") if row["rank"]
    }
    assert ranked == {bot["id"]: 2 * 4 * 4 for bot in bots[2:]}
    (site.folder / "cup.jsonl").write_bytes(site.api().get(f"{cup}download/").content)
    assert site.run("verify", "cup.jsonl").stdout.startswith("The season holds")

    plate, _ = open_season(api, bots, name="Plate", rounds=2, sets_per_table=6)
    start(api, plate)
    wait_for(lambda: "running" in matches_of(api, plate))
    assert api.tell(f"{plate}cancel/")["status"] == "cancelled"
    wait_for(lambda: not {"queued", "running"} & set(matches_of(api, plate)))
    assert api.rows("matches/", outcome="faults") == []
    assert site.is_healthy()
    assert all(part.poll() is None for part in site.parts.values())
