"""How every player stands in a position, if all play their best from there."""

import numpy as np

from ..engine.rules import STEP
from ..engine.state import State
from ..solver.advice import ranked_moves
from ..solver.best_turn import NEGLIGIBLE
from ..solver.duel import duel_table
from ..solver.graph import Values
from ..solver.race import chance_to_catch, shares
from ..solver.turn_values import outlook, points_to_come, turns_after


def standing(state: State) -> Values:
    """Each seat's chance to win; for a solo game, the expected final score."""
    scores: Values = np.array(state.scores, float)
    if state.finished:
        leaders = scores == scores.max()
        return scores if state.solo else leaders / leaders.sum()
    value: float
    if state.dice:
        value = ranked_moves(state)[0].value
    else:
        value = outlook(state, state.turn_points).roll.item(state.turn_points // STEP, state.dice_to_throw - 1)
    if state.solo:
        return scores + value + points_to_come(state.rules_in_force, turns_after(state) or 0, state.on_board)
    chances = (1 - value) * rivals_split(state)
    chances[state.seat] = value
    return chances


def first_seats_chance(state: State) -> float | None:
    """None in a solo game."""
    return None if state.solo else float(standing(state)[0])


def rivals_split(state: State) -> Values:
    """By seat, how the rivals divide the chance that the mover does not win. With one rival, all is theirs."""
    scores = np.array(state.scores_from_mover) // STEP
    if state.ends_at is None:
        weights = np.array(shares(duel_table(state.rules_in_force), list(scores)), float)
    else:
        top, still_to_play = scores.max(), np.arange(len(scores)) < state.ends_at - state.turn
        catching = chance_to_catch(state.rules_in_force, top, scores) * still_to_play
        weights = np.where(still_to_play, catching, (scores == top) * np.prod(1 - catching[1:]))
    weights += NEGLIGIBLE
    weights[0] = 0
    weights /= weights.sum()
    return np.roll(weights, state.seat)
