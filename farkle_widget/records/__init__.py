"""Personal bests and class results, kept in one JSON file beside the notebook."""
