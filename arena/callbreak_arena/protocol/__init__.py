"""The values of a match: deals, limits, messages, faults and the replay's types."""
