"""A progress bar that appears only when the wait is long enough to notice."""

import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from contextvars import ContextVar

PATIENCE = 1.0  # seconds

# Set while a click is being handled, when printed output would be seen nowhere. Takes a label and a percentage.
listener: ContextVar[Callable[[str, int], None] | None] = ContextVar("listener", default=None)


@contextmanager
def progress(label: str, total: int, unit: str) -> Iterator[Callable[[int], None]]:
    """Yields a function to call with each amount of work done."""
    began, done, bar = time.monotonic(), 0, None

    def advance(amount: int) -> None:
        nonlocal done, bar
        before, done = done, done + amount
        if tell := listener.get():
            if 100 * done // total > 100 * before // total:
                tell(label, 100 * done // total)
        elif bar is not None:
            bar.update(amount)
        elif time.monotonic() - began > PATIENCE:
            # Made late because, in a notebook, even a hidden bar leaves an output behind. It stays when it is
            # full because voila, and Lab after a reload, show an error in place of a widget that was closed.
            from tqdm.auto import tqdm

            bar = stack.enter_context(tqdm(desc=label, total=total, initial=done, unit=f" {unit}"))

    with ExitStack() as stack:
        yield advance
