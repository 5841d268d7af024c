from django.apps import AppConfig


class BrandingConfig(AppConfig):
    name = "callbreak_platform.branding"
    # Tables, migrations and backups are stored under this label.
    label = "event"
