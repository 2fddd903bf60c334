"""One player's decisions over many games."""

from collections import defaultdict
from collections.abc import Iterable
from datetime import datetime
from typing import NamedTuple

from ..engine.transcript import Transcript
from .analysis import Decision, judge, plays_and_hints
from .mistake_kinds import kind_of_mistake

POINTS_PER_WIN = 10_000  # In the middle of a Classic game, 100 points move the chance to win by about 1%.


class PastGame(NamedTuple):
    id: str
    ended: datetime
    transcript: Transcript
    seat: int
    decisions: list[Decision]  # none for rules that would take seconds to solve
    replay: bool = False  # The player had seen these dice before.


class Weakness(NamedTuple):
    kind: str
    times: int
    share: float  # of all that mistakes cost


def own_decisions(game: Transcript, seat: int) -> list[Decision]:
    own = ((event, hinted) for event, hinted in plays_and_hints(game) if event.seat == seat and not event.is_throw)
    return [judge(event, game.setup.player, hinted) for event, hinted in own]


def weight(decision: Decision) -> float:
    """A loss on one scale for races and solo games."""
    return decision.loss / POINTS_PER_WIN if decision.state.solo else decision.loss


def greatest_weakness(decisions: Iterable[Decision]) -> Weakness | None:
    losses = defaultdict[str, list[float]](list)
    for decision in decisions:
        if kind := kind_of_mistake(decision):
            losses[kind].append(weight(decision))
    whole = sum(map(sum, losses.values()))
    found = (Weakness(kind, len(each), sum(each) / whole) for kind, each in losses.items())
    return max(found, key=lambda weakness: weakness.share, default=None)
