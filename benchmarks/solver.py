"""Solving from nothing as the target grows, and advice from a shipped table.

Given the path of a yardstick, a file with a `duel_solver()` that returns a function of the target, it times that too.
"""

import random
import runpy
import sys
from functools import partial
from pathlib import Path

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
    for target in 5000, 10_000:
        free, forced = (fk.Rules(target=target, three_ones=950, must_roll_hot_dice=must) for must in (False, True))
        ratio = seconds(partial(build_table, forced)) / seconds(partial(build_table, free))
        print(f"must_roll_hot_dice at {target:,}: {ratio:.2f} times as long as without")
    for path in sys.argv[1:]:
        sys.path.append(str(Path(path).parent))
        yardstick = seconds(partial(runpy.run_path(path)["duel_solver"](), 10_000))
        print(f"Classic takes {times[10_000][0] / yardstick:.2f} times the yardstick's {yardstick:.1f} s")
