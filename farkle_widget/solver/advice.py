"""Ranking the moves of a position."""

from typing import NamedTuple

from ..engine.position import MOST_TURN_POINTS, race_at, read_scores
from ..engine.rules import STEP, GivenRules, Rules, read_rules
from ..engine.scoring import ALL_DICE, Dice, options, read_dice
from ..engine.state import Action, Move, State
from ..inputs import whole_number
from .long_run import playable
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


def practice_turn(rules: Rules) -> State:
    """One of a long run of turns, on the board and with nobody to race, where only points count."""
    return State(rules, (max(rules.opening_minimum, STEP),), opened=frozenset([0]))


def race_turn(rules: Rules, scores: object) -> State:
    return race_at(rules, read_scores(scores, fewest=2))


def state_to_advise(roll: object, turn_points: object, scores: object, rules: GivenRules) -> State:
    rules, dice = playable(read_rules(rules)), read_dice(roll, "roll")
    if not dice:
        raise ValueError(f"roll must have one to {ALL_DICE} dice.")
    at_stake = whole_number("turn_points", turn_points, 0, MOST_TURN_POINTS, STEP)
    state = practice_turn(rules) if scores is None else race_turn(rules, scores)
    return state._replace(turn_points=at_stake, dice=dice)
