"""Counting throws."""

from fractions import Fraction
from functools import lru_cache

from ..engine.many_throws import throws
from ..engine.rules import GivenRules, Rules, read_rules
from ..engine.scoring import options
from ..inputs import whole_number


def dice_counts(rules: Rules) -> range:
    return range(1, rules.dice + 1)


@lru_cache(maxsize=512)
def farkle_and_hot_dice(dice: int, rules: Rules) -> tuple[Fraction, Fraction]:
    found = [(throw, options(throw, rules).keeps, ways) for throw, ways in throws(dice, rules.die).items()]
    farkles = sum(ways for _, keeps, ways in found if not keeps)
    hot = sum(ways for throw, keeps, ways in found if throw in keeps)
    return Fraction(farkles, len(rules.die) ** dice), Fraction(hot, len(rules.die) ** dice)


def farkle_chance(dice: int, rules: GivenRules = None) -> Fraction:
    """The exact chance that a throw of that many dice has nothing to keep."""
    house = read_rules(rules)
    return farkle_and_hot_dice(whole_number("The number of dice", dice, 1, house.dice), house)[0]


def hot_dice_chance(dice: int, rules: GivenRules = None) -> Fraction:
    """The exact chance that every die of a throw can be kept."""
    house = read_rules(rules)
    return farkle_and_hot_dice(whole_number("The number of dice", dice, 1, house.dice), house)[1]
