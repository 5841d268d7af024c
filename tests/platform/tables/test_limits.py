"""What stops tables from using the site up."""

from callbreak_platform.accounts.models import SiteSettings
from callbreak_platform.budget.costs import Cost
from callbreak_platform.tables import upkeep
from callbreak_platform.tables.models import Table
from callbreak_platform.tables.players import Player
from tests.platform.factories import set_limit
from tests.platform.tables.seats import ALONE, ask, play_on, sit

WITH_A_FRIEND = ["me", "open", "house:steady", "house:steady"]


def test_a_person_has_five_tables_in_play_and_an_idle_one_does_not_count(asha, bikram):
    seats = [sit(asha) for _ in range(5)]
    assert [ask(each).status_code for each in (asha, bikram)] == [429, 201]
    seats[0].age(minutes=11)
    assert ask(asha).status_code == 201
    seats[1].post("leave")
    assert seats[0].move()


def test_an_address_has_its_limit_and_a_full_site_says_so(visitor):
    SiteSettings.objects.update(tables_per_address=2, tables_at_once=3)
    answers = [
        visitor.api.post("/api/v1/tables/", {"seats": ALONE}, "json", REMOTE_ADDR=f"127.0.0.{n}")
        for n in (1, 1, 1, 2, 3)
    ]
    assert [each.status_code for each in answers] == [201, 201, 429, 201, 503]
    assert "The site is full" in answers[-1].json()["detail"]
    page = visitor.browser.post("/play/now/")
    assert (page.status_code, "tables in play, which is 2" in page.text) == (429, True)


def test_leaving_tables_does_not_get_round_the_daily_limits(asha, visitor, monkeypatch):
    set_limit(monkeypatch, Cost.TABLE, "person", 1)
    set_limit(monkeypatch, Cost.TABLE, "address", 2)
    SiteSettings.objects.update(tables_per_address=1)
    for person in (asha, visitor):
        sit(person).post("leave")
        upkeep.tidy_tables()
        assert "in the last 24 hours" in ask(person).json()["detail"]


def test_one_ipv6_network_is_one_address():
    same, too, other = (Player(None, each) for each in ("fd00::1", "fd00::2", "fd00:0:0:1::1"))
    assert same.address_hash == too.address_hash != other.address_hash


def test_a_match_has_at_most_twenty_rounds(visitor):
    assert [ask(visitor, rules={"rounds": n}).status_code for n in (20, 21)] == [201, 400]


def test_with_play_off_nobody_sits_down_but_a_match_can_be_finished(visitor, organiser):
    playing, waiting = sit(visitor), sit(visitor, WITH_A_FRIEND)
    assert organiser.patch("policy/", {"play_is_on": False}).status_code == 200
    assert "turned play off" in ask(visitor).json()["detail"]
    joining = visitor.post("tables/join/", {"invitation": waiting.invitation, "name": "Mina"})
    assert "turned play off" in joining.json()["detail"]
    assert "turned play off" in visitor.page("/play/")
    assert playing.move()


def test_idle_tables_are_let_go_and_then_deleted(visitor):
    seats = [sit(visitor), sit(visitor, WITH_A_FRIEND)]

    def after(**time):
        for seat in seats:
            seat.age(**time)
        upkeep.let_idle_tables_go()
        upkeep.tidy_tables()
        return [seat.state().get("status") for seat in seats]

    assert after(minutes=59) == ["playing", "waiting"]
    assert after(minutes=2) == ["playing", "abandoned"]
    assert after(hours=23, minutes=30) == ["abandoned", "abandoned"]
    assert set(Table.objects.values_list("opened_from", flat=True)) == {""}
    assert after(hours=25) == [None, None]


def test_guests_finished_tables_go_by_age_and_by_number(visitor, asha, monkeypatch):
    monkeypatch.setattr(upkeep, "GUEST_TABLES_KEPT", 1)
    own, older, newer = sit(asha), sit(visitor), sit(visitor)
    play_on(own, older, newer)
    for seat, days in ((own, 400), (older, 3), (newer, 2)):
        seat.age(days=days)
    upkeep.tidy_tables()
    assert {table.pk for table in Table.objects.all()} == {own.id, newer.id}
    newer.age(days=29)
    upkeep.tidy_tables()
    assert Table.objects.get().pk == own.id


def test_a_deleted_account_leaves_no_name_and_its_friend_plays_on(asha):
    host = sit(asha, WITH_A_FRIEND)
    friend = host.invite("Mina")
    assert asha.post("me/delete/", {"password": ""}).status_code == 204
    assert host.get().status_code == 403
    play_on(friend)
    assert friend.get("replay/").json()["seats"][0]["name"] == "A deleted account"
