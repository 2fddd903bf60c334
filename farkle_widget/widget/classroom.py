"""The page that voila serves to a class: a name box and a game for students, and a leaderboard for the projector."""

import ipywidgets

from ..engine.dice import Seed, read_seed
from ..records.location import DEFAULT_FILE, FileName, locate
from ..rooms.desk import Desk
from .board import FarkleWidget
from .mirror import under_voila


class Classroom(ipywidgets.VBox):  # type: ignore[misc]
    """Asks for a name, then deals a game whose results go to the shared records file.

    With a `seed`, or in a page opened with ?seed= or ?daily=1, that game is ten solo turns. ?projector=1 shows the
    leaderboard instead. The coach is locked away unless `hints` is True.
    """

    def __init__(self, seed: Seed | None = None, records: FileName = DEFAULT_FILE, hints: bool = False) -> None:
        board = FarkleWidget(records=locate(records), hints=hints)  # One widget, so that no page can be half there.
        # voila has no key to tell the teacher by. A notebook or a site has only its own user.
        board._door = Desk(board._room, read_seed(seed), "anyone" if under_voila() else "teacher").handle
        super().__init__([board])

    def __repr__(self) -> str:
        return "Classroom()"
