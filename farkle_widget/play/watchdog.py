"""Running students' bots so that one stuck in a loop cannot hang the notebook."""

import contextvars
import ctypes
import threading
from collections.abc import Callable, Sequence
from concurrent.futures import Future
from typing import TypeVar

from .bots import Bot

Result = TypeVar("Result")

TIME_LIMIT = 5.0  # seconds
FEWEST_ANSWERS = 25  # within the time limit: a bot slower than that would take hours over a simulation
LOOKS = 50  # within the time limit


class Stopped(BaseException):
    """Not an Exception, so that a bot's own `except Exception` lets it through."""


def guarded(job: Callable[[], Result], bots: Sequence[Bot]) -> Result:
    """Runs `job` and waits for it. Raises BotError if one of `bots` hangs."""
    suspects = [bot for bot in bots if not bot.built_in]
    if not suspects:
        return job()
    outcome: Future[Result] = Future()

    def work() -> None:
        try:
            outcome.set_result(job())
        except BaseException as error:
            outcome.set_exception(error)

    # A thread can be walked away from even while it sleeps or waits for input. The context keeps a bot's prints
    # in the right cell.
    worker = threading.Thread(target=contextvars.copy_context().run, args=(work,), daemon=True)
    worker.start()
    try:
        watch(worker, suspects)
    finally:
        if worker.is_alive() and worker.ident is not None:
            ctypes.pythonapi.PyThreadState_SetAsyncExc(ctypes.c_ulong(worker.ident), ctypes.py_object(Stopped))
            worker.join(TIME_LIMIT / LOOKS)
    return outcome.result()


def watch(worker: threading.Thread, bots: Sequence[Bot]) -> None:
    counts: dict[Bot, list[int]] = {bot: [] for bot in bots}  # at each look since the bot was last seen idle
    while True:
        worker.join(TIME_LIMIT / LOOKS)
        if not worker.is_alive():
            return
        for bot in bots:
            state = bot.pondering
            seen = counts[bot] = [] if state is None else [*counts[bot][-LOOKS:], bot.questions]
            if state is not None and len(seen) > LOOKS and seen[-1] - seen[0] < FEWEST_ANSWERS:
                raise bot.mistake(
                    state,
                    f"took too long, and was stopped after {TIME_LIMIT:g} seconds. Look for a loop that never ends, "
                    "a sleep() or an input(). A bot answers once for each throw, so it needs no loop to keep rolling.",
                )
