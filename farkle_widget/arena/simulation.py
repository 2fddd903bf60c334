"""Playing many games and counting."""

import random
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np

from ..display.export import axes, data_frame, plot_label
from ..display.markup import meter, note, report, table
from ..engine.dice import Seed
from ..engine.rules import Rules, read_rules
from ..engine.state import MOST_PLAYERS
from ..inputs import items, whole_number
from ..play.bots import Bot, BotFunction
from ..play.computers import read_bot
from ..play.seats import unused_name
from ..play.watchdog import guarded
from ..progress import progress
from ..solver.choices import Indices
from . import arrays
from .chance import seeded, wilson_interval
from .loop import Outcomes, Referee
from .policy import NeedsSimulation, tabulate

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from pandas import DataFrame

MOST_GAMES = 1_000_000_000
ARRAY_BATCH, ENGINE_BATCH = 50_000, 500  # Only one batch is in memory at a time.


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
        return guarded(lambda: by_fastest_path(seated, rules, games, chance), seated)


def read_games(games: object) -> int:
    return whole_number("games", games, 1, MOST_GAMES)


def by_fastest_path(bots: Sequence[Bot], rules: Rules, games: int, chance: random.Random) -> Simulation:
    with suppress(NeedsSimulation):
        return by_arrays(bots, rules, games, chance)
    return by_engine(bots, rules, games, chance)


def by_arrays(bots: Sequence[Bot], rules: Rules, games: int, chance: random.Random) -> Simulation:
    machines: list[arrays.Machine] = []
    for bot in bots:
        twin = next((machine for machine in machines if machine.policy.bot.styles == bot.styles), None)
        machines.append(twin or arrays.Machine(tabulate(bot, rules)))
    dice, whims = (np.random.default_rng(chance.getrandbits(128)) for _ in range(2))

    def draw(numbers: Indices) -> Indices:
        return dice.integers(arrays.ORDERS, size=len(numbers), dtype=np.int32)

    return count(bots, games, ARRAY_BATCH, lambda size: arrays.play_games(machines, size, draw, whims))


def by_engine(bots: Sequence[Bot], rules: Rules, games: int, chance: random.Random, quiet: bool = False) -> Simulation:
    referee = Referee(chance)
    return count(bots, games, ENGINE_BATCH, lambda size: referee.play_games(bots, rules, size), quiet)


def count(
    bots: Sequence[Bot], games: int, batch: int, play: Callable[[int], Outcomes], quiet: bool = False
) -> Simulation:
    seats = np.arange(len(bots))[:, None]
    wins, points, turns = np.zeros((3, len(bots)), np.int64)
    played = 0
    with progress("Simulating", games, "games") as advance:
        while played < games:
            # A small first batch, so that bots that cannot finish a game are found out quickly.
            size = min(games - played, batch if played else batch // 50)
            outcomes = play(size)
            leaders = outcomes.scores == outcomes.scores.max(axis=0)
            wins += (leaders & (leaders.sum(axis=0) == 1)).sum(axis=1)
            points += outcomes.scores.sum(axis=1, dtype=np.int64)
            turns += ((outcomes.turns - seats + len(bots) - 1) // len(bots)).sum(axis=1)
            played += size
            if not quiet:
                advance(size)
    names: list[str] = []
    for bot in bots:
        names.append(unused_name(bot.name, names))
    return Simulation(names, games, wins.tolist(), games - int(wins.sum()), (points / np.maximum(turns, 1)).tolist())
