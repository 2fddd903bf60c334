"""What the end of a turn is worth in a race: the link between one turn and the whole game.

Scores are in steps of 50. `table[a, b]` is the two-player chance to win of a player who has a, faces b and is about
to start a turn. With one rival everything here is exact. With more it is an estimate made from the same table.
"""

from collections.abc import Callable
from functools import lru_cache, partial, reduce
from itertools import combinations
from typing import NamedTuple

import numpy as np

from ..engine.rules import STEP, Rules
from .best_turn import roll_values
from .graph import Indices, Values, replies, result, turn_graph
from .odds import dice_counts, farkle_chance

NEGLIGIBLE = 1e-8  # a thousandth of the solver's promised accuracy

Catch = Callable[[Indices, Indices], Values]  # the chance to overtake a total, from a score, with one turn


class Chase(NamedTuple):
    """One all-or-nothing turn, by the steps that it must make up. The last entries are negligible."""

    reach: Values  # the best chance to collect at least that many
    beat: Values  # the best chance to collect more, with exactly that many counting half


@lru_cache(maxsize=64)
def chase(rules: Rules) -> Chase:
    # Being d steps short is the same wherever the goal lies, so one tall turn answers for every d.
    goal, graph = 768, turn_graph(rules)
    while True:
        height = goal + 1 + graph.overrun
        margin = np.arange(height + graph.longest_gain) - goal
        bank = np.stack([margin >= 0, result(margin)], axis=1)
        reach, beat = roll_values(rules, bank, np.zeros(2), np.full(2, height), np.full(2, True))[goal::-1, -1].T
        if reach[-1] < NEGLIGIBLE:
            length = np.count_nonzero(reach >= NEGLIGIBLE) + 1
            return Chase(reach[:length].copy(), beat[:length].copy())
        goal *= 2


def chance_to_catch(rules: Rules, total: Indices, chaser: Indices) -> Values:
    """The chance that a player with one turn left overtakes `total`."""
    reach, beat = chase(rules)
    gap, least = total - chaser, turn_graph(rules).least_bank(chaser > 0)
    return np.where(gap < least, reach.take(least, mode="clip"), beat.take(gap, mode="clip"))


def chance_to_hold(total: Indices, rivals: Indices, still_to_play: int, catch: Catch) -> Values:
    """The chance that a final `total` wins, when the first `still_to_play` of `rivals` have one turn left."""
    chance = result(total - rivals[still_to_play:].max(axis=0, initial=-1))
    for rival in rivals[:still_to_play]:
        chance = chance * np.where(total >= rival, 1 - catch(total, rival), 0)
    return np.asarray(chance)


def shares(table: Values, scores: list[Indices]) -> list[Values]:
    """Each player's chance before the last round, with `scores` in the order of play.

    The odds against a player are taken to be the sum of the odds against them in each duel (Luce's choice rule).
    """
    if (lowest := reduce(np.minimum, scores)).min() < 0:  # The table starts at 0, so a race from below it is moved up.
        scores = [np.minimum(score - np.minimum(lowest, 0), len(table) - 1) for score in scores]
    if len(scores) == 2:
        first = table[scores[0], scores[1]]
        return [first, 1 - first]
    against = [np.zeros(())] * len(scores)
    for earlier, later in combinations(range(len(scores)), 2):
        duel = table[scores[earlier], scores[later]].astype(float).clip(NEGLIGIBLE, 1 - NEGLIGIBLE)
        against[earlier] = against[earlier] + (1 - duel) / duel
        against[later] = against[later] + duel / (1 - duel)
    strengths = [1 / (1 + odds) for odds in against]
    whole = sum(strengths)
    return [strength / whole for strength in strengths]


def end_of_turn(rules: Rules, table: Values, total: Indices, rivals: Indices, still_to_play: int | None) -> Values:
    """The chance to win after ending a turn on `total`. `still_to_play` is None until the last round."""
    top, catch = rules.target // STEP, partial(chance_to_catch, rules)
    if still_to_play is not None:
        return chance_to_hold(total, rivals, still_to_play, catch)
    racing = shares(table, [*rivals, np.minimum(total, top - 1)])[-1]
    opening = chance_to_hold(total, rivals, replies(rules, 1 + len(rivals)), catch)
    return np.where(total < top, racing, opening)


def bank_values(
    rules: Rules, table: Values, mine: Indices, rivals: Indices, still_to_play: int | None, height: int = 1
) -> tuple[Values, Indices]:
    """(bank[steps, column], heights) for `roll_values`, with no height below `height`."""
    reach, graph = chase(rules).reach, turn_graph(rules)
    least, beyond = graph.least_bank(mine > 0), graph.overrun + graph.longest_gain
    # No turn is worth following beyond a lead that nobody can catch, or further than the dice ever go.
    safe = np.maximum(rules.target // STEP, rivals.max(axis=0) + len(reach)) - mine
    limit = max(height + len(reach) if height > 1 else 0, min(int(safe.max()), len(reach)), int(least.max()) + 1)
    steps = np.arange(limit + beyond)[:, None]
    bank = end_of_turn(rules, table, mine + steps, rivals, still_to_play)
    # Rolling is worth at most a sure win less the smallest risk of a Farkle, so a bank worth that much is best.
    ceiling = 1 - float(min(farkle_chance(dice, rules) for dice in dice_counts(rules))) * (1 - bank[0])
    in_doubt = bank[:limit] < ceiling - 100 * NEGLIGIBLE
    heights = np.maximum((in_doubt * (steps[:limit] + 1)).max(axis=0), np.maximum(least, height))
    return bank[: heights.max() + beyond], heights + graph.overrun
