"""The computers' accuracy, which sets the grade bands; and how far the estimates for more players can be trusted."""

from collections import Counter, defaultdict
from statistics import fmean, quantiles

import common  # noqa: F401

from farkle_widget import Game, Human
from farkle_widget.coach.standing import standing
from farkle_widget.engine.setup import DIFFICULTIES, Difficulty
from farkle_widget.play.computers import computer

GAMES = 200


def played(first: Difficulty, game: Game) -> Game:
    game.bots[0] = computer(first)
    game.play_computers()
    return game


def calibration(players: int, games: int, rules: str = "standard") -> str:
    """Every seat's estimated chance at the start of each turn, in tenths, against how often it went on to win."""
    tenths = defaultdict(list)
    for seed in range(games):
        game = Game("classic", opponents=[Human(str(seat)) for seat in range(1, players)], seed=seed, rules=rules)
        game.bots = dict.fromkeys(range(players), computer("optimal"))
        game.play_computers()
        results = standing(game.state)
        for event in game.transcript.events[:-1]:
            if event.ends_turn:
                for chance, result in zip(standing(event.after), results, strict=True):
                    tenths[min(9, int(10 * chance))].append(chance - result)
    gaps = [abs(fmean(errors)) for errors in tenths.values()]
    return f"{rules}, {players} players, {games} games: off by {fmean(gaps):.1%} on average, {max(gaps):.1%} at worst"


if __name__ == "__main__":
    for mode in "classic", "quick", "daily":
        for level in DIFFICULTIES:
            reviews = [played(level, Game(mode, seed=seed)).review().players["You"] for seed in range(GAMES)]
            low, middle, high = quantiles(review.accuracy for review in reviews if review.accuracy is not None)
            grades = dict(sorted(Counter(review.grade for review in reviews if review.grade).items()))
            print(f"{mode} {level}: median {middle:.1%}, quartiles {low:.1%} to {high:.1%}, {grades}", flush=True)
    for table in (2, 1000), (2, 1000, "zilch"), (3, 1000), (4, 1000), (6, 500):
        print(calibration(*table), flush=True)
