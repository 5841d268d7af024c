"""The REST API: its views and serializers, by area."""
