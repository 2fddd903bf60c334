"""What a player last chose in Set-up."""

import json
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from ..engine.setup import Setup, setup_as_json, setup_from_json
from . import files
from .format import load_json
from .saved_games import MOST_BYTES, folder_name
from .store import Store

VERSION = 1


def file_of(store: Store, player: str) -> Path:
    return store.games / "set-ups" / f"{folder_name(player)}.json"


def last_set_up(store: Store, player: str) -> Setup | None:
    """None if there is none that can be read: it is only a convenience."""
    with suppress(ValueError, OSError):
        return setup_from_json(load_json(files.read(file_of(store, player), MOST_BYTES) or b"", VERSION).get("setup"))
    return None


def remember_set_up(store: Store, player: str, setup: Setup) -> None:
    """Without its seed, whose dice would be known by then."""
    content = json.dumps({"version": VERSION, "setup": setup_as_json(replace(setup, seed=None))}).encode()
    with suppress(ValueError, OSError):
        files.make_folder((path := file_of(store, player)).parent)
        files.rewrite(path, lambda: content, durable=False)
