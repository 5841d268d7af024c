"""The values of a match: limits, messages, faults and the replay's types."""
