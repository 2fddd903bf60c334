"""Every bot against every other, in both seatings."""

import random
from collections.abc import Mapping
from functools import partial
from itertools import combinations
from math import hypot, nan
from statistics import fmean

from ..engine.dice import Seed
from ..engine.rules import Rules, read_rules
from ..play.bots import Bot, BotError
from ..play.computers import read_bot
from ..play.watchdog import guarded
from ..progress import progress
from .exact import Journey, first_seat_chance, journey
from .measures import sampled_wins
from .policy import NeedsSimulation
from .results import Figure, Standings, margin
from .sampling import seeded, wilson_interval
from .simulation import Bots, read_entries, read_games

GAME_BUDGET = 40_000  # shared among the pairs that must be simulated, so that a class does not wait long
FEWEST_GAMES, USUAL_GAMES = 100, 2000  # per seating


def standings(bots: Bots, rules: Rules | None, games: int | None, seed: Seed | None) -> Standings:
    entries, rules = read_entries(bots), read_rules(rules)
    if len(entries) < 2:
        raise ValueError('A tournament needs at least two bots, such as {"Ana": my_bot, "Medium": "medium"}.')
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
                errors[name] = str(error) if error.culprit else f"{name}: {error}"
        pairs = list(combinations(field, 2))
        sampled = sum(not (field[one] and field[two]) for one, two in pairs)
        games = games or max(FEWEST_GAMES, min(USUAL_GAMES, GAME_BUDGET // max(1, 2 * sampled)))
        with progress("Playing the tournament", len(pairs), "pairs") as advance:
            for one, two in pairs:
                try:
                    if one.name not in errors and two.name not in errors:
                        results[one, two] = guarded(partial(match, one, two, field, rules, games, chance), [one, two])
                except BotError as error:
                    errors[error.culprit.name if error.culprit else f"{one.name} v {two.name}"] = str(error)
                advance(1)
    return rank([bot.name for bot in field if bot.name not in errors], results, errors)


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


def rank(names: list[str], results: Mapping[tuple[Bot, Bot], Figure], errors: dict[str, str]) -> Standings:
    grid: dict[str, dict[str, Figure]] = {name: {} for name in names}
    for (one, two), chance in results.items():
        if one.name in grid and two.name in grid:
            low, high = chance.interval
            grid[one.name][two.name] = chance
            grid[two.name][one.name] = Figure(1 - chance, (1 - high, 1 - low), chance.method)
    overall = {name: average(list(row.values())) for name, row in grid.items()}
    return Standings(dict(sorted(overall.items(), key=lambda entry: -entry[1])), grid, errors)


def average(chances: list[Figure]) -> Figure:
    if not chances:
        return Figure(nan)  # no rival finished
    mean, spread = fmean(chances), hypot(*map(margin, chances)) / len(chances)
    return Figure(mean, (mean - spread, mean + spread), "partly or wholly simulated" if spread else "")
