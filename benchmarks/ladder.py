"""How often each computer beats a table of the level below, averaged over the seats."""

import common  # noqa: F401

import farkle_widget as fk
from farkle_widget.arena.results import wilson_interval

RUNGS = [("medium", "easy", 2_400_000), ("hard", "medium", 2_400_000), ("optimal", "hard", 48_000)]


def share_of_wins(stronger: str, weaker: str, players: int, games: int) -> str:
    if players == 2:
        return f"{fk.tournament([stronger, weaker]).leaderboard[stronger.title()]:.2%}"
    won = 0.0
    for seat in range(players):
        bots = [stronger if place == seat else weaker for place in range(players)]
        result = fk.simulate(bots, games // players, seed=seat)
        won += result.wins[seat] + result.draws / players
    low, high = wilson_interval(won, games)
    return f"{won / games:.1%} ± {(high - low) / 2:.1%}"


if __name__ == "__main__":
    for stronger, weaker, games in RUNGS:
        shares = [share_of_wins(stronger, weaker, players, games) for players in (2, 3, 4)]
        print(f"| {stronger.title()} v {weaker.title()} | {' | '.join(shares)} | {games:,} |", flush=True)
