"""Reads a class list or a gradebook's export: its cells, columns, people and accounts."""
