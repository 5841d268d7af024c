"""Fetches a site's match by its number or its link."""

import re
from urllib.parse import urlsplit

from callbreak_arena.errors import InputError
from callbreak_arena.protocol.replay import Replay
from callbreak_cli.remote.bots import SiteBot, Version, account, rows
from callbreak_cli.remote.sign_ins import site_address
from callbreak_cli.remote.site import Site


def fetch_match(match: str, address: str | None) -> tuple[Site, Replay]:
    """A link names its own site, which gets a token only if one was stored for it."""
    if "://" in match:
        address = site_address(match)
        found = re.search(r"/matches/([0-9]{1,18})(/|$)", urlsplit(match.strip()).path)
        if found is None:
            raise InputError(f"{match} is not a match's link, as {address}/matches/12/ is.")
        match = found[1]
    site = Site.at(address)
    return site, site.get(f"matches/{match}/replay/", Replay)


def own_seats(site: Site, replay: Replay) -> list[int]:
    """Those of the signed-in user's team."""
    if not site.has_token:
        return []
    own = {bot.id for bot in rows(site, "bots/", SiteBot, team=account(site).team.id)}
    return [number for number, seat in enumerate(replay.seats) if seat.bot in own]


def add_parameters(site: Site, replay: Replay, own: list[int]) -> None:
    """A site's replay is public, so only a team's own list of versions has its values."""
    for seat in (replay.seats[number] for number in own):
        versions = rows(site, f"bots/{seat.bot}/versions/", Version)
        seat.parameters = next((one.parameters for one in versions if one.id == seat.version), None)
