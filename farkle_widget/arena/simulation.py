"""Playing many games and counting."""

import random
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from itertools import pairwise

import numpy as np

from ..engine.dice import Seed
from ..engine.rules import Rules, read_rules
from ..engine.state import MOST_PLAYERS
from ..inputs import items, player_name, whole_number
from ..play.bots import Bot, BotFunction
from ..play.computers import hard, name_of, optimal, read_bot
from ..play.seats import unused_name
from ..play.watchdog import guarded
from ..progress import progress
from ..solver.choices import Indices
from .arrays import ORDERS, ArrayPlayer, Outcomes, play_games
from .players import TablePlayer, engine_player, optimal_player
from .policy import NeedsSimulation, tabulate
from .referee import Referee, Stalemate
from .results import Tally
from .sampling import seeded

Bots = Mapping[str, BotFunction | str] | Iterable[BotFunction | str]

MOST_GAMES = 1_000_000_000
BATCH, TRIAL_BATCH = 50_000, 200


def tally(bots: Bots, games: int, seed: Seed | None, rules: Rules | None = None) -> Tally:
    seated = [read_bot(bot, name) for name, bot in read_entries(bots).items()]
    if not 2 <= len(seated) <= MOST_PLAYERS:
        raise ValueError(f"simulate takes 2 to {MOST_PLAYERS} bots, not {len(seated)}.")
    games, rules = read_games(games), read_rules(rules)
    with seeded(seed) as chance:
        return guarded(lambda: run(seated, rules, games, chance), seated)


def read_entries(bots: object) -> dict[str, object]:
    if isinstance(bots, Mapping):
        named = list(bots.items())
    else:
        named = [(name_of(bot), bot) for bot in items("bots, unless a dict of names,", bots, '[my_bot, "medium"]')]
    entries: dict[str, object] = {}
    for name, bot in named:
        entries[unused_name(player_name(str(name)), list(entries))] = bot
    return entries


def read_games(games: object) -> int:
    return whole_number("games", games, 1, MOST_GAMES)


def run(bots: Sequence[Bot], rules: Rules, games: int, chance: random.Random, quiet: bool = False) -> Tally:
    with progress("Simulating", games, "games") as advance:
        shown = 0

        def report(played: int) -> None:
            nonlocal shown
            if played > shown and not quiet:
                advance(played - shown)
                shown = played

        with suppress(NeedsSimulation):
            return count(bots, in_arrays(bots, rules, games, chance, report))
        return count(bots, one_by_one(bots, rules, games, chance, report))


def array_player(bot: Bot, rules: Rules, chance: random.Random) -> ArrayPlayer:
    if optimal in bot.styles:
        return optimal_player(rules)
    if hard in bot.styles:
        return engine_player(bot, rules, chance)
    return TablePlayer(tabulate(bot, rules), np.random.default_rng(chance.getrandbits(128)))


def in_arrays(
    bots: Sequence[Bot], rules: Rules, games: int, chance: random.Random, report: Callable[[int], None]
) -> Iterator[Outcomes]:
    players: dict[int, ArrayPlayer] = {}  # Seats with the same function share its table.
    for bot in bots:
        if id(bot.styles[0]) not in players:
            players[id(bot.styles[0])] = array_player(bot, rules, chance)
    seated, dice = [players[id(bot.styles[0])] for bot in bots], np.random.default_rng(chance.getrandbits(128))

    def draw(numbers: Indices) -> Indices:
        return dice.integers(ORDERS, size=len(numbers), dtype=np.int32)

    # With a student's bot, a small first batch finds out quickly if the games will not end.
    trial = 0 if all(bot.built_in for bot in bots) else min(games, TRIAL_BATCH)
    for first, last in pairwise(sorted({0, *range(trial, games, BATCH), games})):
        outcomes = play_games(seated, rules, last - first, draw, lambda played: report(first + played))  # noqa: B023
        if outcomes is None:
            raise Stalemate(bots)
        yield outcomes


def one_by_one(
    bots: Sequence[Bot], rules: Rules, games: int, chance: random.Random, report: Callable[[int], None]
) -> Iterator[Outcomes]:
    referee = Referee(chance)
    for first in range(0, games, TRIAL_BATCH):
        ends = [referee.play_game(bots, rules) for _ in range(min(TRIAL_BATCH, games - first))]
        report(first + len(ends))
        yield Outcomes(np.array([end.scores for end in ends]).T, np.array([end.turn for end in ends]))


def count(bots: Sequence[Bot], batches: Iterable[Outcomes]) -> Tally:
    """Only one batch is in memory at a time."""
    seats, games = np.arange(len(bots))[:, None], 0
    wins, points, turns = np.zeros((3, len(bots)), np.int64)
    for outcomes in batches:
        leaders = outcomes.scores == outcomes.scores.max(axis=0)
        wins += (leaders & (leaders.sum(axis=0) == 1)).sum(axis=1)
        points += outcomes.scores.sum(axis=1, dtype=np.int64)
        turns += ((outcomes.turns - seats + len(bots) - 1) // len(bots)).sum(axis=1)
        games += len(outcomes.turns)
    names = [bot.name for bot in bots]
    return Tally(names, games, wins.tolist(), games - int(wins.sum()), (points / np.maximum(turns, 1)).tolist())
