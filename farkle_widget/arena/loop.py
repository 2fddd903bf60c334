"""Games between any bots, played move by move through the engine."""

import random
from collections.abc import Callable, Sequence
from functools import cache
from itertools import product
from typing import NamedTuple

import numpy as np

from ..engine.rules import Rules
from ..engine.scoring import ALL_DICE, FACES, Dice
from ..engine.state import Move, State, land, play, start
from ..play.bots import Bot, BotError
from ..play.computers import optimal
from ..play.turn import Turn
from ..solver.choices import Indices
from ..solver.odds import throws
from ..solver.outlook import prepare

MOST_ROUNDS = 2000
BANKLESS_TURNS = 2000  # in a row, before a bot is told that it never banks

Thrower = Callable[[int], Dice]


class Outcomes(NamedTuple):
    scores: Indices  # [seat, game]
    turns: Indices  # [game]: by all seats together


def endless(bot: Bot) -> BotError:
    return bot.mistake(
        None,
        f"and its rivals had not finished a game after {MOST_ROUNDS:,} turns each, because they hardly ever bank. "
        "Bank sooner, or lower the target or the opening minimum.",
    )


@cache
def every_throw(dice: int) -> list[Dice]:
    """The sorted throw for each order in which the dice can land. The first die changes slowest."""
    shared = {throw: throw for throw in throws(dice)}
    return [shared[tuple(sorted(order))] for order in product(FACES, repeat=dice)]


def quick_dice(chance: random.Random) -> Thrower:
    orders, draw = [every_throw(dice) for dice in range(ALL_DICE + 1)], chance.random
    return lambda dice: orders[dice][int(draw() * 6**dice)]


class Referee:
    """Plays turns for bots, and notices one that never banks."""

    def __init__(self, chance: random.Random, throw: Thrower | None = None) -> None:
        self._chance, self._throw = chance, throw or quick_dice(chance)
        self._bankless: dict[Bot, int] = {}

    def play_turn(self, state: State, bot: Bot) -> State:
        style, asked = bot.style(self._chance), None
        while (state := land(state, self._throw(ALL_DICE - len(state.tray)))).dice:
            keep, action = bot.decide(style, Turn(state))
            asked, state = state, play(state, Move(keep.faces, action))
            if action == "bank":
                self._bankless[bot] = 0
                return state
        bankless = self._bankless[bot] = self._bankless.get(bot, 0) + 1
        if bankless > BANKLESS_TURNS and asked and not bot.built_in:
            raise bot.never_banks(asked)
        return state

    def play_games(self, bots: Sequence[Bot], rules: Rules, games: int) -> Outcomes:
        """The games advance together, a turn at a time, so that Optimal's positions can be solved in bulk."""
        live, finished = [start(rules, len(bots))] * games, list[State]()
        for turn in range(MOST_ROUNDS * len(bots)):
            bot = bots[turn % len(bots)]
            if optimal in bot.styles:
                prepare(live)
            states = [self.play_turn(state, bot) for state in live]
            finished += [state for state in states if state.ends_at == turn + 1]
            live = [state for state in states if state.ends_at != turn + 1]
            if not live:
                scores, turns = zip(*((state.scores, state.turn) for state in finished), strict=True)
                return Outcomes(np.array(scores).T, np.array(turns))
        raise endless(bots[0])
