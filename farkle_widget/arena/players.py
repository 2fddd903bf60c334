"""Three ways to play one turn of many games: from a bot's table, from the solver, or through the engine."""

import random
from functools import lru_cache

import numpy as np

from ..engine.rules import STEP, Rules
from ..engine.scoring import ALL_DICE, options
from ..engine.state import State
from ..play.bots import Bot
from ..solver.choices import Indices
from ..solver.odds import DICE_COUNTS
from ..solver.turn_values import Columns, solve_columns
from .arrays import ROW, ArrayPlayer, Draw, LiveGames, slot_of, throw_slots
from .policy import FIRST_THROW, Node, Policy, Table
from .referee import Referee

UNASKED = np.iinfo(np.int32).max
COLUMNS_AT_ONCE = 160  # More would spill out of the processor's cache.


class TablePlayer:
    """A policy as one array: `moves[address + slot]` is where a throw leads.

    An address is ROW x (a node's number) + (its dice). A turn that has ended is ~points, and so negative.
    Rows are filled on first use, since a turn's points have no upper limit.
    """

    def __init__(self, policy: Policy, whims: np.random.Generator) -> None:
        self._policy, self._whims = policy, whims
        self.moves = np.empty(0, np.int32)
        self._nodes: list[tuple[Table, Node]] = []
        self._addresses: dict[tuple[Table, Node], int] = {}
        tables = policy.opening, policy.usual
        self._starts = np.array([[self._address(table, FIRST_THROW) for table in row] for row in tables], np.int32)

    def __call__(self, live: LiveGames, draw: Draw) -> Indices:
        weights, games, on_board = self._policy.weights, live.numbers, live.scores[live.seat] > 0
        style = self._whims.choice(len(weights), len(games), p=weights) if len(weights) > 1 else 0
        addresses = self._starts.take(on_board * len(weights) + style)
        ended, lanes = np.empty(len(games), np.int32), np.arange(len(games))
        while len(lanes):
            places = addresses + throw_slots(addresses & 7, draw(games.take(lanes)))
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


@lru_cache(maxsize=16)
def keep_table(rules: Rules) -> Indices:
    """[(steps gained, dice left), ROW x dice + slot, keep], richest first and padded by repeating. A Farkle gains 0."""
    offered = {
        dice * ROW + slot: sorted((keep[1:] for keep in options(throw, rules).keeps.values()), reverse=True) or [(0, 1)]
        for dice in DICE_COUNTS
        for throw, slot in slot_of(dice).items()
    }
    table = np.ones(((ALL_DICE + 1) * ROW, max(map(len, offered.values())), 2), np.intp)
    for row, keeps in offered.items():
        table[row] = keeps + keeps[-1:] * (table.shape[1] - len(keeps))
    return np.stack([table[..., 0] // STEP, table[..., 1]])


def optimal_player(rules: Rules) -> ArrayPlayer:
    def play(live: LiveGames, draw: Draw) -> Indices:
        banked, scores = np.empty(len(live.numbers), np.int32), np.roll(live.scores, -live.seat, axis=0) // STEP
        for ends_at in np.unique(live.ends_at).tolist():
            games = np.flatnonzero(live.ends_at == ends_at)
            positions, columns = np.unique(scores[:, games], axis=1, return_inverse=True)
            chunks, columns = np.divmod(columns.ravel(), COLUMNS_AT_ONCE)
            for chunk, first in enumerate(range(0, positions.shape[1], COLUMNS_AT_ONCE)):
                still_to_play, here = ends_at - live.turn - 1 if ends_at else None, chunks == chunk
                solved = solve_columns(rules, positions[:, first : first + COLUMNS_AT_ONCE], still_to_play)
                banked[games[here]] = follow(rules, solved, columns[here], live.numbers[games[here]], draw)
        return banked

    return play


def follow(rules: Rules, solved: Columns, columns: Indices, games: Indices, draw: Draw) -> Indices:
    """Plays each game's turn by the highest value in its column, breaking ties as `valued_moves` does."""
    banked, lanes = np.zeros(len(games), np.int32), np.arange(len(games))
    steps, dice = np.zeros_like(lanes), np.full_like(lanes, ALL_DICE)
    while len(lanes):
        gains, left = keep_table(rules)[:, dice * ROW + throw_slots(dice, draw(games[lanes]))]
        reached, column = steps[:, None] + gains, columns[lanes, None]
        rolling = solved.roll[np.minimum(reached, len(solved.roll) - 1), left - 1, column]
        values = np.hstack([solved.bank[reached, column], np.where(reached < solved.heights[column], rolling, 0)])
        rolls, keep = np.divmod(values.argmax(axis=1), gains.shape[1])
        chosen, scored = (np.arange(len(lanes)), keep), gains[:, 0] > 0
        banked[lanes] = STEP * reached[chosen] * scored
        going = scored & (rolls == 1)
        lanes, steps, dice = lanes[going], reached[chosen][going], left[chosen][going]
    return banked


def engine_player(bot: Bot, rules: Rules, chance: random.Random) -> ArrayPlayer:
    """For a bot that looks at the scores but is known to remember nothing. It throws its own dice."""
    referee = Referee(chance)

    def play(live: LiveGames, _: Draw) -> Indices:
        games, turn, seat = zip(live.scores.T.tolist(), live.ends_at.tolist(), strict=True), live.turn, live.seat
        states = (State(rules, tuple(scores), turn, ends_at or None) for scores, ends_at in games)
        return np.array([referee.play_turn(state, bot).scores[seat] - state.scores[seat] for state in states], np.int32)

    return play
