"""A player's answers in Practice: a line of JSON for each."""

import json
from contextlib import suppress
from dataclasses import asdict
from pathlib import Path

from ..coach.practice import Attempt, Exercise
from ..engine.setup import position_from_json, rules_as_json, rules_from_json
from . import files
from .saved_games import MOST_BYTES, folder_name
from .store import Store

MOST_KEPT = 5000  # answers


def log_of(store: Store, player: str) -> Path:
    return store.games / "practice" / f"{folder_name(player)}.jsonl"


def read_attempts(store: Store, player: str) -> list[Attempt]:
    """A line that cannot be read is passed over, and left in the file."""
    attempts = []
    for line in (files.read(log_of(store, player), MOST_BYTES) or b"").splitlines():
        with suppress(ValueError, LookupError, TypeError, RecursionError):
            written = json.loads(line)
            exercise = Exercise(position_from_json(written["position"]), rules_from_json(written["rules"]))
            attempts.append(Attempt(exercise, written["right"] is True))
    return attempts


def add_attempt(store: Store, player: str, attempt: Attempt) -> None:
    (position, rules), path = attempt.exercise, log_of(store, player)
    line = json.dumps({"position": asdict(position), "rules": rules_as_json(rules), "right": attempt.right}).encode()
    files.make_folder(path.parent)
    files.rewrite(path, lambda: b"\n".join([*(files.read(path, MOST_BYTES) or b"").splitlines()[-MOST_KEPT:], line]))
