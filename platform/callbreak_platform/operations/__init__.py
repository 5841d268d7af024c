"""Keeping a site in order: its state, its metrics, backups, and deleting an account."""
