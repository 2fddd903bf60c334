"""Every throw's choices, arranged so that NumPy can pick the best of each in a few operations.

A choice matters only through the points that it adds and the dice that it leaves. Throws with the same choices merge
into one class, and a comparison that several classes need is made once.

A choice that scores less than another with as many dice is kept too. Just below the target, taking a 5 instead of
a 1 lets a player bank without opening the last round, and that can be the best move.
"""

from collections import Counter, defaultdict
from functools import lru_cache
from itertools import combinations
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ..engine.rules import STEP, Rules
from ..engine.scoring import ALL_DICE, options
from .odds import DICE_COUNTS, throws

Indices = NDArray[Any]  # whole numbers: rows, scores in steps, game numbers
Values = NDArray[Any]  # chances or expected points

FARKLE_ROW = 0


class Choices(NamedTuple):
    """A recipe for filling a worksheet. Its rows are the Farkle, then each choice, then each round's winners."""

    offsets: Indices  # per choice: 6 x (steps gained) + (dice left - 1)
    rounds: list[Indices]  # per round, two lines of row numbers: each column is a pair to compare
    best_rows: Indices  # per class: the row that ends up with the best of its choices
    chances: Values  # [dice thrown - 1, class]
    longest_gain: int  # in steps


def throw_classes(rules: Rules) -> dict[frozenset[int], Values]:
    """{a set of choices, as offsets: its chance with one to six dice}. The empty set is the Farkle."""
    classes: dict[frozenset[int], Values] = defaultdict(lambda: np.zeros(ALL_DICE))
    for dice in DICE_COUNTS:
        for throw, ways in throws(dice).items():
            keeps = options(throw, rules).keeps.values()
            offered = frozenset(keep.points // STEP * ALL_DICE + keep.dice_left - 1 for keep in keeps)
            classes[offered][dice - 1] += ways / 6**dice
    return classes


def play_round(entrants: list[set[int]], first_row: int) -> list[tuple[int, int]]:
    """Pairs off each class's rows, most widely shared pairs first, and puts the winner's row in each pair's place."""
    wanted_by = defaultdict(list)
    for rows in entrants:
        for pair in combinations(sorted(rows), 2):
            wanted_by[pair].append(rows)
    compared: list[tuple[int, int]] = []
    for pair, _ in Counter({pair: len(classes) for pair, classes in wanted_by.items()}).most_common():
        takers = [rows for rows in wanted_by[pair] if rows.issuperset(pair)]
        for rows in takers:
            rows.difference_update(pair)
            rows.add(first_row + len(compared))
        if takers:
            compared.append(pair)
    return compared


@lru_cache(maxsize=64)
def choices(rules: Rules) -> Choices:
    classes = throw_classes(rules)
    offsets = sorted(frozenset().union(*classes))
    row_of = {offset: row for row, offset in enumerate(offsets, FARKLE_ROW + 1)}
    entrants = [{row_of[offset] for offset in offered} or {FARKLE_ROW} for offered in classes]
    rounds, rows = [], 1 + len(offsets)
    while compared := play_round(entrants, rows):
        rounds.append(np.array(compared).T.copy())
        rows += len(compared)
    best_rows, chances = np.array([row for (row,) in entrants]), np.stack(list(classes.values()), axis=1)
    return Choices(np.array(offsets), rounds, best_rows, chances, offsets[-1] // ALL_DICE)
