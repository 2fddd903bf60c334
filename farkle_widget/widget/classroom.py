"""The page that voila serves to a class: a name box and a game for students, and a leaderboard for the projector."""

from collections.abc import Callable
from pathlib import Path

import ipywidgets

from ..display.markup import STATIC
from ..engine.dice import Seed, read_seed, today
from ..inputs import player_name, yes_or_no
from ..records import storage
from ..records.location import DEFAULT_FILE, FileName, locate
from ..records.results import ClassResults, title_of
from .base import AnsweringWidget, Json
from .board import FarkleWidget
from .options import link_options


class Desk(AnsweringWidget):
    """Takes a student's name, and serves the leaderboard."""

    _esm = STATIC / "desk.js"

    def __init__(self, seed: Seed | None, path: Path, seat: Callable[[str | None, Json], None]) -> None:
        self._path, self._seat = path, seat
        self._options: Json = {} if seed is None else {"mode": "daily", "seed": seed}
        self._student: str | None = None
        super().__init__()

    @property
    def _seed(self) -> Seed:
        seed = read_seed(self._options.get("seed"))
        return today() if seed is None else seed

    def _answer(self, request: Json) -> Json | None:
        match request:
            case {"type": "hello"}:
                read_seed(request.get("seed"))
                self._options = link_options(request) or self._options
            case {"type": "join", "name": name}:
                self._seat(student := player_name(name), self._options)
                self._student = student
            case {"type": "leave"}:
                self._seat(None, self._options)
                self._student = None
            case {"type": "results", "seen": seen}:
                return self._results(seen)
        return {"student": self._student, "playing": title_of(self._seed) if self._options else None}

    def _results(self, seen: object) -> Json | None:
        """The projector asks every few seconds, so the file is read only when it has changed."""
        version = f"{self._seed} {storage.fingerprint(self._path)}"
        if version == seen:
            return None
        results = ClassResults(storage.read_or_explain(self._path), self._seed)
        return {
            "version": version,
            "title": title_of(self._seed),
            "html": str(results._html()),
            "csv": results.to_csv(),
        }


class Classroom(ipywidgets.VBox):  # type: ignore[misc]
    """Asks for a name, then deals a game whose results go to the shared records file.

    With a `seed`, or in a page opened with ?seed= or ?daily=1, that game is ten solo turns. ?projector=1 shows the
    leaderboard instead. The coach is locked away unless `hints` is True.
    """

    children: tuple[AnsweringWidget, ...]

    def __init__(self, seed: Seed | None = None, records: FileName = DEFAULT_FILE, hints: bool = False) -> None:
        self._records, self._hints = locate(records), yes_or_no("hints", hints)
        super().__init__([Desk(read_seed(seed), self._records, self._seat)])

    def _seat(self, student: str | None, options: Json) -> None:
        desk, *old_games = self.children
        games = [FarkleWidget(player=student, records=self._records, hints=self._hints, **options)] if student else []
        self.children = (desk, *games)
        for game in old_games:
            game.close()

    def __repr__(self) -> str:
        return "Classroom()"
