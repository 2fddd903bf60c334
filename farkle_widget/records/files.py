"""Changing files that many processes, and many users, share."""

import errno
import os
import stat
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

LONGEST_QUEUE = 30.0  # seconds
DRAFT_LIFE = 2.0  # seconds, after which a draft's writer is taken to have died
READERS_PATIENCE = 1.0  # seconds
PAUSE = 0.02  # seconds between tries
NO_FLOCK = (errno.ENOSYS, errno.ENOLCK, errno.EOPNOTSUPP)
# JupyterLite's drive has no locks and no permissions, and every look at it takes milliseconds.
IN_BROWSER = sys.platform == "emscripten"
# It also remembers a file that another tab has moved, and then fails to find it.
MISSING = (errno.ENOENT, errno.EINVAL) if IN_BROWSER else (errno.ENOENT,)


class Unreadable(ValueError):
    """The file cannot be used, and must be left exactly as it is."""


def read(path: Path, most_bytes: int) -> bytes | None:
    """None if there is no such file. Needs no lock, because files are only ever replaced whole."""
    try:
        status = path.stat()
        if not stat.S_ISREG(status.st_mode):
            raise Unreadable("it is not an ordinary file")
        if status.st_size > most_bytes:
            raise Unreadable(f"it is larger than the limit of {most_bytes // 10**6} MB")
        return path.read_bytes()
    except OSError as error:
        if error.errno in MISSING:
            return None
        raise


def fingerprint(path: Path) -> str:
    """Changes whenever the file does."""
    with suppress(OSError):
        status = path.stat()
        return f"{status.st_ino}-{status.st_mtime_ns}-{status.st_size}"
    return ""


def last_change(path: Path) -> tuple[int, str]:
    with suppress(OSError):
        return path.stat().st_mtime_ns, path.name
    return 0, path.name


def rewrite(path: Path, new_content: Callable[[], bytes | None], durable: bool = True) -> None:
    """Writes a draft and renames it, so that a crash or a full disk leaves the old file whole.

    Only one process can hold the draft, so `new_content` may read the file first. If it gives None, nothing changes.
    """
    draft = path.with_name(f".{path.name}.draft")
    file, claimed_at, lost = claim(draft), time.monotonic(), False
    try:
        with file:
            if (content := new_content()) is not None:
                if not IN_BROWSER:
                    copy_permissions(path, draft)
                file.write(content)
                file.flush()
                if durable:
                    os.fsync(file.fileno())
            if lost := time.monotonic() - claimed_at > DRAFT_LIFE and not still_holds(file, draft):
                raise TimeoutError(errno.EBUSY, "It took so long that another save went first")
        if content is None:
            draft.unlink()
        else:
            move(draft, path)
    except BaseException:
        if not lost:
            draft.unlink(missing_ok=True)
        raise


def claim(draft: Path) -> BinaryIO:
    seen, since = "", time.monotonic()
    while True:
        with suppress(FileExistsError):
            return draft.open("xb")
        if (now := fingerprint(draft)) != seen:
            seen, since = now, time.monotonic()
        elif time.monotonic() - since > DRAFT_LIFE:
            draft.unlink(missing_ok=True)
        time.sleep(PAUSE)


def still_holds(file: BinaryIO, draft: Path) -> bool:
    with suppress(FileNotFoundError):
        return os.path.samestat(os.fstat(file.fileno()), draft.stat())
    return False


def move(old: Path, new: Path) -> None:
    """On Windows a file cannot be replaced while someone reads it, which takes only a moment."""
    deadline = time.monotonic() + READERS_PATIENCE
    while time.monotonic() < deadline:
        with suppress(PermissionError):
            old.replace(new)
            return
        time.sleep(PAUSE)
    old.replace(new)


@contextmanager
def locked(path: Path, patience: float) -> Iterator[None]:
    """Queues for as long as others are getting their saves done, but only `patience` seconds behind a stuck one.

    Every release takes this lock. Where the file system has none, the draft alone keeps writers apart.
    """
    if IN_BROWSER:
        yield
        return
    from filelock import FileLock, Timeout  # Slow to import, and not needed before the first save.

    # Every user of a shared folder needs to open it.
    lock = FileLock(path.with_name(f".{path.name}.lock"), mode=0o666, fallback_to_soft=False)
    deadline = time.monotonic() + LONGEST_QUEUE
    while not lock.is_locked:
        before = fingerprint(path)
        try:
            lock.acquire(timeout=patience, poll_interval=PAUSE)
        except Timeout:
            if fingerprint(path) == before or time.monotonic() > deadline:
                raise TimeoutError(errno.EBUSY, "Another program is holding its lock") from None
        except OSError as error:
            if error.errno not in NO_FLOCK:
                raise
            break
    try:
        yield
    finally:
        lock.release()


def make_folder(folder: Path) -> None:
    if not folder.is_dir():
        make_folder(folder.parent)
        with suppress(FileExistsError):
            folder.mkdir()
            if not IN_BROWSER:
                share(folder)


def share(new: Path) -> None:
    """Opens a new file or folder to whoever may write in the folder around it, whatever its maker's umask."""
    around, own = new.parent.stat(), new.stat()
    writers = stat.S_IRWXG * bool(around.st_mode & stat.S_IWGRP) | stat.S_IRWXO * bool(around.st_mode & stat.S_IWOTH)
    if writers and not around.st_mode & stat.S_ISVTX:  # A sticky folder, such as /tmp, is nobody's class.
        wanted = writers | stat.S_ISGID if stat.S_ISDIR(own.st_mode) else writers & 0o666
        give(new, -1, around.st_gid, stat.S_IMODE(own.st_mode) | around.st_mode & wanted)


def copy_permissions(path: Path, draft: Path) -> None:
    try:
        old = path.stat()
    except FileNotFoundError:
        share(draft)
        return
    if not os.access(path, os.W_OK):
        raise PermissionError(errno.EACCES, "The file is read-only")
    give(draft, old.st_uid, old.st_gid, stat.S_IMODE(old.st_mode))


def give(path: Path, owner: int, group: int, mode: int) -> None:
    """As far as is allowed: only root may give a file away, and some drives know neither owners nor modes."""
    for ids in ((-1, group), (owner, -1)) if hasattr(os, "chown") else ():
        with suppress(OSError):
            os.chown(path, *ids)
    with suppress(OSError):
        path.chmod(mode)
