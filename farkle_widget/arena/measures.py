"""How good is a bot? Computed where possible, and labelled where simulated."""

import random
from collections import Counter

from ..engine.dice import Seed
from ..engine.rules import Rules, read_rules
from ..play.bots import Bot, BotFunction
from ..play.computers import optimal, read_bot
from ..play.watchdog import guarded
from ..solver.advice import practice_turn
from ..solver.duel import solve_game
from .exact import first_seat_chance, journey
from .policy import NeedsSimulation, Policy
from .referee import Referee
from .results import SAMPLED_TURNS, Figure, TurnChances
from .sampling import seeded, wilson_interval
from .simulation import read_games, run


def turn_chances(bot: BotFunction | str, rules: Rules | None, seed: Seed | None) -> TurnChances:
    player, rules = read_bot(bot), read_rules(rules)

    def measure(chance: random.Random) -> TurnChances:
        try:
            return TurnChances(player.name, Policy(player, rules, racing=False).usual_turn)
        except NeedsSimulation as reason:
            referee, start = Referee(chance), practice_turn(rules)
            seen = Counter(referee.play_turn(start, player).scores[0] - start.scores[0] for _ in range(SAMPLED_TURNS))
            chances = {points: times / SAMPLED_TURNS for points, times in sorted(seen.items())}
            return TurnChances(player.name, chances, f"simulated over {SAMPLED_TURNS:,} turns, because {reason}")

    with seeded(seed) as chance:
        return guarded(lambda: measure(chance), [player])


def expected_points(bot: BotFunction | str, rules: Rules | None = None, *, seed: Seed | None = None) -> Figure:
    """A bot's average points per turn, once on the board. Exact, unless the bot is random or remembers."""
    return turn_chances(bot, rules, seed).mean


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
