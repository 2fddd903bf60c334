"""One player at the board: the game in hand, and how much of it has been shown and put on record."""

from ..coach.hints import hint
from ..engine.state import Move
from ..play.computers import optimal
from ..play.game import Game
from ..records.keeper import Keeper
from ..records.updates import Conditions, result_key, updates_for
from ..solver.advice import best_move
from ..solver.outlook import outlook
from .base import Json
from .frames import frames, log
from .panels import how_to_play, result_panel, scoring_table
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
        self.keeper.apply(updates_for(self.game, fresh, self.conditions))
        if fresh and fresh[0] is self.game.events[0]:
            self._attempt = self.keeper.records.seeds.get(result_key(self.game) or "", {}).get("starts", 1)

    def board(self, coach: bool) -> Json:
        """All that the browser draws, with frames for what has happened since the last call."""
        game, state = self.game, self.game.state
        events, self._shown = game.events[self._shown :], len(game.events)
        self._coached |= coach and bool(state.dice)
        return {
            "started": bool(game.events),
            "seats": [
                {"name": name, "level": bot and (bot.name if bot.built_in else "Bot")} for name, bot in game.seats
            ],
            "customOpponents": not isinstance(game.opponents, int),
            "houseRules": game.has_house_rules,
            "target": None if state.solo else state.rules.target,
            "turns": state.ends_at if state.solo else None,
            "minimum": game.rules.opening_minimum,
            "scoring": scoring_table(game.rules),
            "howToPlay": how_to_play(game),
            "frames": frames(game, events),
            "log": log(game),
            "prompt": None if game.finished else coached_prompt(state) if coach else prompt(state),
            "result": result_panel(game, self.conditions) if game.finished else None,
        }
