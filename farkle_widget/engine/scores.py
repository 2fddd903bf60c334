"""Scoring as a notebook asks for it: of one throw, or of a row for each of many."""

from collections.abc import Callable, Iterable
from functools import cache
from typing import Any, TypeVar, overload

import numpy as np
from numpy.typing import NDArray

from ..inputs import items
from .rules import GivenRules, Rules, read_rules
from .scoring import Dice, options, read_dice, reading

Result = TypeVar("Result")
Throws = Iterable[Iterable[int]]


def of_each(dice: object, rules: GivenRules, of_one: Callable[[Dice, Rules], Result]) -> Result | list[Result]:
    house = read_rules(rules)
    listed = items("The dice", dice.tolist() if isinstance(dice, np.ndarray) else dice, "[1, 5, 5]")
    if not (listed and all(isinstance(row, list | tuple | np.ndarray) for row in listed)):
        return of_one(read_dice(listed, most=house.dice), house)
    checked = cache(lambda *faces: read_dice(faces, most=house.dice))
    return [of_one(checked(*row), house) for row in listed]  # type: ignore[misc]


@overload
def score(dice: Iterable[int], rules: GivenRules = None) -> int: ...
@overload
def score(dice: Throws, rules: GivenRules = None) -> NDArray[np.int64]: ...
def score(dice: object, rules: GivenRules = None) -> Any:
    """The points for keeping these dice; 0 unless every die scores. For rows of dice, an array.

    What each of many throws is worth is score(best_keep(throws)).
    """
    points = of_each(dice, rules, lambda faces, house: reading(tuple(sorted(faces)), house).points)
    return np.array(points) if isinstance(points, list) else points


@overload
def keeps(roll: Iterable[int], rules: GivenRules = None) -> dict[Dice, int]: ...
@overload
def keeps(roll: Throws, rules: GivenRules = None) -> list[dict[Dice, int]]: ...
def keeps(roll: object, rules: GivenRules = None) -> Any:
    """Every set that may be kept from a throw, as {sorted faces: points}. For rows of throws, a list."""
    return of_each(roll, rules, lambda *asked: {faces: keep.points for faces, keep in options(*asked).keeps.items()})


@overload
def best_keep(roll: Iterable[int], rules: GivenRules = None) -> Dice: ...
@overload
def best_keep(roll: Throws, rules: GivenRules = None) -> list[Dice]: ...
def best_keep(roll: object, rules: GivenRules = None) -> Any:
    """Auto-select's sorted faces: the most points, then the most dice to roll. () for a Farkle. For rows, a list."""
    return of_each(roll, rules, lambda *asked: options(*asked).best.faces)
