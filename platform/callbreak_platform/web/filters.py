"""How lists are narrowed down, on a page and in the API alike."""

from typing import Any

import django_filters
from django import forms
from django.db.models import Q, QuerySet

from callbreak_platform.bots.models import Bot
from callbreak_platform.matches.latest import latest_matches
from callbreak_platform.matches.models import MatchSet
from callbreak_platform.matches.queries import OUTCOMES, MatchRow
from callbreak_platform.matches.secrecy import Reader
from callbreak_platform.names import name_key
from callbreak_platform.seasons.models import Season
from callbreak_platform.seasons.queries import set_ids


class IdField(forms.IntegerField):
    def __init__(self, **options: Any) -> None:
        super().__init__(**{**options, "required": False, "min_value": 0, "max_value": 10**18})


class IdFilter(django_filters.NumberFilter):  # type: ignore[misc]
    field_class = IdField


class NameFilter(django_filters.FilterSet):  # type: ignore[misc]
    search = django_filters.CharFilter(method="by_name", help_text="A part of the name.")

    def by_name(self, rows: QuerySet[Any], _: str, words: str) -> QuerySet[Any]:
        return rows.filter(key__contains=name_key(words))


class BotFilter(NameFilter):
    status = django_filters.ChoiceFilter(choices=Bot.Status.choices)
    team = IdFilter()


class UserFilter(NameFilter):
    def by_name(self, rows: QuerySet[Any], _: str, words: str) -> QuerySet[Any]:
        identity = Q(real_name__icontains=words) | Q(roll_number__icontains=words)
        return rows.filter(Q(key__contains=name_key(words)) | identity)


class SeasonFilter(django_filters.FilterSet):  # type: ignore[misc]
    search = django_filters.CharFilter("name", "icontains", help_text="A part of the name.")
    status = django_filters.ChoiceFilter(choices=Season.Status.choices)


class MatchFilterForm(forms.Form):
    """Not a FilterSet, since `latest_matches` has to choose the index itself."""

    bot = IdField()
    team = IdField()
    set = IdField()
    season = IdField()
    before = IdField(help_text="Only matches with a lower id. The `next` link sets it.")
    kind = forms.ChoiceField(choices=MatchSet.Kind.choices, required=False)
    outcome = forms.ChoiceField(
        choices=OUTCOMES, required=False, help_text="`wins` and `losses` need `bot` or `team`."
    )
    in_standings = forms.BooleanField(
        required=False, help_text="With `season`: only the matches that its standings count."
    )


def filtered_matches(
    reader: Reader, count: int, season: int | None = None, in_standings: bool = False, **others: Any
) -> list[MatchRow]:
    among = None if season is None else set_ids(season, in_standings=in_standings)
    return latest_matches(reader, count, among=among, **others)
