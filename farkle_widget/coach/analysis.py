"""Splitting a game into luck and skill, the way GNU Backgammon does.

A throw's luck is the value after it minus the value before it. A decision's loss is the best move's value minus the
played move's.
"""

from collections.abc import Sequence
from dataclasses import dataclass, field
from statistics import fmean

import numpy as np

from ..engine.events import Event
from ..engine.scoring import Dice
from ..engine.state import State
from ..solver.advice import Advice, ranked_moves
from ..solver.choices import Values
from .standing import rivals_split, standing

# The least accuracy for each grade, set between the computers' typical games by benchmarks/grades.py.
GRADES = {"A+": 0.9995, "A": 0.93, "B": 0.75, "C": 0.5, "D": 0.25, "E": 0.0}


@dataclass(frozen=True)
class Decision:
    """One move beside the best one. Values are chances to win, or expected points in Daily."""

    player: str
    turn: int
    dice: Dice
    turn_points: int
    played: Advice
    best: Advice
    loss: float
    forced: bool  # there was no other legal move
    _state: State = field(repr=False)
    _random_loss: float = field(repr=False)  # what picking a legal move blindly would lose on average


@dataclass(frozen=True)
class Summary:
    """One player's game: start + luck + rivals_luck - loss + rivals_loss = result."""

    start: float
    luck: float  # from this player's own throws
    rivals_luck: float  # what the rivals' throws did for this player
    loss: float  # from this player's own decisions
    rivals_loss: float  # what the rivals' decisions gave this player
    result: float  # or the standing now, in mid-game
    accuracy: float | None  # 1 for best play, 0 for blind play or worse; None until there has been a real choice
    grade: str | None


@dataclass(frozen=True)
class Step:
    """An event, with each seat's standing after it and the part of the change that the event caused."""

    event: Event
    standing: Values
    change: Values
    decision: Decision | None


def judge(event: Event, player: str) -> Decision:
    state, moves = event.before, ranked_moves(event.before)
    played = next(move for move in moves if (move.keep, move.action) == (event.dice, event.kind))
    best = played if played.value == moves[0].value else moves[0]
    return Decision(
        player=player,
        turn=state.round,
        dice=state.dice,
        turn_points=state.turn_points,
        played=played,
        best=best,
        loss=best.value - played.value,
        forced=len(moves) == 1,
        _state=state,
        _random_loss=fmean(best.value - move.value for move in moves),
    )


def analyse(event: Event, names: Sequence[str]) -> Step:
    after = standing(event.after)
    if event.is_throw:
        return Step(event, after, after - standing(event.before), None)
    decision = judge(event, names[event.seat])
    change = np.zeros(1) if event.before.solo else decision.loss * rivals_split(event.before)
    change[event.seat] = -decision.loss
    return Step(event, after, change, decision)


def starting_values(events: Sequence[Event], now: State) -> Values:
    """The standing at the start, plus any switch of the opening minimum, which is neither luck nor skill."""
    seen = [*(event.before for event in events), now]
    start = standing(seen[0])
    for event, resumed in zip(events, seen[1:], strict=True):
        if resumed.rules != event.after.rules:
            start = start + standing(resumed) - standing(event.after)
    return start


def summarise(seat: int, steps: Sequence[Step], start: float, result: float) -> Summary:
    def total(own: bool, throws: bool) -> float:
        chosen = (step for step in steps if (step.event.seat == seat) == own and step.event.is_throw == throws)
        return float(sum(step.change[seat] for step in chosen))

    decisions = [step.decision for step in steps if step.decision and step.event.seat == seat]
    loss, at_stake = abs(total(own=True, throws=False)), sum(decision._random_loss for decision in decisions)
    accuracy = max(0.0, 1 - loss / at_stake) if at_stake else None  # A forced move adds nothing to either sum.
    return Summary(
        start=start,
        luck=total(own=True, throws=True),
        rivals_luck=total(own=False, throws=True),
        loss=loss,
        rivals_loss=total(own=False, throws=False),
        result=result,
        accuracy=accuracy,
        grade=None if accuracy is None else next(grade for grade, least in GRADES.items() if accuracy >= least),
    )
