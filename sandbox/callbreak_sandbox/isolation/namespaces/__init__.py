"""Isolation by Linux's namespaces, which bubblewrap sets up, and a filter on system calls."""
