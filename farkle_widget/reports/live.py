"""A live round's results, for a notebook, the teacher's screen and a spreadsheet."""

import os
from collections import Counter, defaultdict
from typing import TYPE_CHECKING, NamedTuple

from ..play.live import Choice, Round, ranks
from ..solver.long_run import solve_turn
from .charts import scatter_plot
from .export import as_csv, data_frame, faces
from .markup import Html, join, meter, note, report, table, tag
from .throws import ThrowRecord, throws_as_data_frame

if TYPE_CHECKING:
    from pandas import DataFrame


class Row(NamedTuple):
    player: str
    turn: int
    throw: int  # of the turn
    dice: str
    keep: str
    stake: int
    dice_left: int
    choice: Choice
    answered: bool  # No answer is Stay.
    best_choice: Choice
    bank_value: float | None
    stay_value: float
    loss: float


class LiveResults:
    """`scores` has the students' totals, best first, and `pacers` those of the two that played along.

    There is a row for each choice that has been settled. `loss` is in expected points.
    """

    def __init__(self, live: Round, name: str) -> None:
        totals, self.pacers = live.totals()
        names, places = [student.name for student in live.students], ranks(totals)
        self.scores = {names[number]: totals[number] for number in sorted(totals, key=places.__getitem__)}
        self._ranks = {names[number]: place for number, place in places.items()}
        self._turns = sum(throw.outcome == "over" for throw in live.throws)
        self._played = {names[number]: max(self._turns + 1 - live.students[number].first_turn, 0) for number in totals}
        self._title = (
            f"The live round of {name[:10]}, {name[11:13]}:{name[13:15]} UTC: {self._turns} of {live.turns} turns."
        )
        self._throws = list[ThrowRecord]()
        self._rules, self._rows, in_turn = live.rules, list[Row](), Counter[int]()
        for throw in live.throws:
            in_turn[throw.turn] += 1
            self._throws.append(ThrowRecord("Class", 1, throw.turn, in_turn[throw.turn], throw.state, throw.state.dice))
            if throw.keep and throw.outcome != "open":
                worth, left = throw.worth(), throw.if_rolled.dice_to_throw
                facts = throw.turn, in_turn[throw.turn], faces(throw.state.dice), faces(throw.keep), throw.stake, left
                for number in live.facing(throw):
                    choice = throw.choices.get(number, "stay")
                    judged = worth.best, worth.bank, worth.stay, worth.loss(choice)
                    self._rows.append(Row(names[number], *facts, choice, number in throw.choices, *judged))

    def __len__(self) -> int:
        return len(self._rows)

    def to_dataframe(self) -> "DataFrame":
        return data_frame(Row._fields, self._rows)

    def throws(self) -> "DataFrame":
        """A row for each of the teacher's throws, Farkles included."""
        return throws_as_data_frame(self._throws)

    def to_csv(self, path: str | os.PathLike[str] | None = None) -> str:
        """The choices as text, and written to `path` if one is given."""
        return as_csv(Row._fields, self._rows, path)

    def __repr__(self) -> str:
        lines = (f"{self._ranks[name]}. {name}: {total:,}" for name, total in self.scores.items())
        return "\n".join([self._title, *lines, *(f"{name}: {total:,}" for name, total in self.pacers.items())])

    def _repr_html_(self) -> str:
        rows = [[name, self._ranks.get(name, ""), f"{total:,}"] for name, total in self.scores.items()]
        rows += [[name, "", f"{total:,}"] for name, total in self.pacers.items()]
        return report(table(self._title, ["Player", "Rank", "Total"], rows), self.discussion())

    def discussion(self) -> Html:
        if not self._rows:
            return note("No student made a choice on a device, so there is nothing to chart.")
        best = solve_turn(self._rules)
        return join(tag("div", self._luck_against_skill(best.expected_points)), self._who_banked(best.bank_at))

    def _luck_against_skill(self, usual: float) -> Html:
        """Luck is what is left: the total, less best play's average, with the cost of mistakes given back."""
        losses = defaultdict[str, float](float)
        for row in self._rows:
            losses[row.player] += row.loss
        dots = [(name, self.scores[name] - usual * self._played[name] + loss, -loss) for name, loss in losses.items()]
        description = f"Mistakes cost from {min(losses.values()):,.0f} to {max(losses.values()):,.0f} points."
        key = tag("span", "↑ fewer points lost to mistakes · → luckier for the choices made")
        return scatter_plot("Luck against skill, in points", description, dots, key)

    def _who_banked(self, lines: dict[int, int | None]) -> Html:
        groups = defaultdict[tuple[int, int], list[Row]](list)
        for row in self._rows:
            groups[row.dice_left, row.stake].append(row)
        rows = []
        for (left, stake), group in sorted(groups.items()):
            share = sum(row.choice == "bank" for row in group) / len(group)
            best = "banks" if group[0].best_choice == "bank" else "stays"
            line = f" ({lines[left]:,})" if lines[left] else ""
            rows.append([left, f"{stake:,}", meter(share, f"{share:.0%} of {len(group)}"), best + line])
        return table("Who banked", ["Dice left", "Stake", "The class", "Best play (its line)"], rows)
