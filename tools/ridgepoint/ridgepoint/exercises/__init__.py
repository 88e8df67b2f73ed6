"""The command `exercise`: work folders, the grader and the leaderboard."""
