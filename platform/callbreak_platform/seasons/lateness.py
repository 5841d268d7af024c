"""Tells an author that an upload came too late for a season."""

from collections import defaultdict

from callbreak_platform.bots.models import Version
from callbreak_platform.seasons.models import Entry, Season


class ClosedSeasons:
    """The seasons whose entries have closed, and that have not ended."""

    def __init__(self) -> None:
        unended = Season.objects.exclude(status__in=Season.ENDED).filter(part_of=None)
        unended = unended.prefetch_related("extensions")
        self._seasons = [season for season in unended if season.has_closed]
        self._playing: defaultdict[int, dict[int, int | None]] = defaultdict(dict)
        entries = Entry.objects.filter(season__in=self._seasons, state=Entry.State.PLAYING)
        for season, bot, number in entries.values_list("season", "bot", "version__number"):
            self._playing[season][bot] = number

    def missed_by(self, version: Version) -> list[str]:
        """A sentence for each. Before the start, an organiser can still enter any bot."""
        if version.held or version.status == Version.Status.REJECTED:
            return []
        return [
            self._words(version, season)
            for season in self._seasons
            if (closed := season.closes_for(version.bot.team_id))
            and closed <= version.created_at
            and (version.bot_id in self._playing[season.pk] or not season.has_begun)
        ]

    def _words(self, version: Version, season: Season) -> str:
        instead = self._playing[season.pk].get(version.bot_id)
        return (
            f"Version {version.number} came after the entries of {season.name} closed, so it "
            f"misses that season.{f' Version {instead} plays there.' if instead else ''}"
        )
