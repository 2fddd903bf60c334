"""Games between table-driven bots, thousands at a time. Tested against the engine on the same dice."""

from collections.abc import Callable, Sequence
from functools import cache

import numpy as np

from ..engine.scoring import ALL_DICE, Dice
from ..solver.choices import Indices
from ..solver.odds import DICE_COUNTS, throws
from .loop import MOST_ROUNDS, Outcomes, endless, every_throw
from .policy import FIRST_THROW, Node, Policy, Table

ORDERS = 6**ALL_DICE  # A throw is drawn as one number below this; fewer dice use its leading base-6 digits.
ROW = 512  # room for the 462 sorted throws of six dice
UNASKED = np.iinfo(np.int32).max

Draw = Callable[[Indices], Indices]  # the numbers of some games -> a throw for each


@cache
def slot_of(dice: int) -> dict[Dice, int]:
    return {throw: slot for slot, throw in enumerate(throws(dice))}


@cache
def slots() -> Indices:
    """[ORDERS x dice + a drawn number]: which sorted throw that is."""
    by_count = [np.array([slot_of(dice)[throw] for throw in every_throw(dice)], np.int16) for dice in DICE_COUNTS]
    return np.concatenate([np.zeros(ORDERS, np.int16), *(row.repeat(ORDERS // len(row)) for row in by_count)])


class Machine:
    """A policy as one array: `moves[address + slot]` is where a throw leads.

    An address is ROW x (a node's number) + (its dice). A turn that has ended is ~points, and so negative.
    Rows are filled on first use, since a turn's points have no upper limit.
    """

    def __init__(self, policy: Policy) -> None:
        self.policy = policy
        self.moves = np.empty(0, np.int32)
        self._nodes: list[tuple[Table, Node]] = []
        self._addresses: dict[tuple[Table, Node], int] = {}
        tables = policy.opening, policy.usual
        self._starts = np.array([[self._address(table, FIRST_THROW) for table in row] for row in tables], np.int32)

    def play_turns(self, on_board: Indices, games: Indices, draw: Draw, whims: np.random.Generator) -> Indices:
        """The points that each of these games banks in one turn."""
        weights = self.policy.weights
        style = whims.choice(len(weights), len(games), p=weights) if len(weights) > 1 else 0
        addresses = self._starts.take(on_board * len(weights) + style)
        ended, lanes = np.empty(len(games), np.int32), np.arange(len(games))
        while len(lanes):
            places = addresses + slots().take((addresses & 7) * ORDERS + draw(games.take(lanes)))
            reached = self.moves.take(places)
            if reached.max() == UNASKED:
                self._fill(np.unique(addresses[reached == UNASKED]))
                reached = self.moves.take(places)
            ended[lanes] = reached  # A turn that goes on is overwritten later.
            going = np.flatnonzero(reached >= 0)
            lanes, addresses = lanes.take(going), reached.take(going)
        return ~ended

    def _address(self, table: Table, node: Node) -> int:
        points, dice = node
        if not dice:
            return ~points
        if (table, node) not in self._addresses:
            self._addresses[table, node] = len(self._nodes) * ROW + dice
            self._nodes.append((table, node))
            if len(self._nodes) * ROW > len(self.moves):
                self.moves = np.pad(self.moves, (0, len(self.moves) + ROW), constant_values=UNASKED)
        return self._addresses[table, node]

    def _fill(self, addresses: Indices) -> None:
        for address in addresses.tolist():
            table, node = self._nodes[address // ROW]
            for to, branch in table.branches(node).items():
                leads_to = self._address(table, to)  # first, since it may replace the array
                self.moves[[address + slot_of(node[1])[throw] for throw in branch.throws]] = leads_to


def play_games(machines: Sequence[Machine], games: int, draw: Draw, whims: np.random.Generator) -> Outcomes:
    rules, seats = machines[0].policy.rules, len(machines)
    final = Outcomes(np.empty((seats, games), np.int32), np.empty(games, np.int32))
    live, scores, ends_at = np.arange(games), np.zeros((seats, games), np.int32), np.zeros(games, np.int32)
    for turn in range(MOST_ROUNDS * seats):
        totals = scores[turn % seats]
        totals += machines[turn % seats].play_turns(totals > 0, live, draw, whims)
        ends_at[(totals >= rules.target) & (ends_at == 0)] = turn + (seats if rules.last_round else 1)
        if len(over := np.flatnonzero(ends_at == turn + 1)):
            final.scores[:, live.take(over)], final.turns[live.take(over)] = scores.take(over, axis=1), turn + 1
            going = np.flatnonzero(ends_at != turn + 1)
            live, scores, ends_at = live.take(going), scores.take(going, axis=1), ends_at.take(going)
            if not len(live):
                return final
    raise endless(machines[0].policy.bot)
