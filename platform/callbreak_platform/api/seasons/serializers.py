from typing import Any

from rest_framework import serializers

from callbreak_platform.api.bots.serializers import BotNameSerializer, bot_id_field
from callbreak_platform.api.inputs import serializer_of
from callbreak_platform.api.matches.serializers import PointsField
from callbreak_platform.api.rules_fields import LimitsField, RulesField
from callbreak_platform.seasons import queries
from callbreak_platform.seasons.models import Act, Entry, Season
from callbreak_platform.seasons.planning import SETTINGS, Forecast
from callbreak_platform.web.inputs import ReasonForm


def _season_id_field(**options: Any) -> serializers.PrimaryKeyRelatedField[Season]:
    return serializers.PrimaryKeyRelatedField(
        pk_field=serializers.IntegerField(), required=False, **options
    )


class SeasonSerializer(serializers.ModelSerializer[Season]):
    rules = RulesField(required=False)
    limits = LimitsField(required=False)
    seeded_from = _season_id_field(
        queryset=Season.objects.filter(status=Season.Status.FINISHED), allow_null=True
    )
    seed_hash = serializers.CharField(read_only=True, help_text="SHA-256 of the master seed.")
    master_seed = serializers.CharField(source="published_seed", read_only=True, allow_null=True)
    champions = BotNameSerializer(many=True, read_only=True)

    class Meta:
        model = Season
        read_only_fields = ["status", "planned_rounds", "started_at", "ended_at"]
        fields = ["id", *SETTINGS, "rules", "limits", "seed_hash", "master_seed", "champions"]
        fields += read_only_fields


class CopySerializer(serializers.Serializer[Any]):
    copy_of = _season_id_field(
        queryset=Season.objects.all(), write_only=True, help_text="Gives what is left out here."
    )


class NewSeasonSerializer(SeasonSerializer, CopySerializer):
    class Meta(SeasonSerializer.Meta):
        fields = [*SeasonSerializer.Meta.fields, "copy_of"]


class StandingSerializer(serializers.Serializer[queries.StandingsRow]):
    rank = serializers.IntegerField(source="standing.rank", allow_null=True)
    bot = BotNameSerializer(source="entry.bot")
    team = serializers.CharField(source="entry.team_name", help_text="When the entries closed.")
    state = serializers.ChoiceField(Entry.State.choices, source="entry.state")
    points = serializers.FloatField(source="standing.points")
    score = serializers.FloatField(source="standing.score")
    matches = serializers.IntegerField(source="standing.matches")
    wins = serializers.IntegerField(source="standing.wins")
    faults = serializers.IntegerField(source="standing.faults")
    mean = serializers.FloatField(source="standing.mean", allow_null=True)
    margin = serializers.FloatField(
        source="standing.margin", allow_null=True, help_text="Half of the mean's 95% interval."
    )


class ChoiceSerializer(serializers.Serializer[Any]):
    version = serializers.IntegerField(source="version.number", allow_null=True)
    waiting = serializers.BooleanField(help_text="For a trial or a check to end.")
    failure = serializers.CharField(source="failure.message", allow_null=True)


class EntrySerializer(serializers.Serializer[queries.EntryRow]):
    id = serializers.IntegerField(source="entry.pk")
    bot = BotNameSerializer(source="entry.bot")
    state = serializers.ChoiceField(Entry.State.choices, source="entry.state")
    version = serializers.IntegerField(source="entry.version.number", allow_null=True)
    seeding = serializers.IntegerField(source="entry.seeding")
    check = ChoiceSerializer(
        source="choice", allow_null=True, help_text="Before the start, for its team and staff."
    )


class NewEntrySerializer(serializers.Serializer[None]):
    bot = bot_id_field()


ReasonSerializer = serializer_of(ReasonForm)


class RevealSerializer(serializers.Serializer[None]):
    round = serializers.IntegerField(
        required=False, min_value=1, max_value=10_000, help_text="Reveal this round, or none."
    )


class FiguresSerializer(serializers.Serializer[queries.Figures]):
    points = serializers.FloatField()
    score = PointsField()


class TableSeatSerializer(serializers.Serializer[queries.TableSeat]):
    bot = BotNameSerializer()
    points = serializers.FloatField(allow_null=True)
    score = PointsField(allow_null=True)
    goes_on = serializers.BooleanField()
    state = serializers.ChoiceField(Entry.State.choices, source="entry.state")
    tie_breaks = FiguresSerializer(many=True, help_text="They are not in `points` and `score`.")


class TableSerializer(serializers.Serializer[queries.TableView]):
    number = serializers.IntegerField()
    seats = TableSeatSerializer(many=True)
    sets = serializers.ListField(child=serializers.IntegerField())


class RoundSerializer(serializers.Serializer[queries.RoundView]):
    number = serializers.IntegerField()
    shown = serializers.BooleanField()
    tables = TableSerializer(many=True)


class ProgressSerializer(serializers.Serializer[queries.Progress]):
    round = serializers.IntegerField(allow_null=True)
    sets = serializers.IntegerField(allow_null=True)
    ended = serializers.IntegerField(allow_null=True)


class ActSerializer(serializers.ModelSerializer[Act]):
    class Meta:
        model = Act
        fields = ["at", "by", "text"]


class ForecastSerializer(serializers.Serializer[Forecast]):
    entries = serializers.IntegerField()
    rounds = serializers.IntegerField()
    matches = serializers.IntegerField()
    seconds = serializers.IntegerField(allow_null=True)


class FieldSizeSerializer(serializers.Serializer[None]):
    entries = serializers.IntegerField(required=False, help_text="By default, those so far.")
