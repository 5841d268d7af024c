"""Sets and their matches: their results, and who may see them."""
