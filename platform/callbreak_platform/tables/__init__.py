"""Live tables, where people play. docs/tables.md describes them."""
