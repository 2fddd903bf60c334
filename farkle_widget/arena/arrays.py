"""Thousands of games stepped together, a turn at a time. Tested against the engine on the same dice."""

from collections.abc import Callable, Sequence
from functools import cache
from typing import NamedTuple

import numpy as np

from ..engine.rules import Rules
from ..engine.scoring import ALL_DICE, Dice
from ..solver.choices import Indices
from ..solver.odds import DICE_COUNTS, throws
from .referee import MOST_ROUNDS, every_throw

ORDERS = 6**ALL_DICE  # A throw is drawn as one number below this; fewer dice use its leading base-6 digits.
ROW = 512  # room for the 462 sorted throws of six dice


class LiveGames(NamedTuple):
    numbers: Indices
    scores: Indices  # [seat, game]
    ends_at: Indices  # as in State, but 0 until it is known
    turn: int

    @property
    def seat(self) -> int:
        return self.turn % len(self.scores)


class Outcomes(NamedTuple):
    scores: Indices  # [seat, game]
    turns: Indices  # [game]: by all seats together


Draw = Callable[[Indices], Indices]  # some games' numbers -> the next throw of each
ArrayPlayer = Callable[[LiveGames, Draw], Indices]  # -> the points that it banks in each game this turn


@cache
def slot_of(dice: int) -> dict[Dice, int]:
    return {throw: slot for slot, throw in enumerate(throws(dice))}


@cache
def _slots() -> Indices:
    by_count = [np.array([slot_of(dice)[throw] for throw in every_throw(dice)], np.int16) for dice in DICE_COUNTS]
    return np.concatenate([np.zeros(ORDERS, np.int16), *(row.repeat(ORDERS // len(row)) for row in by_count)])


def throw_slots(dice: Indices, drawn: Indices) -> Indices:
    """Which sorted throw of that many dice each drawn number stands for."""
    slots: Indices = _slots().take(dice * ORDERS + drawn)
    return slots


def play_games(
    players: Sequence[ArrayPlayer], rules: Rules, games: int, draw: Draw, report: Callable[[int], None]
) -> Outcomes | None:
    """None if some game would not end. `report` is told after each turn how many games' worth has been played."""
    seats = len(players)
    final = Outcomes(np.empty((seats, games), np.int32), np.empty(games, np.int32))
    live, scores, ends_at = np.arange(games), np.zeros((seats, games), np.int32), np.zeros(games, np.int32)
    for turn in range(MOST_ROUNDS * seats):
        totals = scores[turn % seats]
        totals += players[turn % seats](LiveGames(live, scores, ends_at, turn), draw)
        ends_at[(totals >= rules.target) & (ends_at == 0)] = turn + (seats if rules.last_round else 1)
        if len(over := np.flatnonzero(ends_at == turn + 1)):
            final.scores[:, live.take(over)], final.turns[live.take(over)] = scores.take(over, axis=1), turn + 1
            going = np.flatnonzero(ends_at != turn + 1)
            live, scores, ends_at = live.take(going), scores.take(going, axis=1), ends_at.take(going)
        report(games - len(live) + int(np.minimum(scores[0], rules.target).sum(dtype=np.int64)) // rules.target)
        if not len(live):
            return final
    return None
