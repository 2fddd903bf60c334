"""A position, and the two things that can happen to it: dice land, or a player moves.

Nothing here is random and nothing is changed in place: each function returns the next position.
"""

from collections import Counter
from typing import Literal, NamedTuple

from .rules import Rules
from .scoring import ALL_DICE, Dice, options, spell

Action = Literal["roll", "bank"]

DAILY_TURNS = 10
MOST_PLAYERS = 4


class IllegalMove(ValueError):
    """The rules do not allow this move now. The game is unchanged."""


class Move(NamedTuple):
    """The faces to keep, and whether to "roll" or "bank" then."""

    keep: Dice
    action: Action


class State(NamedTuple):
    rules: Rules
    scores: tuple[int, ...]  # banked, in seat order
    turn: int = 0  # turns completed by all players together
    ends_at: int | None = None  # the value of `turn` that ends the game, once that is known
    turn_points: int = 0
    tray: Dice = ()
    dice: Dice = ()  # on the table, waiting for a move

    @property
    def seat(self) -> int:
        return self.turn % len(self.scores)

    @property
    def round(self) -> int:
        """Which of their turns the player to move is on, from 1."""
        return self.turn // len(self.scores) + 1

    @property
    def solo(self) -> bool:
        return len(self.scores) == 1

    @property
    def finished(self) -> bool:
        return self.turn == self.ends_at

    @property
    def last_round(self) -> bool:
        return self.ends_at is not None and len(self.scores) > 1

    @property
    def dice_to_throw(self) -> int:
        return ALL_DICE - len(self.tray)

    @property
    def least_bank(self) -> int:
        """The fewest turn points that the player to move may bank."""
        return 0 if self.scores[self.turn % len(self.scores)] else self.rules.opening_minimum

    @property
    def scores_from_mover(self) -> tuple[int, ...]:
        """The scores in the order of play, starting with the player to move."""
        seat = self.turn % len(self.scores)
        return self.scores[seat:] + self.scores[:seat]

    @property
    def winner(self) -> int | None:
        """The winning seat; None for a draw, a solo game or a game still going."""
        best = max(self.scores)
        if self.finished and not self.solo and self.scores.count(best) == 1:
            return self.scores.index(best)
        return None


def start(rules: Rules, players: int) -> State:
    """One player alone plays ten turns; more race to the target."""
    return State(rules, (0,) * players, ends_at=DAILY_TURNS if players == 1 else None)


def land(state: State, dice: Dice) -> State:
    """The position once these dice have been thrown. A Farkle ends the turn."""
    rules, scores, turn, ends_at, turn_points, tray, waiting = state
    if turn == ends_at or waiting or len(dice) + len(tray) != ALL_DICE:
        raise IllegalMove(why_not_thrown(state, dice))
    if options(dice, rules).keeps:
        return State(rules, scores, turn, ends_at, turn_points, tray, dice)
    return State(rules, scores, turn + 1, ends_at)


def play(state: State, move: Move) -> State:
    """The position after a move, whose faces are sorted. After a roll, the dice are still to be thrown."""
    keep = options(state.dice, state.rules).keeps.get(move.keep)
    if keep is None:
        raise IllegalMove(why_not_kept(state, move.keep))
    points = state.turn_points + keep.points
    if move.action == "bank":
        return bank(state, points)
    tray = () if keep.dice_left == ALL_DICE else state.tray + keep.faces
    return State(state.rules, state.scores, state.turn, state.ends_at, points, tray)


def bank(state: State, points: int) -> State:
    if points < state.least_bank:
        raise IllegalMove(f"A first bank must be {state.least_bank:,} or more, and this turn has {points:,}.")
    rules, scores, turn, ends_at = state[:4]
    seat = turn % len(scores)
    total = scores[seat] + points
    if ends_at is None and total >= rules.target:
        ends_at = turn + (len(scores) if rules.last_round else 1)
    return State(rules, (*scores[:seat], total, *scores[seat + 1 :]), turn + 1, ends_at)


def may_select(state: State, faces: Dice) -> bool:
    """Whether these faces are part of some scoring set, so that a triple can be picked one die at a time."""
    return not faces or any(Counter(faces) <= Counter(kept) for kept in options(state.dice, state.rules).keeps)


def why_not_thrown(state: State, dice: Dice) -> str:
    if state.finished:
        return "The game is over."
    if state.dice:
        return "Keep some scoring dice first."
    return f"{state.dice_to_throw} dice are due, but the throw {spell(dice)} has {len(dice)}."


def why_not_kept(state: State, faces: Dice) -> str:
    if state.finished:
        return "The game is over."
    if not state.dice:
        return "There are no dice on the table: roll first."
    if not faces:
        return "Keep some scoring dice first."
    if not Counter(faces) <= Counter(state.dice):
        return f"{spell(faces)} cannot be kept, because the throw was {spell(state.dice)}."
    return f"{spell(faces)} cannot be kept, because every kept die must score."
