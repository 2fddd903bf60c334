"""Best play within one turn, worked backwards from high turn points to low.

Points are counted in steps of 50. Arrays have one column per position, so many turns are solved at once.
"""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from ..engine.rules import STEP, Rules, read_rules
from ..engine.scoring import ALL_DICE, options
from .choices import FARKLE_ROW, Indices, Values, choices
from .odds import DICE_COUNTS, farkle_chance, throws

FORBIDDEN = -1.0  # The worth of a bank below the opening minimum: worse than anything.
BAND = 32  # steps solved before looking for more columns to take in


def roll_values(rules: Rules, bank: Values, bust: Values, heights: Indices) -> Values:
    """What rolling is worth, as [steps at stake, dice - 1, column], if the rest of the turn is played perfectly.

    `bank[steps, column]` and `bust[column]` are the worth of the two ways for a turn to end. From its height upwards
    a column simply banks, and its result means nothing; `bank` must go on for one throw's longest gain beyond that.
    Putting the tallest columns first saves work.
    """
    heights = np.maximum.accumulate(heights[::-1])[::-1]
    tallest, gain = int(heights[0]), choices(rules).longest_gain
    best = np.repeat(bank[: tallest + gain, None, :], ALL_DICE, axis=1)
    roll = np.zeros_like(best[:tallest])
    for low in reversed(range(0, tallest, BAND)):
        high, width = min(low + BAND, tallest), np.count_nonzero(heights > low)
        band = np.ascontiguousarray(best[low : high + gain, :, :width])
        roll[low:high, :, :width] = solve_band(rules, band, bust[:width], high - low)
        best[low:high, :, :width] = band[: high - low]
    return roll


def solve_band(rules: Rules, best: Values, bust: Values, steps: int) -> Values:
    """Raises the lowest `steps` of `best` from the worth of banking to the better of banking and rolling."""
    offsets, rounds, best_rows, chances, _ = choices(rules)
    chances, width = chances.astype(best.dtype), len(bust)
    sizes = [len(offsets), *(pairs.shape[1] for pairs in rounds)]
    sheet, by_class = np.empty((1 + sum(sizes), width), best.dtype), np.empty((len(best_rows), width), best.dtype)
    sheet[FARKLE_ROW] = bust
    outcomes, *winners = np.split(sheet[1:], np.cumsum(sizes)[:-1])
    scratch = [np.empty((2, *rows.shape), best.dtype) for rows in winners]
    comparisons = [(pairs, both, *both, rows) for pairs, both, rows in zip(rounds, scratch, winners, strict=True)]
    roll, flat = np.empty_like(best[:steps]), best.reshape(-1, width)
    for step in reversed(range(steps)):
        # Writing into arrays made beforehand is what makes this fast; "clip" spares NumPy a copy.
        flat[step * ALL_DICE :].take(offsets, 0, outcomes, "clip")
        for pairs, both, left, right, rows in comparisons:
            sheet.take(pairs, 0, both, "clip")
            np.maximum(left, right, out=rows)
        sheet.take(best_rows, 0, by_class, "clip")
        now = best[step]
        np.maximum(now, np.dot(chances, by_class, out=roll[step]), out=now)
    return roll


@lru_cache(maxsize=64)
def greed_limit(rules: Rules) -> int:
    """The steps at stake beyond which no throw gains, on average, what a Farkle would lose."""

    def break_even(dice: int) -> float:
        gain = sum(ways * options(throw, rules).best.points for throw, ways in throws(dice).items()) / 6**dice
        return float(gain / farkle_chance(dice, rules))

    return int(max(map(break_even, DICE_COUNTS))) // STEP + 1


def roll_for_points(rules: Rules, least_bank: int, bonus: float = 0.0, height: int = 0) -> tuple[Values, Values]:
    """(bank[steps], roll[steps, dice - 1]) in expected points, where any bank also earns `bonus`."""
    height = max(height, greed_limit(rules) + 1, least_bank // STEP + 1)
    points = np.arange(height + choices(rules).longest_gain) * float(STEP)
    bank = np.where(points >= least_bank, points + bonus, FORBIDDEN)
    return bank[:height], roll_values(rules, bank[:, None], np.zeros(1), np.array([height]))[:, :, 0]


@dataclass(frozen=True)
class TurnSolution:
    """Play for the most points in one turn, once on the board."""

    expected_points: float
    bank_at: Mapping[int, int]  # dice left: the turn points from which banking is best

    def __repr__(self) -> str:
        return f"TurnSolution(expected_points={self.expected_points:.6f}, bank_at={self.bank_at})"


def solve_turn(rules: Rules | None = None) -> TurnSolution:
    """The most points that a turn can yield on average, and when to bank to get them."""
    bank, roll = roll_for_points(read_rules(rules), least_bank=0)
    bank_at = {dice: (int(np.flatnonzero(roll[:, dice - 1] > bank)[-1]) + 1) * STEP for dice in DICE_COUNTS}
    return TurnSolution(float(roll[0, -1]), bank_at)
