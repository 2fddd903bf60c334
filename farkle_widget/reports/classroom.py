"""A class's results, for a notebook, the projector and a spreadsheet."""

import os
from datetime import date
from statistics import median
from typing import TYPE_CHECKING

from ..engine.dice import Seed
from ..play.game import solo_score
from ..records.leaderboard import Entry, Leaderboard
from .charts import dot_plot, stack_dots
from .export import as_csv, axes, data_frame
from .markup import Html, join, note, report, tag

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from pandas import DataFrame


class ClassResults:
    """First finished attempts, best first, in `scores`; and what Optimal scores on the same dice, in `best_play`."""

    def __init__(self, board: Leaderboard) -> None:
        self._seed, self._entries, self._playing, self._warning = board
        self.scores: dict[str, int] = {entry.name: entry.first for entry in self._entries}
        self.best_play: int = solo_score("optimal", self._seed)

    def to_dataframe(self) -> "DataFrame":
        return data_frame(Entry._fields, self._entries)

    def to_csv(self, path: str | os.PathLike[str] | None = None) -> str:
        """The leaderboard as text, and written to `path` if one is given."""
        return as_csv(Entry._fields, self._entries, path)

    def plot(self, ax: "Axes | None" = None) -> "Axes":
        ax = axes(ax, xlabel="Score on the first attempt", yticks=[])
        everything = [*self.scores.values(), self.best_play]
        dots = stack_dots(everything[:-1], max(everything) - min(everything))
        ax.scatter([middle for middle, _ in dots], [height for _, height in dots], s=110)
        ax.axvline(self.best_play, color="black", linestyle="--", label=f"best play: {self.best_play:,}")
        ax.set_ylim(0, max([6, *(height + 1 for _, height in dots)]))
        ax.legend()
        return ax

    def __repr__(self) -> str:
        lines = (f"{entry.rank}. {entry.name}: {entry.first:,}{remarks(entry, ' ({})')}" for entry in self._entries)
        return "\n".join(filter(None, [self._warning, self._summary(), *lines]))

    def _repr_html_(self) -> str:
        return report(self.html())

    def _summary(self) -> str:
        playing = f" {self._playing} still playing." if self._playing else ""
        if not self.scores:
            return f"Nobody has finished {title_of(self._seed)} yet.{playing}"
        scores = self.scores.values()
        if min(scores) == max(scores):
            return f"{len(scores)} finished, with {max(scores):,}.{playing}"
        return (
            f"{len(scores)} finished, from {min(scores):,} to {max(scores):,}; median {median(scores):,.0f}.{playing}"
        )

    def html(self) -> Html:
        warning = tag("p", self._warning, class_="fk-problem") if self._warning else ""
        if not self.scores:
            return join(warning, note(self._summary()))
        return join(
            warning,
            dot_plot("First attempts: one dot per player", self._summary(), self.scores, ("Best play", self.best_play)),
            note(self._summary()),
            tag("ol", *map(leaderboard_line, self._entries), class_="fk-leaders", aria_label="Leaderboard"),
        )


def remarks(entry: Entry, wrapping: str = "{}") -> str:
    marks = {"restarted": entry.attempt > 1, "coached": entry.coach, "minimum off": entry.first_minimum_off}
    return wrapping.format(", ".join(mark for mark in marks if marks[mark])) if any(marks.values()) else ""


def leaderboard_line(entry: Entry) -> Html:
    parts = tag("span", entry.rank), tag("bdi", entry.name), tag("small", remarks(entry)), tag("b", f"{entry.first:,}")
    return tag("li", *parts)


def title_of(seed: Seed) -> str:
    return f"the Daily of {seed}" if isinstance(seed, date) else f"“{seed}”"
