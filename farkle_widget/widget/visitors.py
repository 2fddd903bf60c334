"""Telling apart the browsers that share one server."""

import os
import re

from ..inputs import show

ONE_PLAYER_VARIABLE = "FARKLE_ONE_PLAYER"  # set by `farkle play`, which serves only its own computer


def under_voila() -> bool:
    return "VOILA_PREHEAT" in os.environ  # True or False, in every kernel that voila starts


def serves_many() -> bool:
    """Whether each browser is a player of its own."""
    return under_voila() and ONE_PLAYER_VARIABLE not in os.environ


def read_browser(browser: str) -> str:
    """The random word that a browser keeps for itself."""
    if not re.fullmatch("[0-9a-z]{8,32}", browser):
        raise ValueError(f"This browser calls itself {show(browser)}. Clear this site's data, and reload the page.")
    return browser


def guest_name(browser: str) -> str:
    """Whose records a visitor who has given no name gets."""
    return f"Guest {read_browser(browser)[:6].upper()}"
