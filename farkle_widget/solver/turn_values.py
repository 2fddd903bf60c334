"""What banking and rolling are worth to the player whose turn it is, in any game."""

from functools import lru_cache
from itertools import product
from typing import NamedTuple

import numpy as np

from ..engine.rules import STEP, Rules
from ..engine.state import State
from .best_turn import roll_for_points, roll_values
from .choices import Indices, Values
from .duel import duel_table
from .race import bank_values, end_of_turn

LEAST_HEIGHT = 96  # steps; few turns go higher, so one solve serves a whole turn
BLOCK = 10  # steps each way
MOST_REMEMBERED = 60_000  # positions, of about 4 kB each: room for all of Classic, which only a simulation needs


class Outlook(NamedTuple):
    """Chances to win in a race, or expected points from this turn in a solo game."""

    bank: Values  # [steps at stake]
    roll: Values  # [steps at stake, dice - 1]


class Columns(NamedTuple):
    """Many outlooks, with one more axis each. A column holds good below its height, and banks from there up."""

    bank: Values
    roll: Values
    heights: Indices


# All that a racing turn depends on: the rules, the scores from the mover's on, and the turns left in the last round.
Position = tuple[Rules, tuple[int, ...], int | None]

_solved: dict[Position, Outlook] = {}


def turns_after(state: State) -> int | None:
    return None if state.ends_at is None else state.ends_at - state.turn - 1


def position_of(state: State) -> Position:
    return state.rules_in_force, state.scores_from_mover, turns_after(state)


def height_for(steps: int) -> int:
    return (steps // LEAST_HEIGHT + 1) * LEAST_HEIGHT


def outlook(state: State, points: int) -> Outlook:
    """The outlook for this turn, covering at least `points` at stake."""
    steps = points // STEP
    if state.solo:
        return points_outlook(state.rules_in_force, state.least_bank, opening_bonus(state), height_for(steps))
    position = position_of(state)
    known = _solved.get(position)
    if known is None or steps >= len(known.bank):
        (known,) = solve_together([position], height_for(steps))
    return known


def solve_nearby(state: State) -> None:
    """Solves a duel's position along with a block of its neighbours, for about twice the cost of one alone."""
    rules, scores, still_to_play = position = position_of(state)
    if len(scores) != 2 or position in _solved:
        return
    span = BLOCK * STEP
    mine, theirs = (range(score // span * span, (score // span + 1) * span, STEP) for score in scores)
    racing = still_to_play is None
    block = [pair for pair in product(mine, theirs) if pair[0] < rules.target and (pair[1] < rules.target) == racing]
    solve_together([(rules, pair, still_to_play) for pair in block], LEAST_HEIGHT)


def solve_columns(rules: Rules, scores: Indices, still_to_play: int | None, height: int = 1) -> Columns:
    """Solves racing turns side by side. `scores[seat, column]` is in steps, with the mover's seat first."""
    mine, rivals, table = scores[0], scores[1:], duel_table(rules)
    bank, heights = bank_values(rules, table, mine, rivals, still_to_play, height)
    bank, bust = bank.astype(np.float32), end_of_turn(rules, table, mine, rivals, still_to_play)
    return Columns(bank, roll_values(rules, bank, bust, heights).clip(0, 1), heights)


def solve_together(positions: list[Position], height: int) -> list[Outlook]:
    rules, _, still_to_play = positions[0]
    scores = np.array([position[1] for position in positions]).T // STEP
    bank, roll, heights = solve_columns(rules, scores, still_to_play, height)
    outlooks = [Outlook(bank[:top, column].copy(), roll[:top, :, column].copy()) for column, top in enumerate(heights)]
    if len(_solved) > MOST_REMEMBERED:
        _solved.clear()
    _solved.update(zip(positions, outlooks, strict=True))
    return outlooks


@lru_cache(maxsize=256)
def points_outlook(rules: Rules, least_bank: int, bonus: float, height: int) -> Outlook:
    return Outlook(*roll_for_points(rules, least_bank, bonus, height))


@lru_cache(maxsize=256)
def points_to_come(rules: Rules, turns: int, on_board: bool) -> float:
    """The expected points from that many solo turns, played for the most points."""
    if turns == 0:
        return 0.0
    least, bonus = (0, 0.0) if on_board else (rules.opening_minimum, worth_of_opening(rules, turns - 1))
    this_turn = float(points_outlook(rules, least, bonus, LEAST_HEIGHT).roll[0, -1])
    return this_turn + points_to_come(rules, turns - 1, on_board)


def opening_bonus(state: State) -> float:
    """What a first bank is worth beyond its own points, in a solo game."""
    return worth_of_opening(state.rules, turns_after(state) or 0) if state.solo and state.least_bank else 0.0


def worth_of_opening(rules: Rules, turns: int) -> float:
    """What being free of the opening minimum adds to the turns to come: a fraction of a point, by default."""
    return points_to_come(rules, turns, True) - points_to_come(rules, turns, False)
