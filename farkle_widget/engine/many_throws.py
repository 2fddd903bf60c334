"""Throws by the thousand, for lessons and simulations."""

import hashlib
import random
import secrets
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from itertools import product

import numpy as np
from numpy.typing import NDArray

from ..inputs import whole_number
from .dice import FAIR_BYTES, Seed, read_seed, seed_key
from .scoring import FACES, Dice

MOST_DICE, MOST_FACES = 100, 10_000_000


def throw(dice: int = 6, times: int | None = None, seed: Seed | None = None) -> NDArray[np.int64]:
    """The faces of one throw, or a row for each of `times` throws. A seed gives the same faces on every computer."""
    dice, given = whole_number("dice", dice, 1, MOST_DICE), read_seed(seed)
    shape = (dice,) if times is None else (whole_number("times", times, 1, MOST_FACES // dice), dice)
    label = secrets.token_hex() if given is None else f"farkle|throw|{seed_key(given)}"
    count = int(np.prod(shape))
    # A hash, since NumPy's generators may change between its versions. It is drawn with far more than enough to spare.
    noise = np.frombuffer(hashlib.shake_256(label.encode()).digest(count + count // 10 + 100), np.uint8)
    return (noise[noise < FAIR_BYTES][:count] % 6 + 1).astype(np.int64).reshape(shape)


@cache
def every_throw(dice: int) -> list[Dice]:
    """The sorted throw for each order in which the dice can land."""
    return [tuple(sorted(order)) for order in product(FACES, repeat=dice)]


def quick_throw(dice: int, chance: random.Random) -> Dice:
    return every_throw(dice)[int(chance.random() * 6**dice)]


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
