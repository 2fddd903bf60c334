"""How good is a bot? Computed where possible, and labelled where simulated."""

import random
from collections import Counter
from collections.abc import Iterator, Mapping
from math import sqrt
from typing import TYPE_CHECKING

from ..display.charts import bar_chart
from ..display.export import axes, data_frame
from ..display.markup import note, report
from ..engine.dice import Seed
from ..engine.rules import STEP, Rules, read_rules
from ..play.bots import Bot, BotFunction
from ..play.computers import optimal, read_bot
from ..play.watchdog import guarded
from ..solver.advice import practice_turn
from ..solver.duel import solve_game
from .chance import Z95, seeded, wilson_interval
from .exact import first_seat_chance, journey
from .loop import Referee
from .policy import NeedsSimulation, Policy
from .simulation import read_games, run

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from pandas import DataFrame

SAMPLED_TURNS = 100_000


class Figure(float):
    """A number that knows whether it is `exact`, and its 95% `interval` if it was simulated."""

    interval: tuple[float, float]
    _method: str

    def __new__(cls, value: float, interval: tuple[float, float] | None = None, method: str = "") -> "Figure":
        figure = super().__new__(cls, value)
        figure.interval, figure._method = interval or (float(value), float(value)), method
        return figure

    @property
    def exact(self) -> bool:
        return not self._method

    def __repr__(self) -> str:
        if self.exact:
            return super().__repr__()
        return f"{self:.4g} (95% interval {self.interval[0]:.4g} to {self.interval[1]:.4g}; {self._method})"


class Distribution(Mapping[int, float]):
    """{points: chance} for one turn, with a Farkle as 0, and its `mean`."""

    def __init__(self, name: str, chances: dict[int, float], method: str = "") -> None:
        self._name, self._chances, self._method = name, chances, method
        mean = sum(points * chance for points, chance in chances.items())
        variance = sum((points - mean) ** 2 * chance for points, chance in chances.items())
        margin = Z95 * sqrt(variance / SAMPLED_TURNS) if method else 0
        self.mean = Figure(mean, (mean - margin, mean + margin), method)

    def __getitem__(self, points: int) -> float:
        return self._chances[points]

    def __iter__(self) -> Iterator[int]:
        return iter(self._chances)

    def __len__(self) -> int:
        return len(self._chances)

    def to_dataframe(self) -> "DataFrame":
        return data_frame(("points", "chance"), list(self.items()))

    def plot(self, ax: "Axes | None" = None) -> "Axes":
        ax = axes(ax, xlabel="Points banked in one turn (0 is a Farkle)", ylabel="Chance")
        ax.bar(list(self._visible()), list(self._visible().values()), width=0.85 * STEP)
        ax.axvline(self.mean, color="black", linestyle="--", label=f"mean {self.mean:.1f} ({self._method or 'exact'})")
        ax.legend()
        return ax

    def __repr__(self) -> str:
        return (
            f"{self._name}: {self.mean:.1f} points per turn, {self.get(0, 0):.1%} Farkles ({self._method or 'exact'})"
        )

    def _repr_html_(self) -> str:
        return report(bar_chart("Points in one turn", repr(self), self._visible(), STEP), note(repr(self)))

    def _visible(self) -> dict[int, float]:
        """Without the long tail of bars too short to see."""
        least = max(self.values()) / 300
        last = max(points for points, chance in self.items() if chance >= least)
        return {points: chance for points, chance in self.items() if points <= last}


def turn_distribution(
    bot: BotFunction | str = "optimal", rules: Rules | None = None, *, seed: Seed | None = None
) -> Distribution:
    """The chance of each result of one turn, once on the board and with nobody to race. "optimal" plays for points."""
    player, rules = read_bot(bot), read_rules(rules)

    def measure(chance: random.Random) -> Distribution:
        try:
            return Distribution(player.name, Policy(player, rules, racing=False).usual_turn)
        except NeedsSimulation as reason:
            referee, start = Referee(chance), practice_turn(rules)
            seen = Counter(referee.play_turn(start, player).scores[0] - start.scores[0] for _ in range(SAMPLED_TURNS))
            chances = {points: times / SAMPLED_TURNS for points, times in sorted(seen.items())}
            return Distribution(player.name, chances, f"simulated over {SAMPLED_TURNS:,} turns, because {reason}")

    with seeded(seed) as chance:
        return guarded(lambda: measure(chance), [player])


def expected_points(bot: BotFunction | str, rules: Rules | None = None, *, seed: Seed | None = None) -> Figure:
    """A bot's average points per turn, once on the board. Exact, unless the bot is random or remembers."""
    return turn_distribution(bot, rules, seed=seed).mean


def win_chance(
    first: BotFunction | str,
    second: BotFunction | str,
    rules: Rules | None = None,
    *,
    games: int = 10_000,
    seed: Seed | None = None,
) -> Figure:
    """The first seat's chance to win, a draw counting half.

    Exact, unless a bot looks at the scores, is random or remembers: then `games` games are simulated, and the result
    says so.
    """
    bots, rules, games = [read_bot(first), read_bot(second)], read_rules(rules), read_games(games)

    def measure(chance: random.Random) -> Figure:
        if all(optimal in bot.styles for bot in bots):
            return Figure(solve_game(rules).win_chance(0, 0))
        try:
            one = journey(bots[0], rules)
            return Figure(first_seat_chance(one, one if first is second else journey(bots[1], rules)))
        except NeedsSimulation as reason:
            won = sampled_wins(bots, rules, games, chance)
            return Figure(won / games, wilson_interval(won, games), f"simulated over {games:,} games, because {reason}")

    with seeded(seed) as chance:
        return guarded(lambda: measure(chance), bots)


def sampled_wins(bots: list[Bot], rules: Rules, games: int, chance: random.Random, quiet: bool = False) -> float:
    """The first seat's wins, with half of the draws."""
    result = run(bots, rules, games, chance, quiet)
    return result.wins[0] + result.draws / 2
