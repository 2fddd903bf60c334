"""A player's latest games and their practice, for the Records panel."""

import time
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from ..coach.practice import Attempt, Exercise, next_exercise
from ..coach.track_record import PastGame, own_decisions
from ..engine.rules import STANDARD
from ..play.game import Game
from ..records.files import Unreadable
from ..records.player_files import PlayerFiles
from ..records.practice_log import add_attempt, read_attempts
from ..records.saved_games import any_game, read_games
from ..solver.duel import is_shipped
from .messages import Drill
from .offered_moves import retry

LATEST = 50  # games
BUDGET = 0.15  # seconds of reviewing for each answer; the browser asks again for the rest


class PlayerProgress:
    def __init__(self, files: PlayerFiles) -> None:
        self.files = files
        self._read: dict[Path, PastGame | None] = {}  # A game that ends moves to another folder, and is read again.
        self._dealt: list[Exercise] = []
        self._unsaved: list[Attempt] = []

    def latest_games(self, budget: float = BUDGET) -> tuple[list[PastGame], bool]:
        """The newest first, and whether there are more than the budget allowed."""
        games, deadline = dict[str, PastGame](), None
        for path in self.files.store.latest_files(self.files.owner) if self.files.store else ():
            if path not in self._read:
                if time.monotonic() > (deadline := deadline or time.monotonic() + budget):
                    return list(games.values()), True
                self._read_file(path)
            if game := self._read[path]:
                games[game.id] = game
            if len(games) == LATEST:
                break
        return sorted(games.values(), key=lambda game: game.ended, reverse=True), False

    def game(self, name: str) -> Game:
        if not (past := next((game for game in self._read.values() if game and game.id == name), None)):
            raise ValueError("That game is no longer listed. Open Records again.")
        return Game.from_transcript(past.transcript)

    def deal(self) -> Drill:
        games, _ = self.latest_games(budget=2)
        exercise, source = next_exercise((made for game in games for made in game.decisions), self._attempts())
        self._dealt.append(exercise)
        rivals = range(1, len(exercise.position.scores))
        names = ["You", *(f"Rival {seat}" if len(rivals) > 1 else "Rival" for seat in rivals)]
        aim = "for the most points" if len(exercise.position.scores) == 1 else f"in a race to {exercise.rules.target:,}"
        house = replace(exercise.rules, target=STANDARD.target, opening_minimum=STANDARD.opening_minimum) != STANDARD
        text = f"Find the best move {aim}{', by your house rules' * house}."
        return Drill(number=len(self._dealt), source=source, retry=retry(*exercise, names, text))

    def note_answer(self, number: int, right: bool) -> None:
        for exercise in self._dealt[max(number - 1, 0) : number]:
            self._unsaved.append(Attempt(exercise, right))
        with suppress(OSError, Unreadable):  # Practice goes on, and saving is tried again with the next answer.
            while self.files.store and self._unsaved:
                add_attempt(self.files.store, self.files.owner, self._unsaved[0])
                del self._unsaved[0]

    def _attempts(self) -> list[Attempt]:
        with suppress(OSError, Unreadable):
            if self.files.store:
                return read_attempts(self.files.store, self.files.owner) + self._unsaved
        return self._unsaved

    def _read_file(self, path: Path) -> None:
        saved = next(read_games([path], any_game), None)
        if saved and saved.belongs_in_history:
            game, seat = saved.transcript, saved.seat_of(self.files.owner)
            decisions = own_decisions(game, seat) if game.state.solo or is_shipped(game.state.rules) else []
            self._read[path] = PastGame(saved.id, saved.times[-1], game, seat, decisions)
        else:
            self._read[path] = None
