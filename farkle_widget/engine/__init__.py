"""The rules of the game, written once, in plain Python."""
