"""What the coach adds to an action, and how long a review takes, with nothing remembered from before."""

from common import seconds, typical_and_worst

import numpy as np

import farkle_widget as fk
from farkle_widget.solver import turn_values


def action_times(game: fk.FarkleWidget) -> list[float]:
    game.new_game()
    turn_values.race_outlook.cache_clear()
    times = []
    while not game.finished:
        if game.dice:
            game.auto_select()
        points = game.turn_points + fk.score([game.dice[index] for index in game.selection])
        times.append(seconds(game.bank if points >= 350 else game.roll))
    return times


def review_time(game: fk.FarkleWidget) -> float:
    turn_values.race_outlook.cache_clear()
    return seconds(lambda: game.review()._repr_html_())


if __name__ == "__main__":
    for opponents in 1, 3:
        added, reviews = [], []
        for seed in range(20):
            games = [fk.FarkleWidget(opponents=opponents, seed=seed, records=None, coach=on) for on in (False, True)]
            # Each action's best of three, so that a garbage collection is not blamed on the coach.
            plain, coached = (np.min([action_times(game) for _ in range(3)], axis=0) for game in games)
            added += list(coached - plain)
            reviews.append(review_time(games[0]))
        print(f"{opponents + 1} players: coach adds {typical_and_worst(added)}; review {typical_and_worst(reviews)}")
