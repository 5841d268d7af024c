"""The engine's speed, and the strength of `house:master`."""
