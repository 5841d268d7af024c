"""What the show's buttons and endpoints both take."""

from django import forms

from callbreak_platform.seasons.options import MAX_ROUNDS
from callbreak_platform.shows.actions import SKIPS


class ShowRoundForm(forms.Form):
    round = forms.IntegerField(min_value=1, max_value=100 * MAX_ROUNDS)


class SkipForm(ShowRoundForm):
    to = forms.ChoiceField(choices=[(key, key) for key in SKIPS])
    step = forms.IntegerField(min_value=0, help_text="The one that you see, which it skips from.")
