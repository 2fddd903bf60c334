"""What banking and rolling are worth to the player whose turn it is, in any game."""

from collections import defaultdict
from collections.abc import Iterable
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from ..engine.rules import STEP, Rules
from ..engine.state import State
from .choices import Values
from .duel import duel_table
from .race import bank_values, end_of_turn
from .turn import roll_for_points, roll_values

LEAST_HEIGHT = 96  # steps; few turns go higher, so one solve serves a whole turn
COLUMNS_AT_ONCE = 128  # More would spill out of the processor's cache.
MOST_REMEMBERED = 12_000  # positions, of about 4 kB each


class Outlook(NamedTuple):
    """Chances to win in a race, or expected points from this turn in a solo game."""

    bank: Values  # [steps at stake]
    roll: Values  # [steps at stake, dice - 1]
    bust: float


# All that a racing turn depends on: the rules, the scores from the mover's on, and the turns left in the last round.
Position = tuple[Rules, tuple[int, ...], int | None]

_solved: dict[Position, Outlook] = {}


def turns_after(state: State) -> int | None:
    return None if state.ends_at is None else state.ends_at - state.turn - 1


def position_of(state: State) -> Position:
    return state.rules, state.scores_from_mover, turns_after(state)


def height_for(steps: int) -> int:
    return (steps // LEAST_HEIGHT + 1) * LEAST_HEIGHT


def outlook(state: State, points: int) -> Outlook:
    """The outlook for this turn, covering at least `points` at stake."""
    steps = points // STEP
    if state.solo:
        bonus = worth_of_opening(state.rules, turns_after(state) or 0) if state.least_bank else 0.0
        return points_outlook(state.rules, state.least_bank, bonus, height_for(steps))
    position = position_of(state)
    known = _solved.get(position)
    if known is None or steps >= len(known.bank):
        (known,) = solve_together([position], height_for(steps))
    return known


def prepare(states: Iterable[State]) -> None:
    """Solves many racing turns ahead of need, which is about fifty times faster than one by one."""
    alike = defaultdict(list)
    for position in dict.fromkeys(map(position_of, states)):
        if position not in _solved:
            rules, scores, still_to_play = position
            alike[rules, len(scores), still_to_play].append(position)
    for positions in alike.values():
        positions.sort(key=lambda position: position[1])  # so that turns of like height share a solve
        for first in range(0, len(positions), COLUMNS_AT_ONCE):
            solve_together(positions[first : first + COLUMNS_AT_ONCE], LEAST_HEIGHT)


def solve_together(positions: list[Position], height: int) -> list[Outlook]:
    rules, _, still_to_play = positions[0]
    scores = np.array([position[1] for position in positions]).T // STEP
    mine, rivals, table = scores[0], scores[1:], duel_table(rules)
    bank, heights = bank_values(rules, table, mine, rivals, still_to_play, height)
    bust = end_of_turn(rules, table, mine, rivals, still_to_play)
    order = np.argsort(-heights)
    roll = roll_values(rules, bank[:, order], bust[order], heights[order]).clip(0, 1)
    outlooks = [
        Outlook(bank[: heights[column], column].copy(), roll[: heights[column], :, place].copy(), float(bust[column]))
        for column, place in enumerate(np.argsort(order))
    ]
    if len(_solved) > MOST_REMEMBERED:
        for oldest in list(_solved)[: MOST_REMEMBERED // 4]:
            _solved.pop(oldest, None)
    _solved.update(zip(positions, outlooks, strict=True))
    return outlooks


@lru_cache(maxsize=256)
def points_outlook(rules: Rules, least_bank: int, bonus: float, height: int) -> Outlook:
    return Outlook(*roll_for_points(rules, least_bank, bonus, height), bust=0.0)


@lru_cache(maxsize=256)
def points_to_come(rules: Rules, turns: int, on_board: bool) -> float:
    """The expected points from that many solo turns, played for the most points."""
    if turns == 0:
        return 0.0
    least, bonus = (0, 0.0) if on_board else (rules.opening_minimum, worth_of_opening(rules, turns - 1))
    this_turn = float(points_outlook(rules, least, bonus, LEAST_HEIGHT).roll[0, -1])
    return this_turn + points_to_come(rules, turns - 1, on_board)


def worth_of_opening(rules: Rules, turns: int) -> float:
    """What being free of the opening minimum adds to the turns to come: a fraction of a point, by default."""
    return points_to_come(rules, turns, True) - points_to_come(rules, turns, False)
