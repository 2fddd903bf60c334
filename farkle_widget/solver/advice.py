"""Ranking the moves of a position."""

from typing import NamedTuple

from ..engine.position import race_at, read_scores
from ..engine.rules import STEP, Rules
from ..engine.scoring import Dice, options
from ..engine.state import Action, Move, State
from .turn_values import outlook


class Advice(NamedTuple):
    """A move and its value: the chance to win, or the turn's expected points when there is no rival."""

    keep: Dice
    action: Action
    value: float


def ranked_moves(state: State) -> list[Advice]:
    """Among equal values, banking comes first, and then more points."""
    bank, roll = outlook(state, state.turn_points + options(state.dice, state.rules).best.points)
    valued = []
    for (faces, action), (_, points, dice_left) in state.legal_moves.items():
        steps, banks = (state.turn_points + points) // STEP, action == "bank"
        valued.append((bank.item(steps) if banks else roll.item(steps, dice_left - 1), banks, points, faces))
    return [Advice(faces, "bank" if banks else "roll", value) for value, banks, _, faces in sorted(valued)[::-1]]


def move_values(state: State) -> dict[Move, float]:
    return {Move(keep, action): value for keep, action, value in ranked_moves(state)}


def best_move(state: State) -> Move:
    return Move(*ranked_moves(state)[0][:2])


def practice_turn(rules: Rules, scores: object = None) -> State:
    """Without scores it is one of a long run of turns, on the board and with nobody to race: only points count."""
    if scores is None:
        return State(rules, (max(rules.opening_minimum, STEP),), opened=frozenset([0]))
    return race_at(rules, read_scores(scores, fewest=2))
