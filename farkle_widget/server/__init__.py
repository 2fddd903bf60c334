"""The web host: one process that serves every page of `farkle play` and `farkle class`."""
