"""Bots and their versions: from upload, through trial, to active."""
