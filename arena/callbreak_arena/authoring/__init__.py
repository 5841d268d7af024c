"""What authors use on their own machine: starters, `check`, `compare` and `rerun`."""
