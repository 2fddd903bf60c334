"""Who sits at the table, and under what name."""

import itertools
import numbers
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from ..engine.state import MOST_PLAYERS
from ..inputs import folded, items, player_name, whole_number
from .bots import Bot, BotFunction
from .computers import DIFFICULTIES, Difficulty, computer, read_bot

COMPUTER_NAMES = ("Nova", "Juno", "Rex")


@dataclass(frozen=True)
class Human:
    """Another person at the same screen, for pass-and-play."""

    name: str

    def __post_init__(self) -> None:
        object.__setattr__(self, "name", player_name(self.name))


Opponents = int | Sequence[str | BotFunction | Human]


class Seat(NamedTuple):
    name: str
    bot: Bot | None  # None for a person


def read_opponents(opponents: object) -> Opponents:
    most = MOST_PLAYERS - 1
    is_level = isinstance(opponents, str) and folded(opponents) in DIFFICULTIES
    if isinstance(opponents, numbers.Number):
        return whole_number("opponents", opponents, 1, most)
    if is_level or isinstance(opponents, Human) or callable(opponents):
        opponents = [opponents]
    listed = items(f"opponents, unless a number from 1 to {most},", opponents, '["hard", my_bot, Human("Ben")]')
    if not 1 <= len(listed) <= most:
        raise ValueError(f"opponents must list 1 to {most} players, not {len(listed)}.")
    for opponent in listed:
        if not isinstance(opponent, Human):
            read_bot(opponent)
    return listed  # type: ignore[return-value]


def unused_name(wanted: str, taken: Sequence[str]) -> str:
    candidates = itertools.chain([wanted], (f"{wanted} {number}" for number in itertools.count(2)))
    return next(name for name in candidates if folded(name) not in map(folded, taken))


def take_seats(player: str, opponents: Opponents, difficulty: Difficulty) -> list[Seat]:
    rivals: list[Bot | Human]
    if isinstance(opponents, int):
        rivals = [computer(difficulty) for _ in range(opponents)]
    else:
        rivals = [rival if isinstance(rival, Human) else read_bot(rival) for rival in opponents]
    names = [player, *(rival.name for rival in rivals if isinstance(rival, Human))]
    if len(set(map(folded, names))) < len(names):
        raise ValueError(f"The people at one table need different names, not {', '.join(map(repr, names))}.")
    seats, computer_names = [Seat(player, None)], iter(COMPUTER_NAMES)
    for rival in rivals:
        if isinstance(rival, Human):
            seats.append(Seat(rival.name, None))
        else:
            names.append(unused_name(next(computer_names) if rival.built_in else rival.name, names))
            seats.append(Seat(names[-1], rival))
    return seats
