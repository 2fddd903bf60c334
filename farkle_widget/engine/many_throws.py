"""Throws by the thousand, for lessons and simulations."""

import hashlib
import random
import secrets
from bisect import bisect
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from functools import lru_cache
from itertools import accumulate, combinations_with_replacement, product
from math import factorial, prod

import numpy as np
from numpy.typing import NDArray

from ..inputs import whole_number
from .dice import Seed, faces_from, read_seed, seed_key
from .rules import FACES, Die, die_with, read_weights
from .scoring import Dice

MOST_AT_ONCE, MOST_FACES = 100, 10_000_000


def throw(
    dice: int = 6, times: int | None = None, seed: Seed | None = None, weights: Iterable[int] | None = None
) -> NDArray[np.int64]:
    """The faces of one throw, or a row for each of `times` throws. A seed gives the same faces on every computer.

    `weights` loads the dice: with (1, 1, 1, 1, 1, 2), a 6 is twice as likely as any other face.
    """
    dice, given = whole_number("dice", dice, 1, MOST_AT_ONCE), read_seed(seed)
    shape = (dice,) if times is None else (whole_number("times", times, 1, MOST_FACES // dice), dice)
    label = secrets.token_hex() if given is None else f"farkle|throw|{seed_key(given)}"
    count, die = prod(shape), die_with(read_weights(weights))
    # A hash, since NumPy's generators may change between its versions. It is drawn with far more than enough to spare.
    noise = hashlib.shake_256(label.encode()).digest((count + count // 10 + 100) * (1 if die == FACES else 2))
    return faces_from(noise, die)[:count].reshape(shape)


@lru_cache(maxsize=64)
def throws(dice: int, die: Die = FACES) -> dict[Dice, int]:
    """Every sorted throw of that many dice, and in how many of the len(die)**dice ways it can land."""
    sides = Counter(die)

    def ways(faces: Dice) -> int:
        orders = factorial(dice) // prod(map(factorial, Counter(faces).values()))
        return orders * prod(sides[face] for face in faces)

    return {faces: ways(faces) for faces in combinations_with_replacement(FACES, dice)}


@lru_cache(maxsize=12)
def in_every_order(dice: int, die: Die) -> tuple[list[Dice], list[int]]:
    """The sorted throw for each order in which the dice can land, and a running total of their ways."""
    sides, orders = Counter(die), list(product(FACES, repeat=dice))
    return [tuple(sorted(order)) for order in orders], [*accumulate(prod(map(sides.__getitem__, o)) for o in orders)]


def quick_throw(dice: int, chance: random.Random, die: Die = FACES) -> Dice:
    faces, totals = in_every_order(dice, die)
    return faces[bisect(totals, int(chance.random() * totals[-1]))]


@contextmanager
def seeded(seed: object) -> Iterator[random.Random]:
    """A generator for a run. With a seed, a bot that uses `random` or `np.random` is repeatable too."""
    if (given := read_seed(seed)) is None:
        yield random.Random()
        return
    chance, before = random.Random(seed_key(given)), (random.getstate(), np.random.get_state())
    random.seed(chance.getrandbits(64))
    np.random.seed(chance.getrandbits(32))
    try:
        yield chance
    finally:
        random.setstate(before[0])
        np.random.set_state(before[1])
