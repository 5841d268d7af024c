"""Live tables, where people play. docs/playing.md describes them."""
