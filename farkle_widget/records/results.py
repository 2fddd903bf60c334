"""A class's scores on one seed."""

from datetime import date
from statistics import median
from typing import TYPE_CHECKING, NamedTuple

from ..display.charts import dot_plot, stack_dots
from ..display.export import as_csv, axes, data_frame
from ..display.markup import Html, join, note, report, tag
from ..engine.dice import Seed, read_seed, seed_key, today
from ..inputs import folded
from ..play.game import solo_score
from .format import Document
from .location import DEFAULT_FILE, FileName, locate
from .storage import read_or_explain

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from pandas import DataFrame


class Entry(NamedTuple):
    rank: int
    name: str
    first: int
    best: int
    attempt: int  # above 1 if games were abandoned before the first finish
    hints: int
    coach: bool


def read_entry(rank: int, name: str, result: dict[str, int]) -> Entry:
    known = {"best": result["first"], "attempt": 1, "hints": 0, "coach": 0} | result
    return Entry(rank, name, known["first"], known["best"], known["attempt"], known["hints"], bool(known["coach"]))


class ClassResults:
    """First finished attempts, best first, in `scores`; and what Optimal scores on the same dice, in `best_play`."""

    def __init__(self, document: Document, seed: Seed) -> None:
        self._seed = seed
        results = {name: stored.get("seeds", {}).get(seed_key(seed)) for name, stored in document["players"].items()}
        finished = {name: result for name, result in results.items() if result and "first" in result}
        self._playing = sum(map(bool, results.values())) - len(finished)
        firsts = sorted((result["first"] for result in finished.values()), reverse=True)
        entries = (read_entry(firsts.index(result["first"]) + 1, name, result) for name, result in finished.items())
        self._entries = sorted(entries, key=lambda entry: (entry.rank, folded(entry.name)))
        self.scores: dict[str, int] = {entry.name: entry.first for entry in self._entries}
        self.best_play: int = solo_score("optimal", seed)

    def to_dataframe(self) -> "DataFrame":
        return data_frame(Entry._fields, self._entries)

    def to_csv(self, path: FileName | None = None) -> str:
        """The leaderboard as text, and written to `path` if one is given."""
        return as_csv(Entry._fields, self._entries, path)

    def plot(self, ax: "Axes | None" = None) -> "Axes":
        ax = axes(ax, xlabel="Score on the first attempt", yticks=[])
        dots = stack_dots([*self.scores.values(), self.best_play])[:-1]
        ax.scatter([middle for middle, _ in dots], [height for _, height in dots], s=110)
        ax.axvline(self.best_play, color="black", linestyle="--", label=f"best play: {self.best_play:,}")
        ax.set_ylim(0, max([6, *(height + 1 for _, height in dots)]))
        ax.legend()
        return ax

    def __repr__(self) -> str:
        return "\n".join(
            [self._summary(), *(f"{entry.rank}. {entry.name}: {entry.first:,}" for entry in self._entries)]
        )

    def _repr_html_(self) -> str:
        return report(self._html())

    def _summary(self) -> str:
        playing = f" {self._playing} still playing." if self._playing else ""
        if not self.scores:
            return f"Nobody has finished {title_of(self._seed)} yet.{playing}"
        scores = self.scores.values()
        if len(scores) == 1:
            return f"1 finished, with {max(scores):,}.{playing}"
        return (
            f"{len(scores)} finished, from {min(scores):,} to {max(scores):,}; median {median(scores):,.0f}.{playing}"
        )

    def _html(self) -> Html:
        if not self.scores:
            return note(self._summary())
        return join(
            dot_plot("First attempts: one dot per player", self._summary(), self.scores, ("Best play", self.best_play)),
            note(self._summary()),
            tag("ol", *map(leaderboard_line, self._entries), class_="fk-leaders", aria_label="Leaderboard"),
        )


def leaderboard_line(entry: Entry) -> Html:
    remarks = ", ".join(["restarted"] * (entry.attempt > 1) + ["coached"] * entry.coach)
    parts = tag("span", entry.rank), tag("bdi", entry.name), tag("small", remarks), tag("b", f"{entry.first:,}")
    return tag("li", *parts)


def title_of(seed: Seed) -> str:
    return f"the Daily of {seed}" if isinstance(seed, date) else f"“{seed}”"


def class_results(seed: Seed | None = None, records: FileName = DEFAULT_FILE) -> ClassResults:
    """Everyone's first attempt at a class seed, or at a date's Daily (by default today's)."""
    given = read_seed(seed)
    return ClassResults(read_or_explain(locate(records)), today() if given is None else given)
