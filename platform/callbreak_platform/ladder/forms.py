from typing import Any

from django import forms

from callbreak_platform.bots.models import Bot, Version


class ChallengeForm(forms.Form):
    def __init__(self, data: Any, bot: Bot) -> None:
        super().__init__(data)
        passed = bot.versions.filter(status=Version.Status.PASSED).values_list("number", flat=True)
        self.fields["version"] = forms.TypedChoiceField(
            coerce=int, choices=[(number, f"Version {number}") for number in passed]
        )
        others = Bot.objects.filter(status=Bot.Status.ACTIVE).exclude(pk=bot.pk).order_by("key")
        for label in ("First opponent", "Second opponent", "Third opponent"):
            self.fields[label.split()[0].lower()] = forms.ModelChoiceField(
                others, label=label, required=False, empty_label="a house bot"
            )

    def opponents(self) -> list[Bot]:
        return [value for value in self.cleaned_data.values() if isinstance(value, Bot)]
