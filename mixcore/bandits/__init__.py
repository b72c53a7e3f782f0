"""The game in which only the chosen arm's loss is seen. Arrays only."""
