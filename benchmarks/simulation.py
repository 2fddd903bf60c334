"""Games per second, beside farkle-simulation 0.1.0 if it is installed. It needs torch, so install it by hand."""

import builtins
import random
from functools import partial
from typing import Any
from unittest import mock

from common import peak_megabytes, seconds

from helpers import chaser, closer

import farkle_widget as fk
from farkle_widget.arena.tables import computers_table

REPEATS = 2  # interleaved, keeping each one's best, so that a busy moment favours nobody


def student(turn: Any) -> str:
    return "bank" if turn.points >= 350 and not turn.hot_dice else "roll"


def moody(turn: Any) -> str:
    return "bank" if turn.points >= random.choice([300, 400]) else "roll"


TABLES = {
    "Medium v Medium": (["medium", "medium"], 5_000_000),
    "a plain bot v Medium": ([student, "medium"], 5_000_000),
    "two bots that read the scores": ([chaser, closer], 5_000_000),
    "Hard v Hard": (["hard", "hard"], 5_000_000),
    "Optimal v Medium": (["optimal", "medium"], 5_000_000),
    "Optimal v two Mediums": (["optimal", "medium", "medium"], 10_000),
    "a random bot v Medium": ([moody, "medium"], 5000),
}


def simulate(bots: list[Any], games: int) -> None:
    computers_table.cache_clear()  # so that every run pays for its tables
    fk.simulate(bots, games)


def peer(games: int) -> None:
    from farkle_simulation.components.simulation import simulate_game
    from farkle_simulation.components.strategy import NaiveStrategy

    with mock.patch.object(builtins, "print", lambda *words, **options: None):  # It narrates, which would slow it.
        for _ in range(games):
            simulate_game(NaiveStrategy(True), NaiveStrategy(True), True)


if __name__ == "__main__":
    for games in 100_000, 10_000_000:
        fk.simulate([student, "medium"], games)
        print(f"peak memory after {games:,} games: {peak_megabytes():.0f} MB")

    runs = {name: (partial(simulate, bots), games) for name, (bots, games) in TABLES.items()}
    try:
        peer(10)
        runs["peer"] = peer, 2000
    except ImportError:
        print("farkle-simulation is not installed, so there are no ratios")
    rates = dict.fromkeys(runs, 0.0)
    for _ in range(REPEATS):
        for name, (run, games) in runs.items():
            rates[name] = max(rates[name], games / seconds(partial(run, games)))
            if "peer" in runs:  # sampled throughout, so that it gets the machine's best moment
                rates["peer"] = max(rates["peer"], 1000 / seconds(partial(peer, 1000)))
    for name, rate in rates.items():
        print(f"{name}: {rate:,.0f} games/s" + (f", {rate / rates['peer']:.1f} x the peer" if "peer" in rates else ""))
