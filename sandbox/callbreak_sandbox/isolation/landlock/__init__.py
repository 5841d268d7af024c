"""Isolation without namespaces: a root folder and a user id for each cell, Landlock, a filter."""
