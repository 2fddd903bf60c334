"""What kind of mistake a move was, in plain words."""

from ..engine.state import Move, State
from ..solver.advice import Advice
from .analysis import Decision
from .hints import hardly_matters


def kind_of_mistake(decision: Decision) -> str | None:
    """None for a move that is the best one, or as good as."""
    if hardly_matters(decision.loss, decision.state.solo):
        return None
    return kind_of_slip(decision.state, decision.played, decision.best)


def kind_of_slip(state: State, played: Advice, best: Advice) -> str:
    kept, best_kept = (state.legal_moves[Move(move.keep, move.action)] for move in (played, best))
    if played.action == "bank" and best.action == "roll":
        return "Banking on hot dice" if kept.dice_left == state.rules.dice else "Banking too soon"
    if played.action == "roll" and best.action == "bank":
        return "Rolling on too long"
    if kept.points < best_kept.points:
        return "Leaving points on the table"
    return "Keeping too many dice"
