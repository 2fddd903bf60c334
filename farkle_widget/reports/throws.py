"""Throws as tidy data: a row for each, Farkles included."""

from collections.abc import Iterable, Iterator
from itertools import zip_longest
from typing import TYPE_CHECKING, NamedTuple

from ..engine.rules import MOST_DICE
from ..engine.scoring import Dice, options
from ..engine.state import State
from ..play.game import Game
from .export import as_csv, data_frame

if TYPE_CHECKING:
    from pandas import DataFrame

FACES = [f"die_{place}" for place in range(1, MOST_DICE + 1)]  # in the order thrown; missing for dice not thrown
KINDS = {
    "player": "str",
    **dict.fromkeys(("game", "turn", "throw", "n_dice"), "int64"),
    **dict.fromkeys(FACES, "Int64"),
    **dict.fromkeys(("farkle", "hot_dice", "after_hot_dice"), "bool"),
    **dict.fromkeys(("at_stake", "points"), "int64"),
}


class ThrowRecord(NamedTuple):
    player: str
    game: int
    turn: int  # of that player
    number: int  # in the turn
    before: State
    dice: Dice


def game_throws(game: Game, number: int = 1, player: str = "") -> Iterator[ThrowRecord]:
    for event in game.transcript.events:
        if due := event.due:
            yield ThrowRecord(
                player or game.seats[event.seat].name, number, due.turn, due.in_turn, event.before, event.dice
            )


def row(throw: ThrowRecord) -> list[object]:
    before, dice = throw.before, throw.dice
    (keeps, best), faces = options(dice, before.rules), (face for face, _ in zip_longest(dice, FACES))
    flags = not keeps, tuple(sorted(dice)) in keeps, before.turn_points > 0 and not before.tray
    return [*throw[:4], len(dice), *faces, *map(int, flags), before.turn_points, best.points]


def throws_as_data_frame(throws: Iterable[ThrowRecord]) -> "DataFrame":
    return data_frame(list(KINDS), list(map(row, throws))).astype(KINDS)


def throws_as_csv(throws: Iterable[ThrowRecord]) -> str:
    """Yes and no are 1 and 0, so that a spreadsheet can average them."""
    return as_csv(list(KINDS), list(map(row, throws)), None)
