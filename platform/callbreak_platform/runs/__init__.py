"""Matches and comparisons of files that are no version yet, for their own team."""
