"""Games per second, beside farkle-simulation 0.1.0 if it is installed. It needs torch, so install it by hand."""

import builtins
from functools import partial
from typing import Any
from unittest import mock

from common import peak_megabytes, seconds

import farkle_widget as fk

REPEATS = 2  # interleaved, keeping each one's best, so that a busy moment favours nobody


def student(turn: Any) -> str:
    return "bank" if turn.points >= 350 and not turn.hot_dice else "roll"


def chaser(turn: Any) -> str:
    return "bank" if turn.points >= (300 if turn.my_score >= turn.rival_score else 400) else "roll"


def picky(turn: Any) -> object:
    if turn.hot_dice or turn.points >= 400:
        return "roll" if turn.hot_dice else "bank"
    return fk.Move(min(fk.keeps(turn.throw), key=len), "roll")


def peer(games: int) -> None:
    from farkle_simulation.components.simulation import simulate_game
    from farkle_simulation.components.strategy import NaiveStrategy

    with mock.patch.object(builtins, "print", lambda *words, **options: None):  # It narrates, which would slow it.
        for _ in range(games):
            simulate_game(NaiveStrategy(True), NaiveStrategy(True), True)


if __name__ == "__main__":
    for name, bot in ("a plain bot", student), ("a bot that picks its dice", picky):
        points, chance = seconds(partial(fk.expected_points, bot)), seconds(partial(fk.win_chance, bot, "medium"))
        print(f"{name}: expected_points {points:.2f} s, win_chance {chance:.2f} s")
    for games in 100_000, 10_000_000:
        fk.simulate([student, "medium"], games)
        print(f"peak memory after {games:,} games: {peak_megabytes():.0f} MB")

    runs = {
        "Medium v Medium": (partial(fk.simulate, ["medium", "medium"]), 2_000_000),
        "student v Medium": (partial(fk.simulate, [student, "medium"]), 2_000_000),
        "Hard v Hard": (partial(fk.simulate, ["hard", "hard"]), 5000),
        "Optimal v Medium": (partial(fk.simulate, ["optimal", "medium"]), 50_000),
        "Optimal v Optimal": (partial(fk.simulate, ["optimal", "optimal"]), 50_000),
        "Optimal v Hard": (partial(fk.simulate, ["optimal", "hard"]), 50_000),
        "two score-watching students": (partial(fk.simulate, [chaser, chaser]), 5000),
        "score-watching student v Optimal": (partial(fk.simulate, [chaser, "optimal"]), 10_000),
    }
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
