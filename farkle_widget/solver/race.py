"""What the end of a turn is worth in a race: the link between one turn and the whole game.

Scores are in steps of 50. `table[a, b]` is the two-player chance to win of a player who has a, faces b and is about
to start a turn. With one rival everything here is exact. With more it is an estimate made from the same table.
"""

from collections.abc import Callable
from functools import partial, reduce
from itertools import combinations

import numpy as np

from ..engine.rules import STEP, Rules
from .best_turn import NEGLIGIBLE, Unsolvable, chase
from .graph import Indices, Values, replies, result, turn_graph
from .odds import dice_counts, farkle_chance

LONGEST_IN_A_RACE = 8000  # steps in a turn. A solve then takes minutes.

Catch = Callable[[Indices, Indices], Values]  # the chance to overtake a total, from a score, with one turn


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


def longest_turn(rules: Rules) -> int:
    """In steps. No turn is worth following further."""
    if (steps := len(chase(rules).reach)) > LONGEST_IN_A_RACE:
        raise Unsolvable
    return max(steps, int(turn_graph(rules).least_bank(False)) + 1)


def heights_in_doubt(rules: Rules, bank: Values, on_board: Indices, slack: Values | float = 1e-6) -> Indices:
    """By column, the stake from which banking is best, or within `slack[steps]` of it."""
    # Rolling is worth at most a sure win less the smallest risk of a Farkle, so a bank worth that much is best.
    ceiling = 1 - float(min(farkle_chance(dice, rules) for dice in dice_counts(rules))) * (1 - bank[0])
    in_doubt = ceiling - bank > slack
    heights = np.where(in_doubt.any(axis=0), len(bank) - in_doubt[::-1].argmax(axis=0), 1)
    return np.asarray(np.maximum(heights, turn_graph(rules).least_bank(on_board)))


def bank_values(
    rules: Rules, table: Values, mine: Indices, rivals: Indices, still_to_play: int | None, height: int = 1
) -> tuple[Values, Indices]:
    """(bank[steps, column], heights) for `roll_values`, with no height below `height`."""
    graph, limit = turn_graph(rules), height + longest_turn(rules)
    overrun = 4 * graph.overrun  # Unlike a turn's start, its middle may be close to the height.
    steps = np.arange(limit + overrun + graph.longest_gain)[:, None]
    bank = end_of_turn(rules, table, mine + steps, rivals, still_to_play)
    heights = np.maximum(heights_in_doubt(rules, bank[:limit], mine > 0), height) + overrun
    return bank[: heights.max() + graph.longest_gain], heights
