"""A progress bar that appears only when the wait is long enough to notice."""

import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager

PATIENCE = 1.0  # seconds


@contextmanager
def progress(label: str, total: int, unit: str) -> Iterator[Callable[[int], None]]:
    """Yields a function to call with each amount of work done."""
    began, done, bar = time.monotonic(), 0, None

    def advance(amount: int) -> None:
        nonlocal done, bar
        done += amount
        if bar is not None:
            bar.update(amount)
        elif time.monotonic() - began > PATIENCE:
            # Made late because, in a notebook, even a hidden bar leaves an output behind.
            from tqdm.auto import tqdm

            bar = stack.enter_context(tqdm(desc=label, total=total, initial=done, unit=f" {unit}", leave=False))

    with ExitStack() as stack:
        yield advance
