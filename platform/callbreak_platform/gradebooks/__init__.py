"""Fills one column of a gradebook's export with a season's results, and changes nothing else."""
