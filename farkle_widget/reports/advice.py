"""Ranked moves, drawn as dice with their values."""

from ..coach.hints import action_in_words, chance_in_words
from ..engine.state import Move, State
from ..solver.advice import Advice
from ..solver.turn_values import is_estimate
from .markup import dice_row, join, note, report, table, tag


class RankedMoves(list[Advice]):
    """A list, best first, that draws itself in a notebook."""

    state: State

    def _repr_html_(self) -> str:
        state = self.state
        if not self:
            return report(dice_row(state.dice, ()), note("A Farkle: there is no move to make."))
        worth = "{:,.1f}".format if state.solo else lambda n: f"{n:.0%}" if n in (0, 1) else chance_in_words(n)
        rows = [
            [
                tag("div", dice_row(state.dice, keep), action_in_words(state, Move(keep, action)), class_="fk-move"),
                tag("b", worth(value)) if value == self[0].value else worth(value),
            ]
            for keep, action, value in self
        ]
        chance = "Chance to win, estimated" if is_estimate(state) else "Chance to win"
        measure = "Expected points" if state.solo else chance
        scores = "" if state.solo else " v ".join(f"{score:,}" for score in state.scores) + ", "
        moves = table(join(scores, f"{state.turn_points:,} at stake"), ["Keep the raised dice, and", measure], rows)
        return report(tag("div", moves, class_="fk-advice"))
