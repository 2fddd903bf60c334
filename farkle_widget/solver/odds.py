"""Counting throws."""

from collections import Counter
from fractions import Fraction
from functools import cache
from itertools import combinations_with_replacement
from math import factorial, prod

from ..engine.rules import GivenRules, Rules, read_rules
from ..engine.scoring import ALL_DICE, FACES, Dice, options
from ..inputs import whole_number

DICE_COUNTS = range(1, ALL_DICE + 1)


@cache
def throws(dice: int) -> dict[Dice, int]:
    """Every sorted throw of that many dice, and in how many of the 6**dice orders it can land."""
    return {
        throw: factorial(dice) // prod(map(factorial, Counter(throw).values()))
        for throw in combinations_with_replacement(FACES, dice)
    }


@cache
def _farkle_chance(dice: int, rules: Rules) -> Fraction:
    return Fraction(sum(ways for throw, ways in throws(dice).items() if not options(throw, rules).keeps), 6**dice)


def farkle_chance(dice: int, rules: GivenRules = None) -> Fraction:
    """The exact chance that a throw of that many dice has nothing to keep."""
    return _farkle_chance(whole_number("The number of dice", dice, 1, ALL_DICE), read_rules(rules))


def hot_dice_chance(dice: int, rules: GivenRules = None) -> Fraction:
    """The exact chance that every die of a throw can be kept."""
    dice, rules = whole_number("The number of dice", dice, 1, ALL_DICE), read_rules(rules)
    return Fraction(sum(ways for throw, ways in throws(dice).items() if throw in options(throw, rules).keeps), 6**dice)
