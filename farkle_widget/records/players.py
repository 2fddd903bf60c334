"""The small files that are kept for each player: their settings, their browsers, and their answers in Practice."""

import json
import re
from contextlib import suppress
from dataclasses import asdict
from pathlib import Path
from typing import Any

from ..coach.practice import Attempt, Exercise
from ..engine.setup import Setup, position_from_json, rules_as_json, rules_from_json, setup_from_json
from ..inputs import show
from . import files
from .format import load_json
from .saved_games import MOST_BYTES, folder_name
from .store import Store

VERSION = 1
SETTINGS, BROWSERS, PRACTICE = "set-ups/{}.json", "names/{}.txt", "practice/{}.jsonl"
MOST_KEPT = 5000  # answers


def file_of(store: Store, kind: str, player: str) -> Path:
    return store.games / kind.format(folder_name(player))


def lines_of(path: Path) -> list[bytes]:
    return (files.read(path, MOST_BYTES) or b"").splitlines()


def settings(store: Store, player: str) -> dict[str, Any]:
    """Empty if there are none that can be read: they are only a convenience."""
    with suppress(ValueError, OSError):
        return load_json(files.read(file_of(store, SETTINGS, player), MOST_BYTES) or b"", VERSION)
    return {}


def save_settings(store: Store, player: str, **changes: object) -> None:
    path = file_of(store, SETTINGS, player)
    files.rewrite(path, lambda: json.dumps({"version": VERSION} | settings(store, player) | changes).encode())


def last_set_up(store: Store, player: str) -> Setup | None:
    with suppress(ValueError):
        return setup_from_json(settings(store, player).get("setup"))
    return None


def claim_name(store: Store | None, name: str, browser: str, sure: bool) -> bool:
    """Notes that a browser plays under this name. If only others do, it must be `sure` to be the same person."""
    if not re.fullmatch("[0-9a-z]{8,32}", browser):
        raise ValueError(f"This browser calls itself {show(browser)}. Clear this site's data, and reload the page.")
    if not store:
        return True
    path, word = file_of(store, BROWSERS, name), browser.encode()

    def with_this_browser() -> bytes | None:
        return b"\n".join([*others, word]) if not (others := lines_of(path)) or sure else None

    with suppress(ValueError, OSError):  # Where nothing can be saved, nothing can be mixed up.
        return word in lines_of(path) or files.rewrite(path, with_this_browser)
    return True


def read_attempts(store: Store, player: str) -> list[Attempt]:
    """A line that cannot be read is passed over, and left in the file."""
    attempts = []
    for line in lines_of(file_of(store, PRACTICE, player)):
        with suppress(ValueError, LookupError, TypeError, RecursionError):
            written = json.loads(line)
            exercise = Exercise(position_from_json(written["position"]), rules_from_json(written["rules"]))
            attempts.append(Attempt(exercise, written["right"] is True))
    return attempts


def add_attempt(store: Store, player: str, attempt: Attempt) -> None:
    (position, rules), path = attempt.exercise, file_of(store, PRACTICE, player)
    line = json.dumps({"position": asdict(position), "rules": rules_as_json(rules), "right": attempt.right}).encode()
    files.rewrite(path, lambda: b"\n".join([*lines_of(path)[-MOST_KEPT:], line]))
