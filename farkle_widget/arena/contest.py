"""Every bot against every other, in both seatings."""

import random
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import partial
from itertools import combinations
from math import hypot
from statistics import fmean
from typing import TYPE_CHECKING

from ..display.export import axes, data_frame, plot_label
from ..display.markup import Html, meter, note, report, table, tag
from ..engine.dice import Seed
from ..engine.rules import Rules, read_rules
from ..inputs import items, player_name
from ..play.bots import Bot, BotError, BotFunction
from ..play.computers import name_of, read_bot
from ..play.seats import unused_name
from ..play.watchdog import guarded
from ..progress import progress
from .chance import seeded, wilson_interval
from .exact import Journey, first_seat_chance, journey
from .measures import Figure, sampled_wins
from .policy import NeedsSimulation
from .simulation import read_games

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from pandas import DataFrame

GAME_BUDGET = 40_000  # shared among the pairs that must be simulated, so that a class does not wait long
FEWEST_GAMES, USUAL_GAMES = 100, 2000  # per seating


@dataclass(frozen=True)
class Tournament:
    """Chances to win, averaged over both seatings, a draw counting half."""

    leaderboard: dict[str, Figure]  # against the whole field, best first
    grid: dict[str, dict[str, Figure]]  # grid[a][b]: a's chance against b
    errors: dict[str, str]  # the bots that could not finish, and why

    def to_dataframe(self) -> "DataFrame":
        """A row per bot: its overall chance, then its chance against each rival."""
        header = ("bot", "win_chance", "low", "high", "exact", *(f"v {name}" for name in self.leaderboard))
        rows = [
            (name, float(chance), *chance.interval, chance.exact, *map(self.grid[name].get, self.leaderboard))
            for name, chance in self.leaderboard.items()
        ]
        return data_frame(header, rows)

    def plot(self, ax: "Axes | None" = None) -> "Axes":
        chances = list(self.leaderboard.values())
        ax = axes(
            ax, height=1.2 + 0.3 * len(chances), xlabel="Chance to win against the field (95% interval if simulated)"
        )
        names, errors = list(map(plot_label, self.leaderboard)), [margin(chance) for chance in chances]
        ax.errorbar(chances, names, xerr=errors, fmt="o")
        ax.axvline(0.5, color="grey", linestyle=":")
        ax.invert_yaxis()
        return ax

    def __repr__(self) -> str:
        lines = [f"{rank}. {name}: {worded(self.leaderboard[name])}" for name, rank in self._ranks().items()]
        return "\n".join(lines + [f"Did not finish: {error}" for error in self.errors.values()])

    def _repr_html_(self) -> str:
        rows = [
            [f"{rank}. {name}", meter(self.leaderboard[name], worded(self.leaderboard[name]))]
            for name, rank in self._ranks().items()
        ]
        cells = [
            [name, *(shaded(self.grid[name].get(rival)) for rival in self.leaderboard)] for name in self.leaderboard
        ]
        exact = all(chance.exact for chance in self.leaderboard.values())
        method = "Every figure is exact." if exact else (
            "≈ and ± mark simulated figures: a bot that looks at the scores, is random or remembers cannot be computed "
            "exactly. ± is a 95% interval."
        )  # fmt: skip
        return report(
            table("Leaderboard", ("Bot", "Chance to win against the field"), rows),
            table("Head to head: the row's chance against the column", ("Bot", *self.leaderboard), cells),
            note(f"Both seatings count equally, and a draw is half a win. {method}"),
            *(tag("p", tag("b", "Did not finish: "), error, class_="fk-problem") for error in self.errors.values()),
        )

    def _ranks(self) -> dict[str, int]:
        chances = self.leaderboard.values()
        return {name: 1 + sum(other > mine + 1e-9 for other in chances) for name, mine in self.leaderboard.items()}


def margin(chance: Figure) -> float:
    return (chance.interval[1] - chance.interval[0]) / 2


def worded(chance: Figure) -> str:
    return f"{chance:.2%}" if chance.exact else f"{chance:.1%} ± {margin(chance):.1%} (simulated)"


def shaded(chance: Figure | None) -> Html:
    if chance is None:
        return Html("–")
    shade = f"rgb({'46 160 100' if chance > 0.5 else '220 80 70'} / {min(0.45, 2 * abs(chance - 0.5)):.2f})"
    text = f"{chance:.1%}" if chance.exact else f"≈{chance:.0%}"
    return tag("span", text, class_="fk-cell", style=f"background:{shade}", title=worded(chance))


def tournament(
    bots: Mapping[str, BotFunction | str] | Iterable[BotFunction | str],
    rules: Rules | None = None,
    *,
    games: int | None = None,
    seed: Seed | None = None,
) -> Tournament:
    """Ranks {name: bot}. A bot that breaks or hangs is reported, and the rest finish.

    `games` is per pair and seating, for pairs that must be simulated; by default it shrinks as the field grows.
    """
    entries, rules = read_entries(bots), read_rules(rules)
    games = None if games is None else read_games(games)
    field: dict[Bot, Journey | None] = {}
    errors: dict[str, str] = {}
    results: dict[tuple[Bot, Bot], Figure] = {}
    with seeded(seed) as chance:
        for name, entry in entries.items():
            try:
                bot = read_bot(entry, name)
                field[bot] = guarded(partial(journey_if_exact, bot, rules), [bot])
            except BotError as error:
                errors[name] = str(error) if error._culprit else f"{name}: {error}"
        pairs = list(combinations(field, 2))
        sampled = sum(not (field[one] and field[two]) for one, two in pairs)
        games = games or max(FEWEST_GAMES, min(USUAL_GAMES, GAME_BUDGET // max(1, 2 * sampled)))
        with progress("Playing the tournament", len(pairs), "pairs") as advance:
            for one, two in pairs:
                try:
                    if one.name not in errors and two.name not in errors:
                        results[one, two] = guarded(partial(match, one, two, field, rules, games, chance), [one, two])
                except BotError as error:
                    errors[(error._culprit or one).name] = str(error)
                advance(1)
    return rank([bot.name for bot in field if bot.name not in errors], results, errors)


def read_entries(bots: object) -> dict[str, object]:
    if isinstance(bots, Mapping):
        named = list(bots.items())
    else:
        named = [(name_of(bot), bot) for bot in items("bots, unless a dict of names,", bots, '[my_bot, "medium"]')]
    if len(named) < 2:
        raise ValueError('A tournament needs at least two bots, such as {"Ana": my_bot, "Medium": "medium"}.')
    entries: dict[str, object] = {}
    for name, bot in named:
        entries[unused_name(player_name(str(name)), list(entries))] = bot
    return entries


def journey_if_exact(bot: Bot, rules: Rules) -> Journey | None:
    try:
        return journey(bot, rules)
    except NeedsSimulation:
        return None


def match(
    one: Bot, two: Bot, field: Mapping[Bot, Journey | None], rules: Rules, games: int, chance: random.Random
) -> Figure:
    """`one`'s chance against `two`, over both seatings."""
    if (mine := field[one]) and (theirs := field[two]):
        return Figure((first_seat_chance(mine, theirs) + 1 - first_seat_chance(theirs, mine)) / 2)
    going_first, lost_going_second = (
        sampled_wins(seating, rules, games, chance, quiet=True) for seating in ([one, two], [two, one])
    )
    won = going_first + games - lost_going_second
    return Figure(won / (2 * games), wilson_interval(won, 2 * games), f"simulated over {2 * games:,} games")


def rank(names: list[str], results: Mapping[tuple[Bot, Bot], Figure], errors: dict[str, str]) -> Tournament:
    grid: dict[str, dict[str, Figure]] = {name: {} for name in names}
    for (one, two), chance in results.items():
        if one.name in grid and two.name in grid:
            low, high = chance.interval
            grid[one.name][two.name] = chance
            grid[two.name][one.name] = Figure(1 - chance, (1 - high, 1 - low), chance._method)
    overall = {name: average(list(row.values())) for name, row in grid.items()}
    return Tournament(dict(sorted(overall.items(), key=lambda entry: -entry[1])), grid, errors)


def average(chances: list[Figure]) -> Figure:
    if not chances:
        return Figure(1.0)  # the only bot left standing
    mean, spread = fmean(chances), hypot(*map(margin, chances)) / len(chances)
    return Figure(mean, (mean - spread, mean + spread), "partly or wholly simulated" if spread else "")
