"""The exact chance that one table-driven bot beats another.

Neither looks at the other, so each one's total after every turn can be worked out alone, and then compared.
"""

from typing import NamedTuple

import numpy as np

from ..engine.rules import STEP, Rules
from ..play.bots import Bot
from ..solver.choices import Values
from .policy import Policy, tabulate
from .referee import MOST_ROUNDS, Stalemate

UNFINISHED = 1e-12


def as_steps(distribution: dict[int, float]) -> Values:
    return np.bincount(np.array(list(distribution)) // STEP, weights=list(distribution.values()))


class Journey(NamedTuple):
    policy: Policy
    totals: Values  # [turn - 1, steps]: the chance of that total after that turn, without reaching the target before


def journey(bot: Bot, rules: Rules) -> Journey:
    policy = tabulate(bot, rules)
    top, opening, usual = rules.target // STEP, as_steps(policy.opening_turn), as_steps(policy.usual_turn)
    totals, racing = list[Values](), np.eye(1, top)[0]
    while racing.sum() > UNFINISHED and len(totals) < MOST_ROUNDS:
        after = np.zeros(top + max(len(opening), len(usual)))
        after[: len(opening)] = racing[0] * opening
        racing[0] = 0
        after[: top + len(usual) - 1] += np.convolve(racing, usual)
        totals.append(after)
        racing = after[:top].copy()
    return Journey(policy, np.array(totals))


def first_seat_chance(one: Journey, two: Journey) -> float:
    """A draw counts half."""
    rules, journeys = one.policy.rules, (one.totals, two.totals)
    top, (turns, width) = rules.target // STEP, np.max([totals.shape for totals in journeys], axis=0)
    first, second = (
        np.pad(totals, ((0, turns + 1 - len(totals)), (0, width - totals.shape[1]))) for totals in journeys
    )
    if first[turns - 1, :top].sum() * second[turns - 1, :top].sum() > 1e-9:
        raise Stalemate([one.policy.bot, two.policy.bot])
    if not rules.last_round:
        return float(first[:, top:].sum(axis=1) @ second.sum(axis=1))

    def below(totals: Values) -> Values:
        """The chance of a total less than each column's, an equal one counting half."""
        return np.asarray(np.cumsum(totals, axis=1) - totals / 2)

    opens_and_holds = (first * below(second))[:, top:].sum()
    above = first.sum(axis=1, keepdims=True) - below(first)
    overtakes = (second[:-1] * above[1:])[:, top:].sum()
    return float(opens_and_holds + overtakes)
