"""League seasons: who sits with whom, and what the results add up to. All of it is pure."""
