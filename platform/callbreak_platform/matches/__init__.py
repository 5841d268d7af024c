"""Sets and their matches: the queue of work, its results, and who may see them."""
