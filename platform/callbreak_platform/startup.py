"""Brings Django up, for the programs that do not start inside it."""

import os

import django
from django.core.exceptions import ImproperlyConfigured

from callbreak_arena.errors import InputError


def choose_settings() -> None:
    os.environ["DJANGO_SETTINGS_MODULE"] = "callbreak_platform.settings"


def start_django() -> None:
    choose_settings()
    try:
        django.setup()
    except (ImproperlyConfigured, ValueError) as error:
        raise InputError(f"A setting cannot be used: {error}") from None
