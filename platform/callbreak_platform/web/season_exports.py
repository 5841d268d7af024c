"""A season's downloads: its standings, its proof, the grade sheet and the frozen sources."""

import shutil
import tempfile
import zipfile
from collections import defaultdict
from typing import cast

import msgspec
from django.http import FileResponse, HttpResponse, StreamingHttpResponse
from django.utils.text import slugify

from callbreak_arena.errors import InputError
from callbreak_arena.league import proof
from callbreak_arena.replays.rows import Cell
from callbreak_arena.rules import FaultRule
from callbreak_platform.accounts.models import User
from callbreak_platform.matches.models import MatchSet
from callbreak_platform.seasons.baselines import baseline_versions, labels
from callbreak_platform.seasons.credit import Person, counted_work
from callbreak_platform.seasons.log_values import with_time_and_author
from callbreak_platform.seasons.models import Entry, Season
from callbreak_platform.seasons.queries import StandingsRow, standings_rows
from callbreak_platform.seasons.results import (
    as_values,
    chances_of,
    decider_outcome,
    frozen_entries,
    standings_of,
)
from callbreak_platform.web.downloads import (
    open_as_stream,
    replays_download,
    spreadsheet,
)

FIGURES = ("points", "score", "matches", "wins", "faults", "mean", "margin")


def _figures(row: StandingsRow | None) -> list[Cell]:
    values = [getattr(row.standing, name) if row else None for name in FIGURES]
    return [None if value is None else round(value, 2) for value in values]


def _last_parts(season: Season) -> dict[int, str]:
    """By bot: the group, division or knockout that its figures come from."""
    names: dict[int, str] = {}
    for part in season.parts():
        rows = standings_of(part)
        names |= {row.bot: part.part_name for row in rows if row.matches or row.bot not in names}
    return names


def _margin_headers(season: Season) -> list[str]:
    columns = ("margin over {}", "low over {}", "high over {}", "beat {}")
    return [column.format(name) for name in labels(season).values() for column in columns]


def _margins(season: Season, row: StandingsRow | None) -> list[Cell]:
    cells: list[Cell] = []
    for _, over in row.baselines if row else [("", None)] * len(season.baselines):
        beaten = "yes" if over and over.beaten else "no"
        cells += [over.margin, over.low, over.high, beaten] if over else [None] * 4
    return cells


def _state(season: Season, entry: Entry) -> str:
    if entry.state != Entry.State.PLAYING or season.status in Season.UNDER_WAY:
        return entry.state
    return season.status if season.status in Season.ENDED else "entered"


def standings_csv(season: Season) -> HttpResponse:
    parts = _last_parts(season)
    rows = [
        [
            row.standing.rank,
            row.entry.bot.name,
            row.entry.team_name,
            *_figures(row),
            _state(season, row.entry),
            *_margins(season, row),
            *([parts[row.entry.bot_id]] if parts else []),
        ]
        for row in standings_rows(season)
    ]
    header = ["rank", "bot", "team", *FIGURES, "state", *_margin_headers(season)]
    header += ["part"] if parts else []
    return spreadsheet(f"season-{season.pk}-standings.csv", [header, *rows])


def grade_sheet(season: Season) -> HttpResponse:
    """A line for each person that an entry counts for, then one for everybody else."""
    counted, authors = counted_work(season), defaultdict(list)
    for person, works in counted.items():
        for work in works:
            authors[work.entry.pk].append(person)
    results = {row.entry.pk: row for row in standings_rows(season)}
    entries = season.entries.select_related("version", "roster", "bot__team")
    versions = {work.entry.pk: work.version for works in counted.values() for work in works}
    rows: list[list[Cell]] = []
    parts = _last_parts(season)
    for entry in sorted(entries, key=lambda entry: entry.team_name.casefold()):
        row, version = results.get(entry.pk), versions.get(entry.pk, entry.version)
        rank = row.standing.rank if row else None
        number, state = version.number if version else None, _state(season, entry)
        result = [entry.bot.name, number, state, rank, *_figures(row), *_margins(season, row)]
        result += [parts.get(entry.bot_id)] if parts else []
        # It keeps its line when it counts for nobody.
        for names in [_person(each) for each in authors[entry.pk]] or [[None] * 3]:
            rows.append([entry.team_name, *names, *result])
    absent = [None, None, "did not enter", None, *_figures(None), *_margins(season, None)]
    absent += [None] if parts else []
    others = User.objects.filter(is_participant=True).select_related("team")
    for user in others.order_by("team__key", "pk"):
        if user not in counted:
            rows.append([user.team.name, *_person(user), *absent])
    header = ["team", "username", "real name", "roll number", "bot", "version", "state", "rank"]
    header += [*FIGURES, *_margin_headers(season), *(["part"] if parts else [])]
    return spreadsheet(f"season-{season.pk}-grades.csv", [header, *rows])


def _person(person: Person) -> list[Cell]:
    return [person.username, person.real_name, person.roll_number]


def sources_zip(season: Season) -> FileResponse:
    if not season.has_begun:
        raise InputError("The sources are frozen when the season starts.")
    packed = tempfile.TemporaryFile()  # noqa: SIM115 - the response closes it.
    with zipfile.ZipFile(packed, "w") as archive:
        for entry in frozen_entries(season).select_related("bot", "version"):
            if entry.version and entry.version.file:
                folder = f"{entry.bot_id}-{slugify(entry.bot.name)}-v{entry.version.number}"
                with (
                    open_as_stream(entry.version.file) as upload,
                    archive.open(f"{folder}/{entry.version.file_name}", "w") as copy,
                ):
                    shutil.copyfileobj(upload, copy)
    packed.seek(0)
    return FileResponse(packed, as_attachment=True, filename=f"season-{season.pk}-sources.zip")


def proof_download(season: Season) -> StreamingHttpResponse:
    if season.status != Season.Status.FINISHED:
        raise InputError("A season can be downloaded once it has finished.")
    sets = MatchSet.objects.filter(fixture__round__season__in=[season, *season.parts()])
    in_order = sets.order_by(
        "fixture__round__season_id", "fixture__round__number", "fixture__table", "fixture__number"
    )
    description = msgspec.json.encode(_season_file(season)) + b"\n"
    return replays_download(in_order, f"season-{season.pk}.jsonl", first_line=description)


def _season_file(season: Season) -> proof.SeasonFile:
    names = dict(frozen_entries(season).values_list("bot", "bot__name"))
    versions = dict(frozen_entries(season).values_list("bot", "version"))
    values, rounds = as_values(season, []), []
    for each in season.season_rounds.prefetch_related("fixtures"):
        rounds.append([proof.Fixture(bots, []) for bots in each.tables])
        for fixture in each.fixtures.all():
            rounds[-1][fixture.table].sets.append(fixture.pk)
    return proof.SeasonFile(
        name=season.name,
        pairing=season.format,
        scoring=season.scoring,
        rules=season.rules,
        limits=season.limits,
        fault_rule=cast(FaultRule, season.fault_rule),
        tie_breaks=values.tie_breaks,
        planned_rounds=season.planned_rounds or 0,
        sets_per_table=season.sets_per_table,
        seed_hash=season.seed_hash,
        master_seed=season.master_seed,
        entries=[
            proof.FrozenEntry(
                **msgspec.structs.asdict(entry), name=names[entry.bot], version=versions[entry.bot]
            )
            for entry in values.entries
        ],
        rounds=rounds,
        standings=standings_of(season),
        log=[with_time_and_author(line) for line in season.log.select_related("user")],
        schedule_rule=season.schedule_rule,
        decider_sets=season.decider_sets,
        decider_outcome=decider_outcome(season),
        # They came with the second rule, and an older season's file does not gain them.
        chances=chances_of(season) if season.schedule_rule >= 2 else [],
        source=season.source,
        split=season.split,
        parts=[_season_file(part) for part in season.parts()],
        baselines=[
            proof.Baseline(version.bot_id, version.bot.name, version.pk)
            for version in baseline_versions(season)
        ],
    )
