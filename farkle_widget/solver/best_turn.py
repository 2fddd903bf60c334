"""Best play within one turn, worked backwards from high turn points to low.

Arrays have one column per position, so many turns are solved at once.
"""

from collections.abc import Iterator
from functools import lru_cache
from math import log
from typing import NamedTuple

import numpy as np

from ..engine.rules import STEP, Rules
from .choices import choices, chooser
from .graph import Indices, Values, result, turn_graph

FORBIDDEN = -1e9  # The worth of a bank that is not allowed: worse than anything.
BAND = 32  # steps solved before looking for more columns to take in
LEAST_HEIGHT = 96  # steps; few turns go higher, so one solve serves a whole turn
NEGLIGIBLE = 1e-8  # a thousandth of the solver's promised accuracy
LONGEST_TURN = 100_000  # steps


class Unsolvable(ValueError):
    def __str__(self) -> str:
        return "These dice Farkle so rarely that a turn is too long to solve. Load them less."


class Outlook(NamedTuple):
    """Chances to win in a race, or expected points from this turn in a solo game."""

    bank: Values  # [steps at stake], allowed or not
    roll: Values  # [steps at stake, dice - 1]


class Chase(NamedTuple):
    """One all-or-nothing turn, by the steps that it must make up. The last entries are negligible."""

    reach: Values  # the best chance to collect at least that many
    beat: Values  # the best chance to collect more, with exactly that many counting half


def banking(rules: Rules, bank: Values, heights: Indices, on_board: Indices) -> Values:
    """`bank[steps, column]` as [steps, dice - 1, column], with what the rules forbid marked, below the heights."""
    lines = np.minimum(turn_graph(rules).bank_from.T.take(on_board, axis=1), heights)
    worth, highest = np.repeat(bank[:, None, :], rules.dice, axis=1), lines.max()
    np.copyto(worth[:highest], FORBIDDEN, where=np.arange(highest)[:, None, None] < lines)
    return worth


def roll_values(rules: Rules, bank: Values, bust: Values, heights: Indices, on_board: Indices) -> Values:
    """What rolling is worth, as [steps at stake, dice - 1, column], if the rest of the turn is played perfectly.

    `bank[steps, column]` and `bust[column]` are the worth of the two ways for a turn to end. From its height upwards
    a column simply banks, and its result means nothing; `bank` must go on for one throw's longest gain beyond that.
    Putting the tallest columns first saves work.
    """
    worth = banking(rules, bank[: heights.max() + turn_graph(rules).longest_gain], heights, on_board)
    roll = np.zeros_like(worth[: heights.max()])
    for low, rolled in work_down(rules, worth, bust, heights):
        roll[low : low + len(rolled), :, : rolled.shape[2]] = rolled
    return roll


def work_down(rules: Rules, best: Values, bust: Values, heights: Indices) -> Iterator[tuple[int, Values]]:
    """Raises `best` from `banking` to the better of that and rolling. Yields each band's first stake and its rolls."""
    heights = np.maximum.accumulate(heights[::-1])[::-1]
    tallest, gain = int(heights[0]), turn_graph(rules).longest_gain
    chances = choices(rules).chances.astype(best.dtype)
    for low in reversed(range(0, tallest, BAND)):
        high, width = min(low + BAND, tallest), np.count_nonzero(heights > low)
        band = np.ascontiguousarray(best[low : high + gain, :, :width])
        choose, rolled = chooser(rules, band, bust[:width]), np.empty_like(band[: high - low])
        for step in reversed(range(high - low)):
            now = band[step]
            np.maximum(now, chances.dot(choose(step), rolled[step]), out=now)
        best[low:high, :, :width] = band[: high - low]
        yield low, rolled


@lru_cache(maxsize=64)
def chase(rules: Rules) -> Chase:
    # Being d steps short is the same wherever the goal lies, so one tall turn answers for every d.
    goal, graph = 512, turn_graph(rules)
    while goal <= LONGEST_TURN:
        height = goal + 1 + 4 * graph.overrun
        margin = np.arange(height + graph.longest_gain) - goal
        bank = np.stack([margin >= 0, result(margin)], axis=1)
        reach, beat = roll_values(rules, bank, np.zeros(2), np.full(2, height), np.full(2, True))[goal::-1, -1].T
        if reach[-1] < NEGLIGIBLE:
            length = np.count_nonzero(reach >= NEGLIGIBLE) + 1
            return Chase(reach[:length].copy(), beat[:length].copy())
        goal = int(1.2 * goal * log(NEGLIGIBLE, min(reach[-1], 0.999)))  # It falls by a steady factor.
    raise Unsolvable


@lru_cache(maxsize=256)
def points_outlook(
    rules: Rules, on_board: bool, bonus: float = 0.0, bust: float = 0.0, height: int = LEAST_HEIGHT
) -> Outlook:
    """Play for the most points, where any bank also earns `bonus`, and a Farkle is worth `bust`."""
    graph = turn_graph(rules)
    height = max(height, int(graph.least_bank(on_board)) + 1)
    beyond_reach = height + len(chase(rules).reach)
    bank = np.arange(beyond_reach + graph.longest_gain) * float(STEP) + bonus
    roll = roll_values(rules, bank[:, None], np.array([bust]), np.array([beyond_reach]), np.array([on_board]))
    return Outlook(bank[:height], roll[:height, :, 0])
