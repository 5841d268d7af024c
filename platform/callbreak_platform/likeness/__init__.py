"""Finds the entries of a season whose source is alike. It is evidence, never a penalty."""
