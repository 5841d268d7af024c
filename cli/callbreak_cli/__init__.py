"""The `callbreak` command."""
