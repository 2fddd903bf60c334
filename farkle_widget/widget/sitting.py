"""One player at the board: the game in hand, and how much of it has been shown and put on record."""

from ..coach.hints import hint
from ..engine.state import Move
from ..play.computers import optimal
from ..play.game import Game
from ..records.keeper import Keeper
from ..records.updates import Conditions, dice_key, updates_for
from ..solver.advice import best_move
from ..solver.outlook import outlook
from .base import Json
from .frames import frames, log
from .panels import records_panel, result_panel, setup_panel
from .prompts import coached_prompt, prompt


class Sitting:
    def __init__(self, game: Game, keeper: Keeper) -> None:
        self.game, self.keeper = game, keeper
        self._shown = self._filed = 0  # events
        self._attempt, self._coached = 1, False
        self._hinted: set[int] = set()  # Asking twice about one throw is one hint.

    @property
    def conditions(self) -> Conditions:
        return Conditions(self._attempt, len(self._hinted), self._coached)

    def solve_ahead(self, coach: bool) -> None:
        """House rules take seconds to solve, which is better spent before a game than in the middle of a move."""
        needed = coach or any(optimal in seat.bot.styles for seat in self.game.seats if seat.bot)
        if needed and not self.game.finished:
            outlook(self.game.state, 0)

    def hint(self) -> tuple[Move, str]:
        move = best_move(self.game.state)
        self._hinted.add(len(self.game.events))
        return move, hint(self.game.state, move)

    def file_records(self) -> None:
        fresh, self._filed = self.game.events[self._filed :], len(self.game.events)
        if fresh and self.game.finished:
            self.keeper.refresh()  # The same dice may have been played meanwhile on another board.
            self._attempt = self.keeper.records.seeds.get(dice_key(self.game) or "", {}).get("starts", 1)
        self.keeper.apply(updates_for(self.game, fresh, self.conditions))

    def news(self, coach: bool) -> Json:
        """The widget's private traits, with frames for what has happened since the last call.

        There are several so that a throw, which must be quick, does not send the rules and the log again.
        """
        game, state = self.game, self.game.state
        events, self._shown = game.events[self._shown :], len(game.events)
        self._coached |= coach and bool(state.dice)
        board = {
            "started": bool(game.events),
            "frames": frames(game, events),
            "prompt": None if game.finished else coached_prompt(state) if coach else prompt(state),
            "result": result_panel(game, self.conditions) if game.finished else None,
        }
        if events and not any(event.ends_turn for event in events):
            return {"_board": board}
        return {"_board": board, "_setup": setup_panel(game), "_log": log(game), "_records": self.records()}

    def records(self) -> Json:
        return records_panel(self.keeper, self.game)
