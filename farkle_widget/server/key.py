"""The teacher's key. It lasts, so that a projector outlives a restart, and is kept away from the class's folder."""

import secrets
from contextlib import suppress

from platformdirs import user_config_path


def teachers_key() -> str:
    path, key = user_config_path("farkle-widget", appauthor=False) / "teacher-key.txt", secrets.token_hex(12)
    with suppress(OSError, ValueError):
        if len(kept := path.read_text("ascii").strip()) == len(key) and kept.isalnum():
            return kept
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        path.touch(0o600)
        path.write_text(key, "ascii")
    except OSError as cause:
        print(f"The teacher's link will change at the next start, since its key cannot be kept: {cause}")
    return key
