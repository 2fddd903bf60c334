"""A turn as a graph, compiled by playing the engine. The solver and the arena know no rules but what is here.

Points are counted in steps of 50. A node is the steps at stake and the dice left; a throw offers choices that lead on.
"""

from bisect import bisect_left
from collections import defaultdict
from functools import lru_cache
from math import ceil, log
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ..engine.many_throws import throws
from ..engine.rules import HIGHEST_MINIMUM, STEP, Rules
from ..engine.scoring import Dice, options
from ..engine.state import Move, State, bank, farkle, land, play
from .odds import dice_counts

Indices = NDArray[Any]  # whole numbers: rows, scores in steps
Values = NDArray[Any]  # chances or expected points

NEVER = 10**9  # steps


class Gain(NamedTuple):
    steps: int
    dice_left: int


class Kind(NamedTuple):
    """Throws of as many dice that offer the same choices. A Farkle offers none."""

    chance: float
    throws: dict[Dice, float]  # with the chance of each
    choices: frozenset[Gain]
    auto: Gain  # Auto-select's


class Graph(NamedTuple):
    kinds: dict[int, list[Kind]]  # by the dice thrown; modest throws first
    bank_from: Indices  # [on the board, dice left - 1]: the fewest steps that may be banked
    longest_gain: int  # from one throw
    overrun: int  # how far past the point of banking a turn must be followed, if it can be forced to roll on

    def least_bank(self, on_board: Indices | bool) -> Indices:
        return np.asarray(self.bank_from.min(axis=1).take(on_board))


@lru_cache(maxsize=64)
def turn_graph(rules: Rules) -> Graph:
    kinds, examples = dict[int, list[Kind]](), dict[Gain, tuple[State, Dice]]()
    for dice in dice_counts(rules):
        ways, alike = throws(dice, rules.die), defaultdict[Any, dict[Dice, float]](dict)
        for throw in sorted(ways, key=lambda throw: (options(throw, rules).best.points, -ways[throw])):
            state = land(State(rules, (0, 0), tray=(1,) * (rules.dice - dice)), throw)
            rolled = {move.keep: play(state, move) for move in state.legal_moves if move.action == "roll"}
            offered = {keep: Gain(after.turn_points // STEP, after.dice_to_throw) for keep, after in rolled.items()}
            examples.update({choice: (state, keep) for keep, choice in offered.items()})
            auto = offered.get(options(throw, rules).best.faces, Gain(0, 0))
            if ways[throw]:
                alike[frozenset(offered.values()), auto][throw] = ways[throw] / len(rules.die) ** dice
        kinds[dice] = [Kind(sum(group.values()), group, *key) for key, group in alike.items()]

    def bank_from(score: int, dice_left: int) -> int:
        choice = min(choice for choice in examples if choice.dice_left == dice_left)
        state, keep = examples[choice]
        tried = [state._replace(scores=(score, 0), turn_points=stake) for stake in range(0, HIGHEST_MINIMUM + 1, STEP)]
        first = bisect_left(tried, True, key=lambda state: Move(keep, "bank") in state.legal_moves)
        return NEVER if first == len(tried) else first + choice.steps

    lines = np.array([[bank_from(score, dice_left) for dice_left in dice_counts(rules)] for score in (0, STEP)])
    longest = max(examples).steps
    return Graph(kinds, lines, longest, max(longest, forced_run(kinds[rules.dice], rules)) if NEVER in lines else 0)


def forced_run(kinds: list[Kind], rules: Rules) -> int:
    """The steps that throws with nothing to keep but hot dice can add in a row, but for one time in ten thousand."""
    forced = [kind for kind in kinds if {left for _, left in kind.choices} == {rules.dice}]
    chance = min(sum(kind.chance for kind in forced), 0.99)
    return ceil(log(1e-4, chance)) * max(kind.auto.steps for kind in forced) if forced else 0


@lru_cache(maxsize=64)
def farkles(rules: Rules) -> list[tuple[int, int]]:
    """By the run of Farkles so far, what one more brings: its points, which are none or fewer, and the new run."""
    states = [State(rules, (0,))]
    while len(states) == 1 or states[-1].streak:
        states.append(farkle(states[-1]._replace(scores=(0,))))
    return [(state.scores[0], state.streak) for state in states[1:]]


@lru_cache(maxsize=64)
def replies(rules: Rules, players: int) -> int:
    """How many turns follow the bank that reaches the target."""
    opened = bank(State(rules, (0,) * players), rules.target)
    return (opened.ends_at or 0) - opened.turn


def result(margin: Indices) -> Values:
    """What finishing that far ahead is worth: a draw is half a win."""
    return np.asarray(np.sign(margin) / 2 + 0.5)
