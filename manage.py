#!/usr/bin/env python
"""Django's commands, on the site whose data is in CALLBREAK_DATA."""

from django.core.management import execute_from_command_line

from callbreak_platform.startup import choose_settings

if __name__ == "__main__":
    choose_settings()
    execute_from_command_line()
