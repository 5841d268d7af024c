"""Unpacks, builds and runs an untrusted program."""
