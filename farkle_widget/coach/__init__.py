"""Advice in words during a game, and the review after it."""
