"""Solved tables, kept in the user's cache folder. It is only a convenience: whatever goes wrong means solving again."""

import hashlib
from contextlib import suppress
from importlib.metadata import version
from pathlib import Path

import numpy as np
from platformdirs import user_cache_path

from ..engine.rules import Rules
from .graph import Values

MOST_BYTES = 50_000_000  # 300 tables for a target of 10,000


def file_of(rules: Rules) -> Path:
    """Another version may solve better."""
    name = hashlib.sha256(f"{version('farkle-widget')} {rules!r}".encode()).hexdigest()[:32]
    return user_cache_path("farkle-widget", appauthor=False) / f"{name}.npz"


def load(rules: Rules) -> Values | None:
    """An .npz has a checksum, so a file that is damaged or half written is never believed."""
    with suppress(Exception), file_of(rules).open("rb") as file:
        table: Values = np.load(file)["table"]
        file_of(rules).touch()
        return table
    return None


def keep(rules: Rules, table: Values) -> None:
    """Makes room by deleting the tables that were used longest ago."""
    with suppress(OSError, ImportError):
        (path := file_of(rules)).parent.mkdir(parents=True, exist_ok=True)
        np.savez(path, table=table)
        size = 0
        for file in sorted(path.parent.glob("*.npz"), key=lambda file: -file.stat().st_mtime):
            if (size := size + file.stat().st_size) > MOST_BYTES:
                file.unlink()
