"""Ranking the moves of a position."""

from collections.abc import Iterable
from typing import NamedTuple

from ..engine.rules import STEP, Rules, read_rules
from ..engine.scoring import ALL_DICE, Dice, options, read_dice
from ..engine.state import MOST_PLAYERS, Action, Move, State
from ..inputs import items, whole_number
from .duel import check_unfinished, read_score
from .turn_values import outlook

MOST_TURN_POINTS = 200_000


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
    """A single turn, on the board and with nobody to race, where only points count."""
    return State(rules, (max(rules.opening_minimum, STEP),), ends_at=1)


def race_turn(rules: Rules, scores: object) -> State:
    totals = tuple(read_score("A score", score) for score in items("scores", scores, "(mine, theirs)"))
    if not 2 <= len(totals) <= MOST_PLAYERS:
        raise ValueError(f"scores must be mine followed by one to three rivals', not {len(totals)} in all.")
    check_unfinished(rules, totals[0], max(totals[1:]))
    # Whoever reached the target first is the first such rival in the order of play, and does not move again.
    opener = next((seat for seat, total in enumerate(totals) if total >= rules.target), None)
    return State(rules, totals, ends_at=opener)


def advise(
    roll: Iterable[int], turn_points: int = 0, scores: Iterable[int] | None = None, rules: Rules | None = None
) -> list[Advice]:
    """Every legal move for a throw, best first; none for a Farkle.

    With `scores=(mine, theirs)` a value is the chance to win, a draw counting half. With two or three rivals, listed
    in the order of play, it is an estimate. Without scores it is the turn's expected points, once on the board.
    """
    rules, dice = read_rules(rules), read_dice(roll, "roll")
    if not dice:
        raise ValueError(f"roll must have one to {ALL_DICE} dice.")
    at_stake = whole_number("turn_points", turn_points, 0, MOST_TURN_POINTS, STEP)
    state = practice_turn(rules) if scores is None else race_turn(rules, scores)
    return ranked_moves(state._replace(turn_points=at_stake, dice=dice))
