"""A game's history. Animation, the log, the records and the review all read the same list of events."""

from typing import Literal, NamedTuple

from .scoring import Dice
from .state import Move, State, land, play


class Event(NamedTuple):
    kind: Literal["throw", "farkle", "roll", "bank"]
    dice: Dice  # the faces thrown, or for a move the faces kept
    before: State
    after: State

    @property
    def seat(self) -> int:
        return self.before.seat

    @property
    def is_throw(self) -> bool:
        return self.kind in ("throw", "farkle")

    @property
    def ends_turn(self) -> bool:
        return self.kind in ("bank", "farkle")

    @property
    def banked(self) -> int:
        return self.after.scores[self.seat] - self.before.scores[self.seat]


def throw_event(state: State, dice: Dice) -> Event:
    after = land(state, dice)
    return Event("throw" if after.dice else "farkle", dice, state, after)


def move_event(state: State, move: Move) -> Event:
    faces = tuple(sorted(move.keep))
    return Event(move.action, faces, state, play(state, Move(faces, move.action)))
