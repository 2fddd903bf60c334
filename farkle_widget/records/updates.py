"""Which events set which records."""

from collections.abc import Iterator, Sequence
from datetime import date
from functools import partial
from typing import NamedTuple

from ..engine.dice import seed_key
from ..engine.events import Event
from ..play.game import Game
from .format import Records
from .keeper import Update

PLAYER = 0  # Records belong to the first seat.


class Conditions(NamedTuple):
    """What a score should be read with."""

    attempt: int
    hints: int
    coach: bool


def result_key(game: Game) -> str | None:
    """The date or class seed under which this game's score is filed, if it is."""
    return dice_key(game) if game.mode == "daily" and not game.has_house_rules else None


def dice_key(game: Game) -> str | None:
    """The date or class seed whose ten turns this game gives away. A race on a class seed does too."""
    if game.seed is None or game.rolls is not None or (game.mode != "daily" and isinstance(game.seed, date)):
        return None
    return seed_key(game.seed)


def counts_for_all_time(game: Game) -> bool:
    if game.rolls is not None or game.has_house_rules:
        return False
    return game.seed == game.day if game.mode == "daily" else game.seed is None and isinstance(game.opponents, int)


def updates_for(game: Game, events: Sequence[Event], conditions: Conditions) -> Iterator[Update]:
    key, counts = result_key(game), counts_for_all_time(game)
    for event in events:
        if event is game.events[0] and (shown := dice_key(game)) is not None:
            yield partial(start_seed, shown)
        if counts and event.seat == PLAYER and event.ends_turn:
            yield partial(bank, event.banked) if event.kind == "bank" else farkle
        if not event.after.finished:
            continue
        score, winner = event.after.scores[PLAYER], event.after.winner
        if key is not None:
            yield partial(finish_seed, key, score, conditions)
        if counts and game.mode == "daily":
            yield partial(finish_daily, score)
        elif counts and winner is not None:
            yield partial(finish_race, game.difficulty, winner == PLAYER)


def bank(points: int, records: Records) -> None:
    records.best_turn = max(records.best_turn, points)
    records.farkle_streak = 0


def farkle(records: Records) -> None:
    records.farkle_streak += 1
    records.longest_farkle_streak = max(records.longest_farkle_streak, records.farkle_streak)


def finish_race(difficulty: str, won: bool, records: Records) -> None:
    (records.wins if won else records.losses)[difficulty] += 1


def finish_daily(score: int, records: Records) -> None:
    records.best_daily = max(records.best_daily, score)


def start_seed(key: str, records: Records) -> None:
    """Starts are counted because even an abandoned game shows the dice."""
    result = records.seeds.setdefault(key, {})
    result["starts"] = result.get("starts", 0) + 1


def finish_seed(key: str, score: int, conditions: Conditions, records: Records) -> None:
    result = records.seeds.setdefault(key, {})
    if "first" not in result:
        result.update(first=score, attempt=conditions.attempt, hints=conditions.hints, coach=int(conditions.coach))
    result["best"] = max(result.get("best", 0), score)


def set_minimum(required: bool, records: Records) -> None:
    records.require_minimum = required
