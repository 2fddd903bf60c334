"""Optimal's turns. It is too slow to ask, so its moves are read off the solver, for many positions at once."""

import numpy as np

from ..engine.rules import Rules
from ..engine.scoring import ALL_DICE
from ..progress import progress
from ..solver.best_turn import banking
from ..solver.choices import choices, chooser
from ..solver.graph import Indices, Values
from ..solver.turn_values import solve_columns

COLUMNS_AT_ONCE = 100  # More would spill out of the processor's cache.
NEGLIGIBLE = 1e-10


def best_turns(rules: Rules, scores: Indices, still_to_play: int | None = None) -> Values:
    """The chances by [column, steps banked]. `scores[seat, column]` is in steps, the mover's first."""
    parts = []
    with progress("Working out Optimal's turns", scores.shape[1]) as done:
        for first in range(0, scores.shape[1], COLUMNS_AT_ONCE):
            done(first)
            parts.append(follow(rules, scores[:, first : first + COLUMNS_AT_ONCE], still_to_play))
    return stack_rows(parts)


def stack_rows(parts: list[Values]) -> Values:
    width = max(part.shape[1] for part in parts)
    return np.concatenate([np.pad(part, ((0, 0), (0, width - part.shape[1]))) for part in parts], dtype=np.float32)


def follow(rules: Rules, scores: Indices, still_to_play: int | None) -> Values:
    bank, roll, heights = solve_columns(rules, scores, still_to_play)
    columns, chances = len(heights), choices(rules).chances
    worth, rolls = banking(rules, bank, heights, scores[0] > 0), np.zeros((len(bank), ALL_DICE, columns), bool)
    rolls[: len(roll)] = (roll > worth[: len(roll)]) & (np.arange(len(roll))[:, None, None] < heights)
    np.copyto(worth[: len(roll)], roll, where=rolls[: len(roll)])
    # Each node's worth carries its address in its lowest bits, so the best worth names the best choice. Ties go as
    # in `ranked_moves`: to banking, and then to more points.
    addresses = np.arange(worth.size).reshape(worth.shape)
    keys = worth.view(np.int32).astype(np.int64) << 32 | ~rolls << np.int64(31) | addresses
    choose, reached = chooser(rules, keys, addresses[0, 0]), np.zeros(worth.shape)
    reached[0, -1], rolls[0, -1] = 1, True
    for steps in range(len(roll)):
        throwing = reached[steps] * rolls[steps]
        if (dice := throwing.max(axis=1) > NEGLIGIBLE).any():
            kinds = np.flatnonzero(chances[dice].any(axis=0))
            targets = choose(steps).take(kinds, axis=0) & 2**31 - 1
            np.add.at(reached.ravel(), targets.ravel(), (chances[:, kinds].T @ throwing).ravel())
    banked: Values = (reached * ~rolls).sum(axis=1)
    banked[0] = 1 - banked[1:].sum(axis=0)
    return banked.T.astype(np.float32, order="C")
