"""What the sign-up form asks beyond a username and a password, as the site's policy has it."""

from typing import Any

from django import forms
from django.http import HttpRequest
from django.utils.crypto import constant_time_compare

from callbreak_platform.accounts.models import SiteSettings, User

IDENTITY = ("real_name", "roll_number")


class SignupFields(forms.Form):
    def __init__(self, *args: Any, **options: Any) -> None:
        super().__init__(*args, **options)
        self.site_settings = SiteSettings.current()
        if self.site_settings.registration == SiteSettings.Registration.CODE:
            self.fields["code"] = forms.CharField(label="Invitation code")
        if self.site_settings.ask_identity:
            for name in IDENTITY:
                hint = "Only organisers see it."
                self.fields[name] = forms.CharField(max_length=150, help_text=hint)

    def clean_code(self) -> str:
        code: str = self.cleaned_data["code"]
        if not constant_time_compare(
            code.casefold(), self.site_settings.invitation_code.casefold()
        ):
            raise forms.ValidationError("That is not the invitation code. Ask an organiser.")
        return code

    def signup(self, request: HttpRequest, user: User) -> None:
        """allauth requires it. `Adapter.save_user` has saved these fields with the account."""
