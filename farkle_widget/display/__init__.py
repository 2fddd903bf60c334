"""Drawing and exporting results. Knows nothing about the game beyond a die."""
