"""Games between any bots, played through the engine one after another, as a bot with a memory would expect."""

import random
from collections.abc import Callable, Sequence
from functools import cache
from itertools import product

from ..engine.rules import Rules
from ..engine.scoring import ALL_DICE, FACES, Dice
from ..engine.state import Move, State, land, play, start
from ..play.bots import Bot, BotError
from ..play.computers import optimal
from ..play.turn import Turn
from ..solver.odds import throws
from ..solver.turn_values import solve_nearby

MOST_ROUNDS = 2000
BANKLESS_TURNS = 2000  # in a row, before a bot is told that it never banks

Thrower = Callable[[int], Dice]


class Stalemate(BotError):
    """No single bot is to blame."""

    def __init__(self, bots: Sequence[Bot]) -> None:
        super().__init__(
            f"{' and '.join(bot.name for bot in bots)} hardly ever bank, so a game can pass {MOST_ROUNDS:,} rounds. "
            "Bank sooner, or lower the target or the opening minimum."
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

    def play_game(self, bots: Sequence[Bot], rules: Rules) -> State:
        state, solvers = start(rules, len(bots)), [optimal in bot.styles for bot in bots]
        for turn in range(MOST_ROUNDS * len(bots)):
            if solvers[turn % len(bots)]:
                solve_nearby(state)
            state = self.play_turn(state, bots[turn % len(bots)])
            if state.ends_at == turn + 1:
                return state
        raise Stalemate(bots)
