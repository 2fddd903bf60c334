"""A person's choices as data, so that the browser can answer a tap without knowing the rules.

A selection is a bit mask: bit i stands for the die in position i.
"""

from collections.abc import Callable, Iterable

from ..coach.analysis import Decision
from ..coach.hints import hint
from ..coach.review import Review
from ..engine.scoring import Dice, Keep, options, reading
from ..engine.state import Action, Move, State
from ..solver.advice import ranked_moves
from ..solver.odds import farkle_chance
from .base import Json
from .frames import picture, positions


def mask_of(indices: Iterable[int]) -> int:
    return sum(1 << index for index in indices)


def prompt(state: State, extras: Callable[[Keep], Json] = lambda keep: {}) -> Json:
    keeps, richest = options(state.dice, state.rules)
    described = {
        faces: {
            "points": keep.points,
            "reading": str(reading(faces, state.rules)),
            "diceLeft": keep.dice_left,
            "canBank": state.turn_points + keep.points >= state.least_bank,
        }
        | extras(keep)
        for faces, keep in keeps.items()
    }
    selections = {
        mask: tuple(sorted(face for index, face in enumerate(state.dice) if mask >> index & 1))
        for mask in range(1, 1 << len(state.dice))
    }
    return {
        "choices": {str(mask): described[faces] for mask, faces in selections.items() if faces in keeps},
        "auto": mask_of(positions(state.dice, richest.faces)),
    }


def move_values(state: State) -> dict[tuple[Dice, Action], float]:
    return {(move.keep, move.action): move.value for move in ranked_moves(state)}


def coached_prompt(state: State) -> Json:
    if not state.dice:
        return prompt(state)
    values = move_values(state)

    def odds(keep: Keep) -> Json:
        risk = farkle_chance(keep.dice_left, state.rules)
        worth = {action: values.get((keep.faces, action)) for action in ("roll", "bank")}
        return {"odds": {"risk": float(risk), "fraction": str(risk)} | worth}

    return prompt(state, odds)


def retry(review: Review, decision: Decision) -> Json:
    """A past position with a verdict for each move, to be retried in the browser alone."""
    state, best = decision._state, decision.best
    values = move_values(state)

    def verdict(value: float) -> Json:
        if value == best.value:
            return {"best": True, "text": hint(state, Move(best.keep, best.action))}
        return {"best": False, "text": f"That costs {review._cost(best.value - value)}. There is a better move."}

    def verdicts(keep: Keep) -> Json:
        return {
            "verdicts": {action: verdict(value) for (faces, action), value in values.items() if faces == keep.faces}
        }

    frame = picture("throw", state, f"Turn {decision.turn} again: find the best move. This is only practice.")
    return {"frame": frame, "prompt": prompt(state, verdicts)}


def review_panel(review: Review) -> Json:
    retries = [retry(review, decision) for decision in review._costliest()]
    return {"html": str(review._html(retry_buttons=True)), "retries": retries}  # marimo cannot send a subclass of str
