"""Which position to practise next."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, count
from typing import NamedTuple

from ..engine.position import Position
from ..engine.rules import Rules
from ..play.computers import computer
from ..play.game import Game
from .analysis import Decision
from .track_record import own_decisions, weight

WAIT = 3  # other positions, before one that was missed comes back
WORTH_PRACTISING = 0.002  # as a chance to win
CLEARLY_WRONG = 0.006


class Exercise(NamedTuple):
    position: Position
    rules: Rules


class Attempt(NamedTuple):
    exercise: Exercise
    right: bool


def exercise_of(decision: Decision) -> Exercise:
    return Exercise(decision.position, decision.state.rules_in_force)


def next_exercise(decisions: Iterable[Decision], attempts: Sequence[Attempt]) -> tuple[Exercise, str]:
    """With where it comes from. A position is done with once it has been answered rightly at the first try."""
    latest = {exercise: (number, right) for number, (exercise, right) in enumerate(attempts)}
    missed = sorted((number, exercise) for exercise, (number, right) in latest.items() if not right)
    if missed and len(attempts) - missed[0][0] > WAIT:
        return missed[0][1], "You missed this one before"
    mistakes = sorted((made for made in decisions if weight(made) >= WORTH_PRACTISING), key=weight, reverse=True)
    own = ((exercise_of(made), "From one of your games") for made in mistakes)
    others = ((exercise, "The obvious move is wrong here") for exercise in traps(len(latest)))
    return next((exercise, source) for exercise, source in chain(own, others) if exercise not in latest)


def traps(first: int) -> Iterator[Exercise]:
    """Medium plays the obvious move: it keeps all that scores. These are its worst, a game at a time."""
    for number in count(first):
        game = Game("quick" if number % 2 else "daily", seed=f"practice {number}")
        game.bots[0] = computer("medium")
        game.play_computers()
        worst = max(own_decisions(game.transcript, seat=0), key=weight, default=None)
        if worst and weight(worst) >= CLEARLY_WRONG:
            yield exercise_of(worst)
