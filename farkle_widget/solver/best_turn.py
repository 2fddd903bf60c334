"""Best play within one turn, worked backwards from high turn points to low.

Arrays have one column per position, so many turns are solved at once.
"""

from functools import lru_cache
from typing import NamedTuple

import numpy as np

from ..engine.rules import STEP, Rules
from .choices import choices, chooser
from .graph import Indices, Values, turn_graph
from .odds import dice_counts, farkle_chance

FORBIDDEN = -1e9  # The worth of a bank that is not allowed: worse than anything.
BAND = 32  # steps solved before looking for more columns to take in


class Outlook(NamedTuple):
    """Chances to win in a race, or expected points from this turn in a solo game."""

    bank: Values  # [steps at stake], allowed or not
    roll: Values  # [steps at stake, dice - 1]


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
    heights = np.maximum.accumulate(heights[::-1])[::-1]
    tallest, gain = int(heights[0]), turn_graph(rules).longest_gain
    best = banking(rules, bank[: tallest + gain], heights, on_board)
    roll, chances = np.zeros_like(best[:tallest]), choices(rules).chances.astype(best.dtype)
    for low in reversed(range(0, tallest, BAND)):
        high, width = min(low + BAND, tallest), np.count_nonzero(heights > low)
        band = np.ascontiguousarray(best[low : high + gain, :, :width])
        choose, rolled = chooser(rules, band, bust[:width]), np.empty_like(band[: high - low])
        for step in reversed(range(high - low)):
            now = band[step]
            np.maximum(now, np.dot(chances, choose(step), out=rolled[step]), out=now)
        roll[low:high, :, :width], best[low:high, :, :width] = rolled, band[: high - low]
    return roll


@lru_cache(maxsize=256)
def points_outlook(rules: Rules, on_board: bool, bonus: float = 0.0, bust: float = 0.0, height: int = 0) -> Outlook:
    """Play for the most points, where any bank also earns `bonus`, and a Farkle is worth `bust`."""
    graph, risks = turn_graph(rules), {dice: float(farkle_chance(dice, rules)) for dice in dice_counts(rules)}
    gains = {dice: sum(kind.chance * kind.auto.steps for kind in kinds) for dice, kinds in graph.kinds.items()}
    # From here up, no throw gains on average what a Farkle would lose. Dice that cannot Farkle are always rolled.
    greed = max(gains[dice] / risk for dice, risk in risks.items() if risk)
    height = max(height, int(greed) + 2, int(graph.least_bank(on_board)) + 1)
    overrun = graph.overrun if risks[rules.dice] else graph.long_way
    bank = np.arange(height + overrun + graph.longest_gain) * float(STEP) + bonus
    roll = roll_values(rules, bank[:, None], np.array([bust]), np.array([height + overrun]), np.array([on_board]))
    return Outlook(bank[:height], roll[:height, :, 0])
