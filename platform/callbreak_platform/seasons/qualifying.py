"""Enters the best of one season in another. Nothing is decided until the first has finished."""

from callbreak_arena.errors import InputError
from callbreak_platform.bots.models import Bot
from callbreak_platform.seasons.baselines import baseline_bots
from callbreak_platform.seasons.checks import check_entries
from callbreak_platform.seasons.locking import locked, log
from callbreak_platform.seasons.models import Season
from callbreak_platform.seasons.results import as_source
from callbreak_platform.seasons.rosters import match_rosters_to_dates, roster_ids


def check_qualifying(season: Season) -> None:
    earlier, top = season.qualify_from, season.qualify_top
    if earlier is None:
        season.qualify_top = None
        return
    least, most = season.pairing.min_entries, season.pairing.max_entries
    if top is None or not least <= top <= most:
        raise InputError(f"Say how many of the best of {earlier} go on, from {least} to {most}.")
    if earlier.status == Season.Status.CANCELLED:
        raise InputError(f"{earlier} was cancelled, so nobody goes on from it.")
    if season.by_invitation or season.follows_id:
        other = "be by invitation" if season.by_invitation else "carry on earlier divisions"
        raise InputError(f"A season that takes the best of another cannot also {other}.")
    if season.pk and not season.stored_source and season.playing_entries().exists():
        raise InputError("This season has entries that did not qualify. Take them out first.")
    while earlier:
        if season.pk and season.pk == earlier.pk:
            raise InputError("A season cannot wait for itself, or for one that waits for it.")
        earlier = earlier.qualify_from


def admit_to_later_seasons(finished: Season) -> None:
    """Also after a disqualification, which gives the place to the next best until play starts."""
    for each in Season.objects.filter(qualify_from=finished).order_by("pk"):
        with locked(each) as season:
            admit(season)


def admit(season: Season) -> None:
    """Makes its entries agree with the earlier season's standings. The caller holds the lock."""
    if season.status not in Season.NOT_BEGUN:
        return
    earlier = Season.objects.filter(pk=season.qualify_from_id or 0, status="finished").first()
    old = season.source
    new = as_source(earlier, [earlier], season.qualify_top) if earlier else None
    had, due = (each.orders[0] if each else [] for each in (old, new))
    if old == new:
        return
    season.source = new
    season.save(update_fields=["stored_source"])
    if season.qualify_from_id is None:
        return  # It is open to all now, so those that had qualified can stay.
    season.entries.filter(bot__in=had).exclude(bot__in=due).delete()
    match_rosters_to_dates(season)
    bots, roster_of = Bot.objects.in_bulk(due), roster_ids(season)
    for bot in (bots[pk] for pk in due if pk not in had):
        if bot.pk in baseline_bots(season) or not bot.team.members.exists():
            log(season, None, "left_out_qualifier", bot=bot)
        else:
            season.entries.get_or_create(bot=bot, defaults={"roster_id": roster_of.get(bot.pk)})
    if due and due != had:
        log(season, None, "qualified", earlier=earlier, bots=[bots[pk] for pk in due])
    check_entries(season)
