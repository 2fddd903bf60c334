"""Leaving out the measuring and drawing in a student's file, where that cannot change its bot."""

import ast
import random
from collections.abc import Callable, Collection, Iterator, Mapping
from contextlib import suppress
from copy import deepcopy
from typing import Any

from ..engine.many_throws import quick_throw, seeded
from ..engine.rules import STANDARD, STEP
from ..engine.state import State, land
from .memory import Memory
from .turn import Turn

SHORTCUT = "__only_shown__"  # what the rewritten calls go through
SLOW = {"expected_points", "win_chance", "turn_distribution", "simulate", "tournament", "FarkleWidget", "check"}
SLOW |= {"bank_lines", "lines_beside_best", "cutoffs_by_lead", "thirty_intervals", "luck_and_skill", "show", "display"}
SLOW |= {"review_bot"}
TRIAL_THROWS = 300


class BotLearns(BaseException):
    """Measuring this bot changes it. So did the trial, which is why the file must be run afresh."""


def mark_shown_calls(statement: ast.stmt) -> ast.Module:
    """A copy, in which slow calls go through SHORTCUT if their result is only shown."""
    module = ast.Module([deepcopy(statement)], [])
    for line in [node for node in ast.walk(module) if isinstance(node, ast.Expr)]:
        mark(line.value)
    return ast.fix_missing_locations(module)


def mark(shown: ast.expr) -> None:
    parts: list[ast.expr] = []
    match shown:
        case ast.JoinedStr(values) | ast.Tuple(values):
            parts = values
        case ast.FormattedValue(value):
            parts = [value]
        case ast.Call(ast.Name(name) | ast.Attribute(attr=name), arguments, keywords):
            if name in ("print", "round", "display", "check") and "file" not in [word.arg for word in keywords]:
                parts = arguments
            if name in SLOW:
                shown.func = ast.Call(ast.Name(SHORTCUT, ast.Load()), [shown.func], [])
    for part in parts:
        mark(part)


def shortcut(function: Callable[..., object], with_bots: bool) -> Callable[..., object]:
    """What to call in place of a function whose result is only shown. The student's own functions are left alone."""

    def skip(*arguments: object, **options: object) -> object:
        bots = [bot for given in (*arguments, *options.values()) for bot in members(given) if callable(bot)]
        return 0.0 if not bots or (with_bots and all(map(passes_trial, bots))) else function(*arguments, **options)

    home = str(getattr(function, "__module__", "")).partition(".")[0]
    if home in ("matplotlib", "IPython"):  # A student's figures do not belong among the teacher's results.
        return lambda *_, **__: None
    return skip if home == "farkle_widget" else function


def members(given: object) -> list[Any]:
    if isinstance(given, Iterator):
        raise BotLearns  # Looking at its bots would use it up.
    return list(given.values() if isinstance(given, Mapping) else given if isinstance(given, Collection) else [given])


def passes_trial(bot: Callable[[Turn], object]) -> bool:
    """Whether it answers throws from all over a game without an error. Raises BotLearns if that changes anything."""
    memory, rng, passed = Memory(bot), random.Random(0), False
    with seeded(0), suppress(Exception):  # which puts the shared generators back, since chance is not learning
        for _ in range(TRIAL_THROWS):
            mine, rival, at_stake = (STEP * rng.randrange(most) for most in (200, 240, 20))
            ends_at = 1 if rival >= STANDARD.target else None
            state = State(STANDARD, (mine, rival), turn_points=at_stake, tray=(1,) * rng.randrange(6), ends_at=ends_at)
            if (state := land(state, quick_throw(state.dice_to_throw, rng))).dice:
                bot(Turn(state))
        passed = True
    if memory.reason(final=True):
        raise BotLearns
    return passed
