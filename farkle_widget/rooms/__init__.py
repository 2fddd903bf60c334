"""A room owns a game: requests go in, and what to show comes out. Hosts only carry the messages."""
