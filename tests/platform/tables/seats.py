"""A person in a seat, who plays through the API."""

from datetime import timedelta

from django.db.models import F
from django.utils import timezone
from rest_framework.test import APIClient

from callbreak_platform.tables import clocks
from callbreak_platform.tables.live import load
from callbreak_platform.tables.models import Table
from callbreak_platform.tables.queries import unclaimed
from callbreak_platform.work.table_bots import HostedTable
from tests.platform.factories import Person

ALONE = ["me", "house:steady", "house:simple", "house:greedy"]
TWO = ["me", "house:steady", "open", "house:simple"]
ONE_ROUND = {"rounds": 1}


class Seat:
    def __init__(self, response):
        assert response.status_code == 201, response.json()
        self.__dict__.update(response.json())
        self.api = APIClient(HTTP_X_SEAT_KEY=self.key)
        # Every byte that the site has sent to this seat.
        self.heard = [response.content]

    def get(self, path=""):
        return self._hear(self.api.get(f"/api/v1/tables/{self.id}/{path}"))

    def post(self, path, **body):
        return self._hear(self.api.post(f"/api/v1/tables/{self.id}/{path}/", body, format="json"))

    def _hear(self, response):
        self.heard.append(response.content)
        return response

    def state(self):
        return self.get().json()

    def next_move(self):
        """Its first legal card or a call of 3, or None if it is not to move."""
        state = self.state()
        if request := state["request"]:
            move = {"call": 3} if request["type"] == "call" else {"card": request["legal"][0]}
            return {"turn": state["turn"], **move}
        return None

    def move(self):
        if move := self.next_move():
            assert self.post("moves", **move).status_code == 200
        return bool(move)

    def invite(self, name, person=None):
        body = {"invitation": self.invitation, "name": name}
        return Seat((person or Person(None)).post(f"tables/{self.id}/join/", body))

    def age(self, **time):
        """As if that much time had passed."""
        fields = ("created_at", "changed_at", "due_at", "leased_until")
        earlier = {field: F(field) - timedelta(**time) for field in fields}
        Table.objects.filter(pk=self.id).update(**earlier)

    def live(self):
        return load(self.id)


def run_clocks():
    """One tick of a site that has been up all along."""
    clocks.tick(timezone.now())


def ask(person, seats=ALONE, **more):
    rules = {} if "match" in more else {"rules": ONE_ROUND}
    return person.post("tables/", {"seats": seats, **rules, **more})


def sit(person, seats=ALONE, **more):
    return Seat(ask(person, seats, **more))


class Worker:
    """A worker's part in one table, on the test's own thread."""

    def __init__(self, seat, name="here", **options):
        self._id, self._name = seat.id, name
        self._hosted = HostedTable(seat.live().table, name, lambda: None, **options)

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self._hosted.close()

    def move(self):
        unclaimed().filter(pk=self._id).take(self._name)
        before = load(self._id).turn
        self._hosted.play()
        return load(self._id).turn != before


def play_on(*players, rounds_of_turns=1000):
    """Until nobody can move."""
    for _ in range(rounds_of_turns):
        if not any([player.move() for player in players]):  # noqa: C419 (each must have its go)
            return
