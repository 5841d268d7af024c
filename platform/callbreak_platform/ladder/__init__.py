"""The ladder: seating rated sets, and the leaderboard that their results give."""
