"""Seeding, and the intervals that go with anything sampled."""

import random
from collections.abc import Iterator
from contextlib import contextmanager
from math import sqrt

import numpy as np

from ..engine.dice import read_seed, seed_key

Z95 = 1.959964


@contextmanager
def seeded(seed: object) -> Iterator[random.Random]:
    """A generator for a run. With a seed, a bot that uses `random` or `np.random` is repeatable too."""
    given = read_seed(seed)
    if given is None:
        yield random.Random()
        return
    chance = random.Random(seed_key(given))
    before = random.getstate(), np.random.get_state()
    random.seed(chance.getrandbits(64))
    np.random.seed(chance.getrandbits(32))
    try:
        yield chance
    finally:
        random.setstate(before[0])
        np.random.set_state(before[1])


def shared_randomness() -> object:
    """Something that changes whenever `random` or `np.random` is used."""
    _, key, position, *_ = np.random.get_state()
    return random.getstate(), np.asarray(key).tobytes(), position


def wilson_interval(successes: float, trials: int) -> tuple[float, float]:
    """The 95% interval for a proportion. Unlike the textbook one, it still works near 0 and 1."""
    rate, slack = successes / trials, Z95**2 / trials
    middle, margin = rate + slack / 2, Z95 * sqrt(rate * (1 - rate) / trials + slack / (4 * trials))
    return max(0.0, (middle - margin) / (1 + slack)), min(1.0, (middle + margin) / (1 + slack))
