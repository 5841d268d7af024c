"""Inputs that a page and its endpoint both take. The API makes its serializers from these."""

from django import forms

from callbreak_platform.accounts.models import SiteSettings
from callbreak_platform.names import MAX_NAME_LENGTH
from callbreak_platform.seasons.actions import MAX_REASON_LENGTH

SITE_SETTINGS_FIELDS = [
    field.name for field in SiteSettings._meta.fields if field.editable and field.name != "id"
]


class NewUserForm(forms.Form):
    username = forms.CharField(max_length=150)
    real_name = forms.CharField(max_length=150, required=False)
    roll_number = forms.CharField(max_length=150, required=False)


class PasswordForm(forms.Form):
    password = forms.CharField(widget=forms.PasswordInput, required=False, strip=False)


class NameForm(forms.Form):
    """The length is checked later, once spaces and accents have their usual form."""

    name = forms.CharField(widget=forms.TextInput({"maxlength": MAX_NAME_LENGTH}))


class NewVersionForm(forms.Form):
    file = forms.FileField(help_text="One source file, or a folder as .zip or .tar.gz.")
    hold = forms.BooleanField(
        required=False,
        label="Hold it",
        help_text="A held version plays only the challenges that you ask for, and stakes no rank.",
    )


class NewBotForm(NewVersionForm, NameForm):
    pass


class ReasonForm(forms.Form):
    reason = forms.CharField(required=False, max_length=MAX_REASON_LENGTH)
