from typing import Any

from django import forms
from django.utils import timezone

from callbreak_platform.seasons.models import Season
from callbreak_platform.seasons.planning import SETTINGS, TIMES

MOMENT = forms.DateTimeInput({"type": "datetime-local"}, format="%Y-%m-%dT%H:%M")


class SeasonForm(forms.ModelForm[Season]):
    """All but the rules and limits, which have a form of their own."""

    # The rules have a key called `rounds` too.
    prefix = "season"

    class Meta:
        model = Season
        fields = SETTINGS
        widgets = {"description": forms.Textarea({"rows": 3}), **dict.fromkeys(TIMES, MOMENT)}

    def __init__(self, *args: Any, **options: Any) -> None:
        super().__init__(*args, **options)
        self.fields["seeded_from"].empty_label = "the ladder"  # type: ignore[attr-defined]
        for key in TIMES:
            self.fields[
                key
            ].help_text = f"Optional. In {timezone.get_current_timezone_name()} time."
