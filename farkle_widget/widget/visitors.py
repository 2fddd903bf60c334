"""Telling apart the browsers that share one server."""

import re

from ..inputs import show


def read_browser(browser: str) -> str:
    """The random word that a browser keeps for itself."""
    if not re.fullmatch("[0-9a-z]{8,32}", browser):
        raise ValueError(f"This browser calls itself {show(browser)}. Clear this site's data, and reload the page.")
    return browser


def guest_name(browser: str) -> str:
    """Whose records a visitor who has given no name gets."""
    return f"Guest {read_browser(browser)[:6].upper()}"
