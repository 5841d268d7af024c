"""Takes the fingerprints of all that a comparison needs, in steps after which it can give way."""

from collections.abc import Iterator
from functools import cached_property

import msgspec

from callbreak_platform.jobs.slots import Slot
from callbreak_platform.likeness.binaries import has_engine
from callbreak_platform.likeness.entries import Compared
from callbreak_platform.likeness.fingerprints import MAX_TOKENS, Prints, fingerprints, runs_of
from callbreak_platform.likeness.models import Group
from callbreak_platform.likeness.sources import own_source, read, upload_of
from callbreak_platform.seasons.models import Season
from callbreak_platform.seasons.starter_code import members_of

# For all entries together, which bounds the job's time and memory. Earlier ones have as many again.
MAX_SEASON_TOKENS = 4_000_000
# So many different libraries are read too, in case one is really somebody's bot.
MAX_LIBRARIES_READ = 100
MAX_LIBRARY_TOKENS = 10_000


class Progress(msgspec.Struct):
    # What `handed_out` gave when the reading began.
    handed_out: list[int | None] = []
    # These three are by the version's id.
    entries: dict[int, Prints] = {}
    earlier: dict[int, Prints] = {}
    # The name, digest and size of each.
    libraries: dict[int, list[tuple[str, str, int]]] = {}
    # By a library's digest.
    library_marks: dict[str, set[int]] = {}


def handed_out(season: Season) -> list[int | None]:
    """It changes whenever the organiser changes what is left out."""
    starter = Season.objects.values_list("starter", flat=True).get(pk=season.whole.pk)
    groups = Group.objects.filter(comparison__season=season, is_starter=True).order_by("pk")
    return [starter, *groups.values_list("pk", flat=True)]


class Reader:
    def __init__(self, slot: Slot, season: Season) -> None:
        self._slot, self._season = slot, season
        self._given: dict[int, frozenset[int]] = {}
        # The season is read after this, so that it is never older than this says.
        self.progress = Progress(handed_out(season))
        season.whole.refresh_from_db(fields=["starter"])
        if saved := bytes(slot.job.progress):
            try:
                earlier = msgspec.msgpack.decode(saved, type=Progress)
            except msgspec.ValidationError:  # It gave way under another release.
                earlier = Progress()
            if earlier.handed_out == self.progress.handed_out:
                self.progress = earlier
        slot.save_progress = lambda: msgspec.msgpack.encode(self.progress)

    def entries(self, entries: list[Compared]) -> list[Prints]:
        for entry, most in self._steps(entries, self.progress.entries):
            # They kept only what they shared with the entries that had been read.
            self.progress.earlier.clear()
            self.progress.entries[entry.version.pk] = self._prints(entry, most)
        return [self.progress.entries[entry.version.pk] for entry in entries]

    def earlier(self, entries: list[Compared]) -> list[Prints]:
        """Each keeps only the fingerprints that this season has too, and counts the others."""
        for entry, most in self._steps(entries, self.progress.earlier):
            places, is_whole, *_ = self._prints(entry, most)
            kept = {mark: place for mark, place in places.items() if mark in self._marks}
            self.progress.earlier[entry.version.pk] = Prints(
                kept, is_whole, len(places) - len(kept)
            )
        return [self.progress.earlier[entry.version.pk] for entry in entries]

    @cached_property
    def _marks(self) -> set[int]:
        return {mark for each in self.progress.entries.values() for mark in each.places}

    def _steps(
        self, entries: list[Compared], done: dict[int, Prints]
    ) -> Iterator[tuple[Compared, int]]:
        for entry in entries:
            if entry.version.pk not in done:
                self._slot.stop_if_told()
                self._slot.begin_step()
                yield entry, min(MAX_TOKENS, MAX_SEASON_TOKENS // len(entries))

    def _prints(self, entry: Compared, most: int) -> Prints:
        version, marks = entry.version, self.progress.library_marks
        given = self._given_in(self._season) | self._given_in(entry.season)
        with upload_of(version) as members:
            source, libraries = own_source(members)
            engine = entry.season == self._season and has_engine(members)
            if entry.season == self._season:
                listed = [(each.name, each.digest, each.size) for each in libraries]
                self.progress.libraries[version.pk] = listed
                # A few from each, so that one entry cannot use up the whole allowance.
                for each in [each for each in libraries if each.digest not in marks][:3]:
                    if len(marks) < MAX_LIBRARIES_READ:
                        files = read(each.members).files
                        found = fingerprints(files, version.language, MAX_LIBRARY_TOKENS, given)
                        marks[each.digest] = set(found.places)
        found = fingerprints(source.files, version.language, most, given)
        return Prints(found.places, found.is_whole and source.is_whole, has_engine=engine)

    def _given_in(self, season: Season) -> frozenset[int]:
        """The runs of its starter code, and of what its organiser has called a starter."""
        if season.pk not in self._given:
            groups = Group.objects.filter(comparison__season=season, is_starter=True)
            runs = {mark for marks in groups.values_list("marks", flat=True) for mark in marks}
            if starter := season.whole.starter:
                with members_of(starter) as members:
                    runs |= runs_of(own_source(members)[0].files)
            self._given[season.pk] = frozenset(runs)
        return self._given[season.pk]
