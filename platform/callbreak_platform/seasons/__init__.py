"""League seasons: entries, fixtures, the organiser's controls, and the published proof."""
