from django import forms
from django.contrib.auth.forms import UserCreationForm

from callbreak_platform.accounts.models import Policy, User

POLICY_FIELDS = [field.name for field in Policy._meta.fields if not field.primary_key]


class FirstOrganiserForm(UserCreationForm[User]):
    class Meta:
        model = User
        fields = ["username"]


class PolicyForm(forms.ModelForm[Policy]):
    class Meta:
        model = Policy
        fields = POLICY_FIELDS
