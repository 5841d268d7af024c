"""Starts and stops a site's processes, and backs it up."""
