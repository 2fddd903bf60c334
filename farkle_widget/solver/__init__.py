"""Exact odds and best play, all derived from the engine's scoring."""
