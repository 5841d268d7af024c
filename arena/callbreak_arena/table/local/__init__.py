"""The table with no site: one person, on their own machine."""
