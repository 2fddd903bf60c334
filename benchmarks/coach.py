"""What the coach adds to an action, and how long a review takes, with nothing remembered from before."""

from common import seconds, typical_and_worst

import farkle_widget as fk
from farkle_widget.solver import outlook


def action_times(game: fk.FarkleWidget) -> list[float]:
    times = []
    while not game.finished:
        if game.dice:
            game.auto_select()
        points = game.turn_points + fk.score([game.dice[index] for index in game.selection])
        times.append(seconds(game.bank if points >= 350 else game.roll))
    return times


if __name__ == "__main__":
    fk.advise([1], scores=(0, 0))
    for opponents in 1, 3:
        added, reviews = [], []
        for seed in range(20):
            plain, coached = (
                fk.FarkleWidget(opponents=opponents, seed=seed, records=None, coach=on) for on in (False, True)
            )
            outlook._solved.clear()
            added += [after - before for before, after in zip(action_times(plain), action_times(coached), strict=True)]
            outlook._solved.clear()
            reviews.append(seconds(lambda game=plain: game.review()._repr_html_()))
        print(
            f"{opponents + 1} players: the coach adds {typical_and_worst(added)}; review {typical_and_worst(reviews)}"
        )
