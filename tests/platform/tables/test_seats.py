"""Who has a seat: coming back to it, freeing it, and the name that it shows."""

import pytest

from callbreak_platform.accounts.models import User
from tests.platform.factories import Person
from tests.platform.tables.seats import TWO, Seat, ask, play_on, sit

FRIENDS = ["me", "open", "open", "open"]


def test_the_invitation_leads_a_seated_friend_back_and_nobody_else_in(visitor, asha):
    host, guest = sit(visitor, FRIENDS), Person(None)
    link, table = f"/play/join/?code={host.invitation}", f"/tables/{host.id}/"
    assert guest.browser.get(link).status_code == 200
    guest.browser.post(link, {"code": host.invitation, "name": "Mina"})
    key = host.invite("", asha).key
    assert guest.browser.get(link).url == table
    host.post("start")
    assert guest.browser.get(link).url == asha.browser.get(link).url == table
    assert host.invite("", asha).key == key
    stranger = Person(None)
    assert stranger.browser.get(link).status_code == 200
    assert (
        "may have begun" in stranger.browser.post(link, {"code": host.invitation, "name": "E"}).text
    )


def test_only_the_host_frees_a_seat_and_only_before_the_deal(visitor):
    host = sit(visitor, FRIENDS)
    dead, other = host.invite("Mina"), host.invite("Ravi")
    assert other.post("free", seat=dead.seat).status_code == 400
    assert [host.post("free", seat=n).status_code for n in (host.seat, 4)] == [400, 400]
    request = {"seat": dead.seat, "mark": host.state()["mark"]}
    for _ in range(2):
        assert host.post("free", **request).json()["seats"][dead.seat]["kind"] == "open"
    again = host.invite("Mina")
    assert (again.seat, dead.get().status_code) == (dead.seat, 403)
    assert host.post("free", **request).status_code == 409
    host.post("start")
    assert host.post("free", seat=again.seat).status_code == 400
    assert again.state()["view"]["hand"]


@pytest.mark.parametrize(
    "name", ["You", " yOU ", "Y0u", "You.", "Y\u043eu", "0rganiser", "MAYA", "M\u0430ya", "Dr Rai"]
)
def test_nobody_takes_the_name_of_an_organiser_or_the_reader(visitor, asha, name):
    Person("maya", staff=True)
    User.objects.filter(username="maya").update(real_name="Dr. Rai")
    body = {"invitation": sit(visitor, TWO).invitation, "name": name}
    for answer in (
        ask(visitor, name=name),
        ask(asha, name=name),
        visitor.post("tables/join/", body),
    ):
        assert "could be taken for someone else" in answer.json()["detail"]


@pytest.mark.parametrize("username", ["you", "Organiser", "stand-in"])
def test_signing_up_under_such_a_name_does_not_bring_it_to_a_table(username):
    person = Person(username)
    assert ask(person, name=username).status_code == 400
    assert sit(person).state()["seats"][0]["name"] == "Player"


def test_guests_are_marked_and_none_imitates_a_neighbour(visitor):
    host = sit(Person("maya", staff=True), FRIENDS, name="Maya")
    host.invite("Youssef"), host.invite("\U0001f600")
    body = {"invitation": host.invitation, "name": "Y\u043eussef"}
    assert "looks the same" in visitor.post("tables/join/", body).json()["detail"]
    assert [each["guest"] for each in host.post("start").json()["seats"]] == [
        False,
        True,
        True,
        False,
    ]


def test_playing_again_keeps_a_name_that_an_organiser_has_since_taken(visitor):
    play_on(seat := sit(visitor, name="Maya"))
    Person("maya", staff=True)
    assert Seat(seat.post("again")).state()["seats"][0]["name"] == "Maya"
