"""What banking and rolling are worth to the player whose turn it is, in any game."""

from functools import lru_cache

import numpy as np

from ..engine.rules import STEP, Rules
from ..engine.state import State
from .best_turn import LEAST_HEIGHT, Outlook, points_outlook, roll_values
from .duel import duel_table
from .graph import Indices, Values, farkles
from .long_run import long_run
from .race import bank_values, end_of_turn


def turns_after(state: State) -> int | None:
    return None if state.ends_at is None else state.ends_at - state.turn - 1


def height_for(points: int) -> int:
    return (points // STEP // LEAST_HEIGHT + 1) * LEAST_HEIGHT


def is_estimate(state: State) -> bool:
    """Only a race for two, with no penalty to carry from turn to turn, is solved."""
    return len(state.scores) > 2 or (not state.solo and bool(state.rules.three_farkles))


def outlook(state: State, points: int) -> Outlook:
    """The outlook for this turn, covering at least `points` at stake."""
    rules, height, turns = state.rules_in_force, height_for(points), turns_after(state)
    if state.solo:
        return points_outlook(rules, state.on_board, *turn_endings(rules, turns, state.on_board, state.streak), height)
    scores, bust = state.scores_from_mover, 0.0
    if rules.three_farkles and turns is None:  # A run of Farkles is taken for the points that it costs in the long run.
        _, handicaps, busts = long_run(rules)
        runs = state.streaks_from_mover or (0,) * len(scores)
        rivals = (score + STEP * round(handicaps[run] / STEP) for score, run in zip(scores[1:], runs[1:], strict=True))
        scores, bust = (scores[0], *rivals), busts[state.streak]
    return race_outlook(rules, scores, turns, height, state.on_board, bust / STEP)


def solve_columns(
    rules: Rules, scores: Indices, on_board: Indices, still_to_play: int | None, height: int = 1, bust: float = 0.0
) -> tuple[Values, Values, Indices]:
    """(bank, roll, heights) for racing turns side by side. `scores[seat, column]` is in steps, the mover's first.

    `bust` is the steps that a Farkle adds to the mover's score: none, or fewer.
    """
    table, (mine, rivals) = duel_table(rules), (scores[0], scores[1:])
    bank, heights = bank_values(rules, table, mine, rivals, still_to_play, height)
    bank, (whole, part) = bank.astype(np.float32), divmod(bust, 1)
    farkle = bank[0]
    if bust:
        below, above = (end_of_turn(rules, table, mine + int(whole) + up, rivals, still_to_play) for up in (0, 1))
        farkle = below + part * (above - below)
    return bank, roll_values(rules, bank, farkle, heights, on_board).clip(0, 1), heights


@lru_cache(maxsize=20_000)  # of about 4 kB each
def race_outlook(
    rules: Rules, scores: tuple[int, ...], still_to_play: int | None, height: int, on_board: bool, bust: float
) -> Outlook:
    column = np.array(scores)[:, None] // STEP
    bank, roll, _ = solve_columns(rules, column, np.array([on_board]), still_to_play, height, bust)
    return Outlook(bank[: len(roll), 0], roll[:, :, 0])


@lru_cache(maxsize=256)
def points_to_come(rules: Rules, turns: int, on_board: bool, streak: int = 0) -> float:
    """The expected points from that many solo turns, played for the most points."""
    if turns == 0:
        return 0.0
    first = points_outlook(rules, on_board, *turn_endings(rules, turns - 1, on_board, streak), LEAST_HEIGHT)
    return float(first.roll[0, -1]) + points_to_come(rules, turns - 1, on_board)


def turn_endings(rules: Rules, turns: int | None, on_board: bool, streak: int) -> tuple[float, float]:
    """What a bank is worth beyond its own points, and what a Farkle is, with that many solo turns to follow.

    A first bank frees the player of the opening minimum: a fraction of a point, by default. None is a long run.
    """
    if turns is None:
        return 0.0, long_run(rules).busts[streak]
    if on_board and not rules.three_farkles:
        return 0.0, 0.0
    (gain, longer), later = farkles(rules)[streak], points_to_come(rules, turns, on_board)
    return points_to_come(rules, turns, True) - later, gain + points_to_come(rules, turns, on_board, longer) - later


def opening_bonus(state: State) -> float:
    return turn_endings(state.rules, turns_after(state), state.on_board, state.streak)[0] if state.solo else 0.0
