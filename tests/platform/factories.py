"""People, bots and played sets for the site's tests."""

import random
from datetime import timedelta
from typing import NamedTuple

from django.core.files.uploadedfile import SimpleUploadedFile
from django.db.models.functions import Now
from django.test import Client
from rest_framework.test import APIClient

from callbreak_arena.dealing import SeededDeals
from callbreak_arena.house import HOUSE_BOTS, PREFIX
from callbreak_arena.house.strategy import Strategy
from callbreak_arena.referee.match import referee_match
from callbreak_arena.referee.play import Played, seated
from callbreak_arena.referee.seats import StrategySeat
from callbreak_platform.accounts.models import User
from callbreak_platform.accounts.tokens import issue_token
from callbreak_platform.bots.house import table_fillers
from callbreak_platform.bots.models import Bot
from callbreak_platform.jobs import queue
from callbreak_platform.ladder.models import Ladder, LadderSet
from callbreak_platform.ladder.scheduling import top_up
from callbreak_platform.matches.actions import seat_set
from callbreak_platform.matches.models import MatchSet, Worker
from callbreak_platform.work import playing
from tests.uploads import FIRST_LEGAL

LANGUAGES = ["house", "python"]


class Person:
    """Someone with a browser and an API client. With no name, a visitor."""

    def __init__(self, name, staff=False):
        self.browser, self.api = Client(), APIClient()
        if name:
            self.user = User.objects.create_user(name, is_staff=staff, is_superuser=staff)
            self.browser.force_login(self.user)
            self.api.credentials(HTTP_AUTHORIZATION=f"Token {issue_token(self.user)}")

    def get(self, path, **params):
        return self.api.get(f"/api/v1/{path}", params)

    def rows(self, path, **params):
        return self.get(path, **params).json()["results"]

    def post(self, path, body=None):
        return self.api.post(f"/api/v1/{path}", body, format="json")

    def patch(self, path, body):
        return self.api.patch(f"/api/v1/{path}", body, format="json")

    def page(self, path, **params):
        response = self.browser.get(path, params)
        assert response.status_code == 200, path
        return response.text

    def upload(self, name, source=FIRST_LEGAL, file_name="bot.py", **fields):
        file = SimpleUploadedFile(file_name, source)
        return self.api.post("/api/v1/bots/", {"name": name, "file": file, **fields})

    def upload_version(self, bot, source=FIRST_LEGAL, **fields):
        file = SimpleUploadedFile("bot.py", source)
        return self.api.post(f"/api/v1/bots/{bot.pk}/versions/", {"file": file, **fields})

    def active_bot(self, name, source=FIRST_LEGAL):
        response = self.upload(name, source)
        assert response.status_code == 201, response.json()
        work_off()
        return Bot.objects.get(pk=response.json()["id"])


def claim():
    return queue.claim_next("here", LANGUAGES)


def work_off():
    """Plays all that is queued, as a worker would."""
    while job := claim():
        playing.work_on(job)


def queue_ladder_set(table=None):
    ladder = Ladder.current()
    match_set = seat_set(MatchSet.Kind.LADDER, table or table_fillers(), ladder)
    LadderSet.objects.create(set=match_set, ladder=ladder)
    return match_set


def play_ladder(turns):
    """In each turn the scheduler seats one set, if the ladder wants one, and it is played."""
    rng = random.Random(turns)
    for _ in range(turns):
        Worker.objects.update(seen_at=Now())
        # Sets that have only just ended would have the scheduler queue more at a time.
        MatchSet.objects.filter(status="finished").update(finished_at=Now() - timedelta(minutes=1))
        top_up(rng)
        work_off()


def streamed(response):
    return b"".join(response.streaming_content)


# In process, an upload plays as the house bot that its source names, or else as `simple`. One that
# says "cheat" plays a card that it does not hold once its trial is over.
class _Player(NamedTuple):
    name: str
    strategy: Strategy
    cheats: bool


def play_in_process(monkeypatch):
    def program_of(version):
        if version.is_house:
            # The champion would take a second for each set.
            word = version.bot.name.removeprefix(PREFIX).replace("search", "steady")
        else:
            with version.file.open("rb") as file:
                word = file.read().decode().strip("# \n")
        return _Player(
            version.bot.name, HOUSE_BOTS.get(word, HOUSE_BOTS["simple"]), word == "cheat"
        )

    def play_match(players, rules, limits, seed, **options):
        seats = [StrategySeat(player.strategy, rules) for player in players]
        names = [player.name for player in players]
        replay = referee_match(seats, names, rules, limits, SeededDeals(seed), **options)
        return Played(replay, [f"the log of {name}" for name in names])

    def play_set(players, rules, limits, seed, **options):
        cheat = Strategy(HOUSE_BOTS["simple"].call, lambda *_: "no card")
        players = [each._replace(strategy=cheat) if each.cheats else each for each in players]
        return [play_match(seated(players, k), rules, limits, seed, **options) for k in range(4)]

    for function in (program_of, play_match, play_set):
        monkeypatch.setattr(playing, function.__name__, function)
