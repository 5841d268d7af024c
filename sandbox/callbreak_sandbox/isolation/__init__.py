"""What confines a tree of processes. `kinds.py` lists the ways, and each has a package."""
