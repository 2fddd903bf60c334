"""Asking a bot about thousands of positions at once.

The bot plays one position, with scores that note what is done to them. Each comparison narrows a region of positions
down to those where it would have gone the same way. What is left at the end all gets the same answer.
"""

import math
import operator
from collections.abc import Callable
from functools import lru_cache
from typing import Any

import numpy as np

from ..solver.graph import Indices, Values

Region = int  # a set of positions: one bit each, the first position's highest
Formula = Any  # "mine", "rival", a number, or (function, formula, ...)

EXACT_BELOW = 2**53  # Floats hold whole numbers up to here, so arrays give just what Python gives.
LONGEST_FORMULA, MOST_COMPARISONS = 50, 1000
NUMBERS = {int, bool, float, np.int64, np.float64}
DIVISIONS = (operator.truediv, operator.floordiv, operator.mod)
ON_ARRAYS: dict[Any, Any] = {
    abs: abs, operator.neg: np.negative, round: np.rint, math.floor: np.floor, math.ceil: np.ceil, math.trunc: np.trunc
}  # fmt: skip


class Positions:
    def __init__(self, mine: Indices, rival: Indices) -> None:
        self.scores, self.count = {"mine": mine.astype(float), "rival": rival.astype(float)}, len(mine)  # in points
        self.everywhere = as_region(np.ones(self.count, bool))

    def first_in(self, region: Region) -> tuple[int, int]:
        index = self.everywhere.bit_length() - region.bit_length()
        return int(self.scores["mine"].item(index)), int(self.scores["rival"].item(index))

    def as_array(self, region: Region) -> Indices:
        bits = np.frombuffer(region.to_bytes(self.everywhere.bit_length() // 8, "big"), np.uint8)
        return np.unpackbits(bits, count=self.count).view(bool)

    def divide(self, regions: list[Region]) -> tuple[Indices, Indices]:
        """Each position's part, where a part lies in the same regions throughout, and inside[region, part]."""
        marks, tags = np.zeros(self.count, np.uint64), np.random.PCG64(0).random_raw(len(regions))
        for region, tag in zip(regions, tags, strict=True):
            np.add(marks, tag, out=marks, where=self.as_array(region))
        _, firsts, parts = np.unique(marks, return_index=True, return_inverse=True)
        return parts, np.array([self.as_array(region).take(firsts) for region in regions])


def as_region(inside: Indices) -> Region:
    return int.from_bytes(np.packbits(inside).tobytes(), "big")


def values(positions: Positions, formula: Formula) -> Any:
    """A formula at every position. NaN where an array might disagree with Python."""
    return calculated(positions, *formula) if isinstance(formula, tuple) else positions.scores.get(formula, formula)


@lru_cache(maxsize=16)
def calculated(positions: Positions, function: Callable[..., Any], *parts: Formula) -> Values:
    with np.errstate(all="ignore"):
        found: Values = function(*(values(positions, part) for part in parts))
    np.copyto(found, np.nan, where=abs(found) >= EXACT_BELOW)
    return found


@lru_cache(maxsize=2048)
def where(positions: Positions, test: Callable[..., Any], left: Formula, right: Formula, outcome: bool) -> Region:
    one, other = values(positions, left), values(positions, right)
    return as_region((test(one, other) == outcome) & ~np.isnan(one - other))


class Trace:
    """One question: the positions that have so far gone the same way as the first of them."""

    def __init__(self, positions: Positions, region: Region) -> None:
        self.positions, self.region, self._length = positions, region, region.bit_length()
        self.compared: list[Formula] = []

    def narrow(self, test: Callable[..., Any], left: Formula, right: Formula, outcome: bool = True) -> bool:
        self.region &= where(self.positions, test, left, right, outcome)
        return outcome

    def alike(self) -> Region:
        """The first position stands alone if the arrays could not follow it."""
        return self.region if self.region.bit_length() == self._length else 1 << self._length - 1


class Traced:
    """Behaves as its value does. What cannot be followed, such as a square root or a look-up, pins it to that value."""

    __slots__ = ("formula", "size", "trace", "value")

    def __init__(self, trace: Trace, value: Any, formula: Formula, size: int = 1) -> None:
        self.trace, self.value, self.formula, self.size = trace, value, formula, size

    def pin(self) -> Any:
        self.trace.narrow(operator.eq, self.formula, self.value)
        return self.value

    def follow(self, other: Any) -> tuple[Any, Formula, int] | None:
        """The value, formula and size of an operation's other side. A cache may hand back an earlier trace's."""
        if type(other) is Traced:
            return (other.value, other.formula, other.size) if other.trace is self.trace else None
        return (other, other, 1) if type(other) in NUMBERS and abs(other) < EXACT_BELOW else None

    def compare(self, test: Callable[..., Any], other: Any) -> Any:
        self.trace.compared.append(self.formula)
        if len(self.trace.compared) > MOST_COMPARISONS:  # `score in range(5000)` would try every number in turn.
            raise OverflowError
        if known := self.follow(other):
            return self.trace.narrow(test, self.formula, known[1], test(self.value, known[0]))
        return test(self.pin(), other)

    def calculate(self, function: Callable[..., Any], other: Any, swapped: bool = False) -> Any:
        known = self.follow(other)
        if not known or self.size > LONGEST_FORMULA:
            return function(other, self.pin()) if swapped else function(self.pin(), other)
        if function in DIVISIONS:
            bool(self if swapped else other)  # Where it is zero, the bot meets an error.
        own = self.value, self.formula, self.size
        left, right = (known, own) if swapped else (own, known)
        return Traced(self.trace, function(left[0], right[0]), (function, left[1], right[1]), left[2] + right[2])

    def apply(self, function: Callable[..., Any], *more: Any) -> Any:
        if more or function not in ON_ARRAYS or self.size > LONGEST_FORMULA:
            return function(self.pin(), *more)
        return Traced(self.trace, function(self.value), (ON_ARRAYS[function], self.formula), self.size + 1)

    def __bool__(self) -> bool:
        return bool(operator.ne(self, 0))

    def __int__(self) -> int:
        return operator.index(math.trunc(self))

    def __rpow__(self, base: Any) -> Any:
        return base ** self.pin()

    def __array__(self, *kind: Any, **_: Any) -> Values:
        return np.array(self.pin(), *kind)

    def __getattr__(self, name: str) -> Any:
        return getattr(self.pin(), name)

    __class__ = property(lambda self: type(self.value))  # for isinstance


for each in operator.lt, operator.le, operator.gt, operator.ge, operator.eq, operator.ne:
    setattr(Traced, f"__{each.__name__}__", lambda self, other, test=each: self.compare(test, other))
for each in operator.add, operator.sub, operator.mul, *DIVISIONS:
    setattr(Traced, f"__{each.__name__}__", lambda self, other, function=each: self.calculate(function, other))
    setattr(Traced, f"__r{each.__name__}__", lambda self, other, function=each: self.calculate(function, other, True))
for function in (*ON_ARRAYS, float, hash, repr, str, format, pow, divmod, operator.index):
    setattr(Traced, f"__{function.__name__}__", lambda self, *more, function=function: self.apply(function, *more))
