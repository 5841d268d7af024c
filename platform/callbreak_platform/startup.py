"""Brings Django up, for the programs that do not start inside it."""

import os

import django


def choose_settings() -> None:
    os.environ["DJANGO_SETTINGS_MODULE"] = "callbreak_platform.settings"


def start_django() -> None:
    choose_settings()
    django.setup()
