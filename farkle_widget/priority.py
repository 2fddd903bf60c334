"""Python runs one thread at a time, so on a server a long job must step aside for the moves that people wait on."""

import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager

# In seconds. A long job waits for a moment at most, and then works a little, so it ends even on a busy server.
A_MOMENT, A_LITTLE = 0.025, 0.003

_urgent: set[int] = set()  # threads
_own = threading.local()


@contextmanager
def urgent() -> Iterator[None]:
    """Until it ends, or turns out to be long."""
    _urgent.add(threading.get_ident())
    try:
        yield
    finally:
        not_urgent()


def not_urgent() -> None:
    _urgent.discard(threading.get_ident())


def give_way() -> None:
    """Call it often from a long job, and never while holding a lock that a move needs."""
    if _urgent and threading.get_ident() not in _urgent and time.monotonic() > getattr(_own, "works_until", 0):
        latest = time.monotonic() + A_MOMENT
        while _urgent and time.monotonic() < latest:
            time.sleep(0.002)
        _own.works_until = latest + A_LITTLE if _urgent else 0
