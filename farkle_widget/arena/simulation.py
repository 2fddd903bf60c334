"""Playing many games and counting."""

import random
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from itertools import pairwise
from typing import TYPE_CHECKING

import numpy as np

from ..display.export import axes, data_frame, plot_label
from ..display.markup import meter, note, report, table
from ..engine.dice import Seed
from ..engine.rules import Rules, read_rules
from ..engine.state import MOST_PLAYERS
from ..inputs import items, whole_number
from ..play.bots import Bot, BotFunction
from ..play.computers import hard, optimal, read_bot
from ..play.seats import unused_name
from ..play.watchdog import guarded
from ..progress import progress
from ..solver.choices import Indices
from .arrays import ORDERS, ArrayPlayer, Outcomes, play_games
from .chance import seeded, wilson_interval
from .loop import Referee, endless
from .players import TablePlayer, engine_player, optimal_player
from .policy import NeedsSimulation, tabulate

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from pandas import DataFrame

MOST_GAMES = 1_000_000_000
BATCH, TRIAL_BATCH = 50_000, 200


@dataclass(frozen=True)
class Simulation:
    """Counts by seat, in the order that the bots were listed."""

    names: list[str]
    games: int
    wins: list[int]
    draws: int
    points_per_turn: list[float]  # a Farkle counts as 0

    @property
    def win_rates(self) -> list[float]:
        return [wins / self.games for wins in self.wins]

    @property
    def intervals(self) -> list[tuple[float, float]]:
        """The 95% interval around each win rate."""
        return [wilson_interval(wins, self.games) for wins in self.wins]

    def to_dataframe(self) -> "DataFrame":
        header = ("bot", "wins", "win_rate", "low", "high", "points_per_turn")
        return data_frame(header, self._rows())

    def plot(self, ax: "Axes | None" = None) -> "Axes":
        ax = axes(ax, height=2.6, xlabel=f"Share of {self.games:,} simulated games won, with 95% intervals")
        errors = abs(np.array(self.intervals).T - self.win_rates)
        ax.barh(list(map(plot_label, self.names)), self.win_rates, xerr=errors, capsize=4)
        ax.invert_yaxis()
        return ax

    def __repr__(self) -> str:
        lines = [f"{name}: {rate:.2%} ({low:.2%} to {high:.2%})" for name, _, rate, low, high, _ in self._rows()]
        return "\n".join([f"{self.games:,} simulated games, {self.draws:,} drawn", *lines])

    def _repr_html_(self) -> str:
        rows = [
            [name, f"{wins:,}", meter(rate, f"{rate:.2%}"), f"{low:.2%} to {high:.2%}", f"{points:,.0f}"]
            for name, wins, rate, low, high, points in self._rows()
        ]
        header = ("Seat", "Wins", "Win rate", "95% interval", "Points per turn")
        footer = note(f"{self.draws:,} drawn. Moving first is an advantage.")
        return report(table(f"{self.games:,} simulated games", header, rows), footer)

    def _rows(self) -> list[tuple[str, int, float, float, float, float]]:
        lows, highs = zip(*self.intervals, strict=True)
        return list(zip(self.names, self.wins, self.win_rates, lows, highs, self.points_per_turn, strict=True))


def simulate(
    bots: Iterable[BotFunction | str], games: int = 10_000, seed: Seed | None = None, rules: Rules | None = None
) -> Simulation:
    """Plays games between two to four bots, seated as listed. The same seed gives the same result."""
    seated = [read_bot(bot) for bot in items("bots", bots, '[my_bot, "medium"]')]
    if not 2 <= len(seated) <= MOST_PLAYERS:
        raise ValueError(f"simulate takes 2 to {MOST_PLAYERS} bots, not {len(seated)}.")
    games, rules = read_games(games), read_rules(rules)
    with seeded(seed) as chance:
        return guarded(lambda: run(seated, rules, games, chance), seated)


def read_games(games: object) -> int:
    return whole_number("games", games, 1, MOST_GAMES)


def run(bots: Sequence[Bot], rules: Rules, games: int, chance: random.Random, quiet: bool = False) -> Simulation:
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
            raise endless(bots[0])
        yield outcomes


def one_by_one(
    bots: Sequence[Bot], rules: Rules, games: int, chance: random.Random, report: Callable[[int], None]
) -> Iterator[Outcomes]:
    referee = Referee(chance)
    for first in range(0, games, TRIAL_BATCH):
        ends = [referee.play_game(bots, rules) for _ in range(min(TRIAL_BATCH, games - first))]
        report(first + len(ends))
        yield Outcomes(np.array([end.scores for end in ends]).T, np.array([end.turn for end in ends]))


def count(bots: Sequence[Bot], batches: Iterable[Outcomes]) -> Simulation:
    """Only one batch is in memory at a time."""
    seats, games = np.arange(len(bots))[:, None], 0
    wins, points, turns = np.zeros((3, len(bots)), np.int64)
    for outcomes in batches:
        leaders = outcomes.scores == outcomes.scores.max(axis=0)
        wins += (leaders & (leaders.sum(axis=0) == 1)).sum(axis=1)
        points += outcomes.scores.sum(axis=1, dtype=np.int64)
        turns += ((outcomes.turns - seats + len(bots) - 1) // len(bots)).sum(axis=1)
        games += len(outcomes.turns)
    names: list[str] = []
    for bot in bots:
        names.append(unused_name(bot.name, names))
    return Simulation(names, games, wins.tolist(), games - int(wins.sum()), (points / np.maximum(turns, 1)).tolist())
