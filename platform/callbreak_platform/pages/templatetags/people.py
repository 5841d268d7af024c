"""What the pages of accounts need to know of the operator's settings."""

from allauth.socialaccount.models import SocialAccount
from django import template
from django.conf import settings

from callbreak_platform.accounts.models import User
from callbreak_platform.pages.accounts.providers import provider_names

register = template.Library()


@register.simple_tag
def sends_mail() -> bool:
    return settings.SENDS_MAIL


@register.simple_tag
def providers(user: User | None = None) -> list[tuple[str, str, bool]]:
    """Each one's id and name, and whether the user has connected it."""
    theirs = SocialAccount.objects.filter(user=user.pk if user else None)
    return [
        (key, name, theirs.filter(provider=key).exists()) for key, name in provider_names().items()
    ]
