"""Who plays, and a game from its first throw to its last."""
