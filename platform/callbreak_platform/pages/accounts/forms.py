from allauth.account.adapter import get_adapter
from django import forms
from django.contrib.auth.forms import UserCreationForm

from callbreak_platform.accounts.models import SiteSettings, User
from callbreak_platform.web.editing import EditForm
from callbreak_platform.web.inputs import SITE_SETTINGS_FIELDS


class FirstOrganiserForm(UserCreationForm[User]):
    class Meta:
        model = User
        fields = ["username"]

    def clean_username(self) -> str:
        return str(get_adapter().clean_username(self.cleaned_data["username"]))


class SiteSettingsForm(EditForm, forms.ModelForm[SiteSettings]):
    class Meta:
        model = SiteSettings
        fields = SITE_SETTINGS_FIELDS


class LostPasswordForm(forms.Form):
    email = forms.EmailField(max_length=254)
