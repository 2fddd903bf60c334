"""A bot's costliest positions, drawn as dice."""

from collections import Counter
from collections.abc import Iterable
from typing import TYPE_CHECKING

from ..arena.costs import Mistake
from ..coach.hints import move_in_words
from ..coach.mistake_kinds import kind_of_slip
from ..engine.state import Move
from .export import data_frame, faces
from .markup import Html, note, report, table, tag
from .review import move_line

if TYPE_CHECKING:
    from pandas import DataFrame

MOST_SHOWN = 5
COLUMNS = ("dice", "turn_points", "keep", "action", "best_keep", "best_action", "loss", "frequency", "cost")


class BotReview(list[Mistake]):
    """A bot's mistakes, the costliest first. Their costs add up to `gap`: the points per turn that it gives up."""

    def __init__(self, name: str, mistakes: Iterable[Mistake], points: float, best: float) -> None:
        super().__init__(mistakes)
        self._shown = [mistake for mistake in self[:MOST_SHOWN] if mistake.cost >= 0.005]
        self.gap = max(best - points, 0.0)
        self._summary = (
            f"{name} averages {points:,.1f} points a turn, and best play {best:,.1f}: a gap of {self.gap:,.1f}."
        )

    def to_dataframe(self) -> "DataFrame":
        rows = [[faces(one.dice), one.turn_points, *moves(one), one.loss, one.frequency, one.cost] for one in self]
        return data_frame(COLUMNS, rows)

    def __repr__(self) -> str:
        lines = (
            f"{one.cost:.2f}: {faces(one.dice)}, with {one.turn_points:,} at stake. "
            f"{move_in_words(one.state, Move(*one.played[:2]))}. Best: {move_in_words(one.state, Move(*one.best[:2]))}."
            for one in self._shown
        )
        return "\n".join([self._summary, *lines])

    def _repr_html_(self) -> str:
        if not self._shown:
            return report(note(self._summary, " No position costs it a hundredth of a point a turn."))
        habits, rest = Counter[str](), self[len(self._shown) :]
        for one in self:
            habits[kind_of_slip(one.state, one.played, one.best)] += one.cost  # type: ignore[assignment]
        return report(
            note(self._summary),
            table(
                "Where the gap comes from",
                ["Habit", "Points a turn"],
                [[k, f"{n:,.1f}"] for k, n in habits.most_common()],
            ),
            tag("p", "Costliest positions", class_="fk-heading"),
            *map(card, self._shown),
            note(f"The {len(rest):,} others cost {sum(one.cost for one in rest):,.1f} together.") if rest else "",
        )


def moves(mistake: Mistake) -> list[str]:
    return [part for move in (mistake.played, mistake.best) for part in (faces(move.keep), move.action)]


def card(mistake: Mistake) -> Html:
    state, one_in = mistake.state, f"{1 / mistake.frequency:,.0f}"
    stake = f"{state.turn_points:,} at stake" if state.turn_points else "First throw"
    streak = f", after {state.streak} Farkle{'s' if state.streak > 1 else ''}" if state.streak else ""
    why = f"{stake}{streak}. This choice comes up, in one throw or another, in 1 turn in {one_in}."
    why += f" Each time it costs {mistake.loss:,.1f}."
    return tag(
        "div",
        tag("div", tag("span", tag("b", f"{mistake.cost:,.2f} points a turn"), tag("small", why)), class_="fk-cost"),
        move_line("Played", state, mistake.played),
        move_line("Best", state, mistake.best),
        class_="fk-decision",
    )
