"""Measuring bots: exactly where that is possible, by simulation where it is not."""
