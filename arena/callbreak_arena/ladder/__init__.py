"""The ladder's arithmetic: ratings, and which set to play next. The site stores what it gives."""
