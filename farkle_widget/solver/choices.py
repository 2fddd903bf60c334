"""Picking the best choice of every kind of throw, in a few NumPy operations.

A comparison that several kinds need is made once. A choice that scores less than another with as many dice is compared
too: just below the target, taking a 5 instead of a 1 lets a player bank without opening the last round.
"""

from collections import Counter, defaultdict
from collections.abc import Callable
from functools import lru_cache
from itertools import accumulate, combinations, pairwise
from typing import NamedTuple

import numpy as np

from ..engine.rules import Rules
from .graph import Indices, Values, turn_graph

FARKLE_ROW = 0


class Choices(NamedTuple):
    """A recipe for filling a worksheet. Its rows are the Farkle, then each choice, then each round's winners."""

    offsets: Indices  # per choice: (all the dice) x (steps gained) + (dice left - 1)
    rounds: list[Indices]  # per round, two lines of row numbers: each column is a pair to compare
    best_rows: Indices  # per kind: the row that ends up with the best of its choices
    chances: Values  # [dice thrown - 1, kind]
    offered: Indices  # [kind, any]: the offsets of its choices, repeated to fill the row; 0 for a Farkle


def play_round(entrants: list[set[int]], first_row: int, least_shared: int) -> list[tuple[int, int]]:
    """Pairs off each kind's rows, most widely shared pairs first, and puts the winner's row in each pair's place.

    A pair that fewer kinds than `least_shared` want is put off, since a later round may find a better use for its rows.
    """
    wanted_by = defaultdict(list)
    for rows in entrants:
        for pair in combinations(sorted(rows), 2):
            wanted_by[pair].append(rows)
    compared: list[tuple[int, int]] = []
    for pair, _ in Counter({pair: len(kinds) for pair, kinds in wanted_by.items()}).most_common():
        takers = [rows for rows in wanted_by[pair] if rows.issuperset(pair)]
        if len(takers) < least_shared and all(len(rows) > 2 for rows in takers):
            continue
        for rows in takers:
            rows.difference_update(pair)
            rows.add(first_row + len(compared))
        compared.append(pair)
    return compared


@lru_cache(maxsize=64)
def choices(rules: Rules) -> Choices:
    kinds: dict[frozenset[int], Values] = defaultdict(lambda: np.zeros(rules.dice))
    for dice, of_those_dice in turn_graph(rules).kinds.items():
        for kind in of_those_dice:
            kinds[frozenset(steps * rules.dice + left - 1 for steps, left in kind.choices)][dice - 1] += kind.chance
    offsets = sorted(frozenset().union(*kinds))
    row_of = {offset: row for row, offset in enumerate(offsets, FARKLE_ROW + 1)}
    entrants = [{row_of[offset] for offset in offered} or {FARKLE_ROW} for offered in kinds]
    rounds, rows, least_shared = [], 1 + len(offsets), iter([4, 2])
    while any(len(left) > 1 for left in entrants):
        if compared := play_round(entrants, rows, next(least_shared, 1)):
            rounds.append(np.array(compared).T.copy())
            rows += len(compared)
    best_rows = np.array([row for (row,) in entrants])
    offered = np.array([np.resize(np.array([*kind], int), max(map(len, kinds))) for kind in kinds])
    return Choices(np.array(offsets), rounds, best_rows, np.stack(list(kinds.values()), axis=1), offered)


def chooser(rules: Rules, worth: Values, bust: Values) -> Callable[[int], Values]:
    """Given `worth[steps, dice - 1, column]`: a function from the steps at stake to the best worth[kind, column]."""
    (offsets, rounds, best_rows, *_), width = choices(rules), len(bust)
    ends, flat = [*accumulate([1, len(offsets), *(pairs.shape[1] for pairs in rounds)])], worth.reshape(-1, width)
    sheet = np.empty((ends[-1], width), worth.dtype)
    sheet[FARKLE_ROW] = bust
    outcomes, *winners = (sheet[start:end] for start, end in pairwise(ends))
    # One scratch space serves every round and the result, so that it stays in the processor's cache.
    scratch = np.empty((max(len(best_rows), *(2 * len(rows) for rows in winners), 0), width), worth.dtype)
    by_kind, both = scratch[: len(best_rows)], [scratch[: 2 * len(rows)].reshape(2, -1, width) for rows in winners]
    comparisons = [(pairs, two, two[0], two[1], rows) for pairs, two, rows in zip(rounds, both, winners, strict=True)]
    stride = rules.dice

    def choose(steps: int) -> Values:
        # Writing into arrays made beforehand is what makes this fast; "clip" spares NumPy a copy.
        flat[steps * stride :].take(offsets, 0, outcomes, "clip")
        for pairs, both, left, right, rows in comparisons:
            sheet.take(pairs, 0, both, "clip")
            np.maximum(left, right, out=rows)
        return sheet.take(best_rows, 0, by_kind, "clip")

    return choose
