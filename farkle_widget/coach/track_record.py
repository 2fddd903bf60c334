"""One player's decisions over many games."""

from datetime import datetime
from typing import NamedTuple

from ..engine.transcript import Transcript
from .analysis import Decision, judge, plays_and_hints

POINTS_PER_WIN = 10_000  # In the middle of a Classic game, 100 points move the chance to win by about 1%.


class PastGame(NamedTuple):
    id: str
    ended: datetime
    transcript: Transcript
    seat: int
    decisions: list[Decision]  # none for rules that would take seconds to solve
    replay: bool = False  # The player had seen these dice before.


def own_decisions(game: Transcript, seat: int) -> list[Decision]:
    own = ((event, hinted) for event, hinted in plays_and_hints(game) if event.seat == seat and not event.is_throw)
    return [judge(event, game.setup.player, hinted) for event, hinted in own]


def weight(decision: Decision) -> float:
    """A loss on one scale for races and solo games."""
    return decision.loss / POINTS_PER_WIN if decision.state.solo else decision.loss
