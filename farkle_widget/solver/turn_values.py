"""What banking and rolling are worth to the player whose turn it is, in any game."""

from functools import lru_cache
from typing import NamedTuple

import numpy as np

from ..engine.rules import STEP, Rules
from ..engine.state import State
from .best_turn import roll_for_points, roll_values
from .duel import duel_table
from .graph import Indices, Values
from .race import bank_values

LEAST_HEIGHT = 96  # steps; few turns go higher, so one solve serves a whole turn


class Outlook(NamedTuple):
    """Chances to win in a race, or expected points from this turn in a solo game."""

    bank: Values  # [steps at stake], allowed or not
    roll: Values  # [steps at stake, dice - 1]


def turns_after(state: State) -> int | None:
    return None if state.ends_at is None else state.ends_at - state.turn - 1


def height_for(points: int) -> int:
    return (points // STEP // LEAST_HEIGHT + 1) * LEAST_HEIGHT


def outlook(state: State, points: int) -> Outlook:
    """The outlook for this turn, covering at least `points` at stake."""
    if state.solo:
        return points_outlook(state.rules_in_force, not state.least_bank, opening_bonus(state), height_for(points))
    return race_outlook(state.rules_in_force, state.scores_from_mover, turns_after(state), height_for(points))


def solve_columns(
    rules: Rules, scores: Indices, still_to_play: int | None, height: int = 1
) -> tuple[Values, Values, Indices]:
    """(bank, roll, heights) for racing turns side by side. `scores[seat, column]` is in steps, the mover's first."""
    bank, heights = bank_values(rules, duel_table(rules), scores[0], scores[1:], still_to_play, height)
    bank = bank.astype(np.float32)
    return bank, roll_values(rules, bank, bank[0], heights, scores[0] > 0).clip(0, 1), heights


@lru_cache(maxsize=20_000)  # of about 4 kB each
def race_outlook(rules: Rules, scores: tuple[int, ...], still_to_play: int | None, height: int) -> Outlook:
    bank, roll, _ = solve_columns(rules, np.array(scores)[:, None] // STEP, still_to_play, height)
    return Outlook(bank[: len(roll), 0], roll[:, :, 0])


@lru_cache(maxsize=256)
def points_outlook(rules: Rules, on_board: bool, bonus: float, height: int) -> Outlook:
    return Outlook(*roll_for_points(rules, on_board, bonus, height))


@lru_cache(maxsize=256)
def points_to_come(rules: Rules, turns: int, on_board: bool) -> float:
    """The expected points from that many solo turns, played for the most points."""
    if turns == 0:
        return 0.0
    later = points_to_come(rules, turns - 1, on_board)
    bonus = points_to_come(rules, turns - 1, True) - later  # for being free of the opening minimum
    return float(points_outlook(rules, on_board, bonus, LEAST_HEIGHT).roll[0, -1]) + later


def opening_bonus(state: State) -> float:
    """What a first bank is worth beyond its own points, in a solo game: a fraction of a point, by default."""
    turns = (turns_after(state) or 0) if state.solo and state.least_bank else 0
    return points_to_come(state.rules, turns, True) - points_to_come(state.rules, turns, False)
