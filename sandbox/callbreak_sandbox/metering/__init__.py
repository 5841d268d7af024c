"""The clock and the scales for a tree of processes, whatever confines it. Linux only."""
