"""Every bot against every other, in both seatings."""

from collections import Counter, defaultdict, deque
from collections.abc import Iterator
from itertools import combinations
from math import hypot, isnan, nan
from statistics import fmean

from ..engine.dice import Seed
from ..engine.many_throws import seeded
from ..engine.rules import GivenRules, read_rules
from ..play.bots import Bot, BotError
from ..play.entries import Bots, Field, open_field
from ..progress import progress
from .exact import first_seat_chances
from .referee import Referee
from .results import Measurement, Standings, margin, sampled
from .simulation import Arena, open_arena, read_games

GAME_BUDGET = 40_000  # shared among the pairs that must be simulated, so that a class does not wait long
FEWEST_GAMES, USUAL_GAMES = 100, 2000  # per seating


def standings(bots: Bots, rules: GivenRules, games: int | None, seed: Seed | None) -> Standings:
    rules, games = read_rules(rules), None if games is None else read_games(games)
    with seeded(seed), open_field(bots) as given:
        return rank(given, rules, games, seed)


def rank(given: Field, rules: GivenRules, games: int | None, seed: Seed | None) -> Standings:
    entries = {name: entry.bot for name, entry in given.entries.items()}
    if len(entries) < 2:
        raise ValueError('A tournament needs at least two bots, such as {"Ana": my_bot, "Medium": "medium"}.')
    field, errors = list[Bot](), dict[str, str]()
    grid, by_function = defaultdict[str, dict[str, Measurement]](dict), defaultdict[int, list[str]](list)
    with open_arena(rules, seed) as arena, progress("Playing the tournament", 2 * len(entries)) as done:
        for number, (name, entry) in enumerate(entries.items(), 1):
            try:
                arena.tabulate(bot := given.bot(name))
                field.append(bot)
                bot.clock.strict = games is None  # or one slow bot's games would keep the class for hours
                by_function[id(entry)] += [name] if callable(entry) else []
            except BotError as error:
                named = error.culprit or error is entry  # A file that did not load is named in its error.
                errors[name] = str(error) if named else f"{name}: {error}"
            done(number)
        pairs = list(combinations(field, 2))
        inexact = sum(one in arena.reasons or two in arena.reasons for one, two in pairs)
        games = games or max(FEWEST_GAMES, min(USUAL_GAMES, GAME_BUDGET // max(1, 2 * inexact)))
        # Simulated matches take turns, so that a bot with a memory is the same bot to every rival.
        waiting, step = deque((one.name, two.name, match(arena, one, two, games)) for one, two in pairs), 0
        while waiting:
            (one, two, playing), step = waiting.popleft(), step + 1
            if one in errors or two in errors:
                continue
            try:
                if chances := next(playing):
                    grid[one][two], grid[two][one] = chances
                else:
                    waiting.append((one, two, playing))
            except BotError as error:
                errors[error.culprit.name if error.culprit else f"{one} v {two}"] = str(error)
            done(len(entries) * (1 + step / (len(pairs) + games * inexact)), f"{one} v {two}")
    names = [bot.name for bot in field if bot.name not in errors]
    finished = {name: {rival: grid[name][rival] for rival in names if rival in grid[name]} for name in names}
    overall = {name: average([*finished[name].values()]) for name in names}
    best_first = dict(sorted(overall.items(), key=lambda entry: (isnan(entry[1]), -entry[1])))
    twins = [same for same in by_function.values() if len(same) > 1]
    reasons = dict.fromkeys(reason for bot, reason in arena.reasons.items() if bot.name in names)
    return Standings(best_first, finished, errors | given.left_out, twins, list(reasons), given.notes(names))


def match(arena: Arena, one: Bot, two: Bot, games: int) -> Iterator[tuple[Measurement, Measurement] | None]:
    """Yields None after each game from both seats, if it must be simulated, and then each one's chance."""
    if one in arena.tables and two in arena.tables:
        first, second = first_seat_chances([one, two], arena.tables)
        chance = Measurement((first + 1 - second) / 2)
    else:
        referee, wins = Referee(arena.rng, arena.tables), Counter[Bot | None]()
        for _ in range(games):
            for seats in [one, two], [two, one]:
                winner = referee.play_game(seats, arena.rules).winner
                wins[None if winner is None else seats[winner]] += 1
            yield None
        chance = sampled(wins[one], draws=wins[None], games=2 * games)
    yield chance, Measurement(1 - chance, (1 - chance.interval[1], 1 - chance.interval[0]), chance.method)


def average(chances: list[Measurement]) -> Measurement:
    if not chances:
        return Measurement(nan)  # no rival finished
    mean, spread = fmean(chances), hypot(*map(margin, chances)) / len(chances)
    return Measurement(mean, (mean - spread, mean + spread), "partly or wholly simulated" if spread else "")
