"""Isolation without namespaces: a root folder and a user id for each seat, Landlock, a filter."""
