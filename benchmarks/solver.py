"""Solving from nothing as the target grows, and advice from a shipped table."""

import random
from functools import partial

from common import peak_megabytes, seconds, typical_and_worst

import farkle_widget as fk
from farkle_widget.solver.duel import build_table

if __name__ == "__main__":
    throw, chance = [1, 1, 1, 5, 2, 3], random.Random(1)
    print(f"first advice in a process: {1000 * seconds(partial(fk.advise, throw, scores=(0, 0))):.0f} ms")
    positions = {(50 * chance.randrange(200), 50 * chance.randrange(200)) for _ in range(500)}
    print("advice, new position:", typical_and_worst([seconds(partial(fk.advise, throw, 300, at)) for at in positions]))

    times = {}
    for target in 2000, 4000, 10_000, 20_000, 50_000:
        times[target] = seconds(partial(build_table, fk.Rules(target=target))), peak_megabytes()
    for target, (took, memory) in times.items():
        print(f"target {target:>6,}: {took:6.1f} s, {took / times[10_000][0]:5.2f} x Classic, peak {memory:.0f} MB")
