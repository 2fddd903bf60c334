"""Telling apart the browsers that share one server."""

import os

ONE_PLAYER_VARIABLE = "FARKLE_ONE_PLAYER"  # set by `farkle play`, which serves only its own computer


def under_voila() -> bool:
    return "VOILA_PREHEAT" in os.environ  # True or False, in every kernel that voila starts


def serves_many() -> bool:
    """Whether each browser is a player of its own."""
    return under_voila() and ONE_PLAYER_VARIABLE not in os.environ
