"""Reading and replacing the records file, safely for many processes at once."""

import errno
import itertools
import os
import stat
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from ..inputs import player_name
from .format import MOST_BYTES, Document, Records, Unreadable, empty_document, parse, records_of, serialise
from .location import DEFAULT_FILE, FileName, locate

LONGEST_QUEUE = 30.0  # seconds


def read(path: Path) -> Document:
    """Needs no lock, because the file is only ever replaced whole."""
    try:
        status = path.stat()
    except FileNotFoundError:
        return empty_document()
    if not stat.S_ISREG(status.st_mode):
        raise Unreadable("it is not an ordinary file")
    if status.st_size > MOST_BYTES:
        raise Unreadable(f"it is larger than the limit of {MOST_BYTES // 10**6} MB")
    return parse(path.read_bytes())


def read_or_explain(path: Path) -> Document:
    try:
        return read(path)
    except Unreadable as cause:
        raise ValueError(f"{path.name} cannot be read: {cause}.") from None


def fingerprint(path: Path) -> str:
    """Changes whenever the file does."""
    with suppress(OSError):
        status = path.stat()
        return f"{status.st_ino}-{status.st_mtime_ns}-{status.st_size}"
    return ""


@contextmanager
def locked(path: Path, patience: float) -> Iterator[None]:
    """Queues for as long as others are getting their saves done, but only `patience` seconds behind a stuck one.

    The system releases the lock of a process that dies, so a lock file left behind blocks nobody.
    """
    from filelock import FileLock, Timeout  # Slow to import, and not needed before the first save.

    lock = FileLock(path.with_name(f".{path.name}.lock"), mode=0o666)  # Every user of a shared folder needs it.
    deadline = time.monotonic() + LONGEST_QUEUE
    while not lock.is_locked:
        before = fingerprint(path)
        try:
            lock.acquire(timeout=patience, poll_interval=0.02)
        except Timeout:
            if fingerprint(path) == before or time.monotonic() > deadline:
                raise TimeoutError(errno.EBUSY, "Another program is holding its lock") from None
    try:
        yield
    finally:
        lock.release()


def replace(path: Path, document: Document) -> None:
    """Writes a draft and renames it, so that a crash or a full disk leaves the old file whole. Needs the lock."""
    content, draft = serialise(document), path.with_name(f".{path.name}.draft")
    old = path.stat() if path.exists() else None
    if old and not os.access(path, os.W_OK):
        raise PermissionError(errno.EACCES, "The file is read-only")
    draft.unlink(missing_ok=True)
    try:
        with draft.open("xb") as file:
            if old:
                copy_permissions(old, draft)
            file.write(content)
            file.flush()
            os.fsync(file.fileno())
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)


def copy_permissions(old: os.stat_result, draft: Path) -> None:
    if hasattr(os, "chown"):
        for owner, group in (-1, old.st_gid), (old.st_uid, -1):
            with suppress(OSError):  # Only root may give a file away.
                os.chown(draft, owner, group)
    draft.chmod(stat.S_IMODE(old.st_mode))


def set_aside(path: Path) -> Path:
    """Renames a damaged file, never over an earlier one. Needs the lock."""
    names = (path.with_name(f"{path.stem}.damaged-{number}{path.suffix}") for number in itertools.count(1))
    return path.rename(next(name for name in names if not name.exists()))


def load_records(path: FileName = DEFAULT_FILE, player: str = "You") -> Records:
    """A player's records; all zeros if there are none yet. A relative path starts at the notebook's folder."""
    return records_of(read_or_explain(locate(path)), player_name(player))
