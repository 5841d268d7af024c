"""Tries a bot on the positions that bots get wrong, and in whole matches."""
