"""The game on a board: how much of it has been saved, and how much has been shown."""

from itertools import takewhile

from ..engine.state import IllegalMove
from ..play.game import NO_UNDO, Game
from ..records.player_files import PlayerFiles
from ..records.saved_games import SavedGame
from ..records.store import LeftBehind
from ..solver.turn_values import outlook
from .events import Announcer
from .frames import frames, log
from .messages import LogLine, Play
from .offered_moves import coached_prompt, prompt
from .panels import result_panel
from .resuming import offer


class GameInHand:
    def __init__(self, game: Game, saved: SavedGame, files: PlayerFiles, number: int, remark: str) -> None:
        self.game, self.saved, self._files, self._number = game, saved, files, number
        self.offered: SavedGame | None = None
        self.left_behind = False
        self.faces_optimal = any(seat.kind == "optimal" for seat in game.seats)
        self._shown = len(game.transcript.events)
        self._remark = remark  # for the first picture

    def save(self, coach: bool) -> None:
        """Raises LeftBehind, with the latest events taken back, rather than fork the game."""
        transcript = self.game.transcript
        if coach and self.game.dice and not transcript.coached:
            transcript.note("coach")
        if transcript.started and len(transcript.events) > len(self.saved.times):
            try:
                self._files.save(self.saved)
            except LeftBehind:
                self._fall_behind()
                raise

    def undo(self) -> None:
        if not (self.game.transcript.setup.real_dice and self.game.transcript.started):
            raise IllegalMove(NO_UNDO)
        try:
            self._files.reopen(self.saved)
        except LeftBehind:
            self._fall_behind()
            raise
        kept = self.game.transcript.undo_point or 0
        self.game.undo()
        self._files.save_undone(self.saved, kept)

    def notice_falling_behind(self) -> bool:
        if behind := self._files.is_behind(self.saved):
            self._fall_behind()
        return behind

    def latest_copy(self) -> SavedGame | None:
        """The game that is offered, or else the one in hand, as it is saved now; None if it is over."""
        wanted = self.offered or self.saved
        copies = self._files.unfinished(lambda setup: setup == wanted.transcript.setup and not setup.has_own_bot)
        return next((copy for copy in copies if copy.id == wanted.id), None)

    def note_hint(self) -> None:
        """Asking twice about one throw is one hint."""
        since_the_throw = takewhile(lambda event: not event.is_throw, reversed(self.game.transcript.events))
        if not any(event.kind == "hint" for event in since_the_throw):
            self.game.transcript.note("hint")

    def solve(self, needed: bool) -> bool:
        """House rules take seconds to solve, which is better spent before a move than in the middle of one."""
        if needed and not self.game.finished:
            outlook(self.game.state, 0)
        return needed

    def has_more_than_a_throw_to_show(self) -> bool:
        events = self.game.transcript.events[self._shown :]
        plain = (
            event.kind == "roll" or (event.kind == "throw" and event.due and event.due.in_game > 1) for event in events
        )
        return not (events and all(plain))

    def log(self) -> list[LogLine]:
        return log(self.game)

    def news(self, coach: bool, for_class: bool, revision: int, announcer: Announcer) -> Play:
        """The position, with frames for what has happened since the last call."""
        game, transcript = self.game, self.game.transcript
        start, self._shown = self._shown, len(transcript.events)
        announcer.add(game, self._number, start)
        remark, self._remark = self._remark, ""
        return Play(
            game=self._number,
            revision=revision,
            inProgress=transcript.started and not game.finished and not self.left_behind,
            canUndo=transcript.setup.real_dice and transcript.started and not self.left_behind,
            frames=frames(game, start, remark),
            awaited=announcer.is_waiting,
            prompt=None if game.finished else coached_prompt(game.state) if coach else prompt(game.state),
            result=result_panel(game, self._files, for_class) if game.finished else None,
            offer=offer(self.offered, self.left_behind),
        )

    def _fall_behind(self) -> None:
        self.left_behind, self.offered = True, self.latest_copy()
