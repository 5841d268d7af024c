from allauth.account.adapter import get_adapter
from django import forms
from django.contrib.auth.forms import UserCreationForm

from callbreak_platform.accounts.models import Policy, User

POLICY_FIELDS = [
    field.name for field in Policy._meta.fields if field.editable and field.name != "id"
]


class FirstOrganiserForm(UserCreationForm[User]):
    class Meta:
        model = User
        fields = ["username"]

    def clean_username(self) -> str:
        return str(get_adapter().clean_username(self.cleaned_data["username"]))


class NewUserForm(forms.Form):
    username = forms.CharField(max_length=150)
    real_name = forms.CharField(max_length=150, required=False)
    roll_number = forms.CharField(max_length=150, required=False)


class PolicyForm(forms.ModelForm[Policy]):
    class Meta:
        model = Policy
        fields = POLICY_FIELDS
