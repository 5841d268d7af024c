"""Stored reviews of a seat in a match or at a table, and hints."""
