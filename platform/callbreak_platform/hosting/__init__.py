"""Starts and stops the processes of a site."""
