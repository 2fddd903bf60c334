"""FarkleWidget: a game, its options as traits, and its conversation with the browser."""

from collections.abc import Callable, Iterable
from functools import partial
from typing import Any, ClassVar

import traitlets

from ..coach.review import Review
from ..display.markup import STATIC
from ..engine.dice import Seed, read_rolls, read_seed
from ..engine.rules import Rules, read_rules
from ..engine.scoring import options
from ..engine.state import IllegalMove, State, why_not_kept
from ..inputs import player_name, refuse_unknown
from ..play.computers import Difficulty, read_difficulty
from ..play.game import Game, read_mode
from ..play.seats import Opponents, read_opponents, take_seats
from ..records.keeper import Keeper
from ..records.location import DEFAULT_FILE, FileName
from ..records.updates import set_minimum
from .base import HOST_TRAITS, AnsweringWidget, Json
from .frames import positions
from .options import Option, Selection, link_options, read_records, read_selection, switch
from .prompts import review_panel
from .sitting import Sitting

GAME_OPTIONS = ("mode", "difficulty", "opponents", "seed", "rolls", "rules", "player")  # A change starts a new game.
OTHER_OPTIONS = ("records", "require_minimum", "coach", "hints")


class FarkleWidget(AnsweringWidget):
    """Farkle on a board in the notebook. It also plays from Python alone, with no browser.

    mode: "classic" (to 10,000), "quick" (to 4,000) or "daily" (ten solo turns).
    difficulty: "easy", "medium", "hard" or "optimal".
    opponents: 1 to 3, or a list of difficulties, bot functions and Human("name").
    seed: a date for that day's Daily, or text or a number for dice that a class shares.
    rolls: prepared throws, used before any other dice.
    require_minimum: whether the opening minimum applies; None reads the player's saved setting.
    rules: Rules(...) for house rules.
    player: the name on the first seat and in the records.
    records: the records file, relative to the notebook's folder; None saves nothing.
    coach: show the odds for each selection, and a Hint button.
    hints: False takes away the Hint button and the board's switch for the coach.
    """

    _esm = STATIC / "game.js"

    mode = Option(read_mode, "classic").tag(sync=True)
    difficulty = Option[Difficulty](read_difficulty, "medium").tag(sync=True)
    opponents = Option[Opponents](read_opponents, 1).tag(
        sync=True, to_json=lambda rivals, _: rivals if isinstance(rivals, int) else len(rivals)
    )
    seed = Option(read_seed, None).tag(sync=True, to_json=lambda seed, _: "" if seed is None else str(seed))
    rolls = Option(read_rolls, None)
    rules = Option(read_rules, Rules())
    player = Option(player_name, "You").tag(sync=True)
    records = Option(read_records, None)
    require_minimum = switch("require_minimum", True)
    coach = switch("coach", False)
    hints = switch("hints", True)

    selection = Selection().tag(sync=True)
    dice = traitlets.List[int](read_only=True).tag(sync=True)
    tray = traitlets.List[int](read_only=True).tag(sync=True)
    turn_points = traitlets.Int(read_only=True).tag(sync=True)
    scores = traitlets.Dict(read_only=True).tag(sync=True)
    finished = traitlets.Bool(read_only=True).tag(sync=True)
    winner = traitlets.Unicode(None, allow_none=True, read_only=True).tag(sync=True)

    _board = traitlets.Dict().tag(sync=True)
    _setup = traitlets.Dict().tag(sync=True)
    _log = traitlets.List[Json]().tag(sync=True)
    _records = traitlets.Dict().tag(sync=True)
    _browser_may_write: ClassVar = ("mode", "difficulty", "opponents", "seed", "require_minimum", "coach", "selection")

    def __init__(
        self,
        mode: str = "classic",
        difficulty: str = "medium",
        opponents: Opponents = 1,
        seed: Seed | None = None,
        rolls: Iterable[Iterable[int]] | None = None,
        require_minimum: bool | None = None,
        rules: Rules | None = None,
        player: str = "You",
        records: FileName | None = DEFAULT_FILE,
        coach: bool = False,
        hints: bool = True,
        **widget_keywords: Any,
    ) -> None:
        refuse_unknown("option", widget_keywords.keys() - HOST_TRAITS, GAME_OPTIONS + OTHER_OPTIONS)
        self._ready = self._followed_link = False
        self._games, self._uses_saved_minimum = 0, require_minimum is None
        self.mode, self.difficulty, self.opponents, self.seed = mode, difficulty, opponents, seed
        self.rolls, self.rules, self.player, self.records = rolls, rules, player, records
        self.coach, self.hints = coach, hints
        keeper = Keeper(self.records, self.player)
        self.require_minimum = keeper.records.require_minimum if require_minimum is None else require_minimum
        self._start(keeper)
        self._ready = True
        super().__init__(**widget_keywords)  # Last, so that the browser's first sight is of a whole game.

    def roll(self) -> None:
        """Starts a turn, or keeps the selected dice and throws the rest."""
        self._move(Game.roll, self.selection)

    def bank(self) -> None:
        """Banks the turn with the selected dice. The computers have moved by the time this returns."""
        self._move(Game.bank, self.selection)

    def auto_select(self) -> None:
        """Selects the highest-scoring set, which is often not the best move."""
        with self._turnstile:
            state = self._state_with_dice()
            self.selection = positions(state.dice, options(state.dice, state.rules).best.faces)

    def new_game(self) -> None:
        """Starts again with the same options. Seeded dice and prepared throws start again too."""
        with self._turnstile:
            self._sitting.keeper.refresh()
            self._start(self._sitting.keeper)

    def review(self) -> Review:
        """Luck, mistakes and grades for the game so far."""
        with self._turnstile:
            return self._sitting.game.review()

    def __repr__(self) -> str:
        return f"FarkleWidget(mode={self.mode!r})"

    def _start(self, keeper: Keeper) -> None:
        chosen = {name: getattr(self, name) for name in GAME_OPTIONS}
        self._sitting = Sitting(Game(**chosen, require_minimum=self.require_minimum), keeper)
        self._games += 1
        self._show(selection=[])

    def _state_with_dice(self) -> State:
        state = self._sitting.game.state
        if not state.dice:
            raise IllegalMove(why_not_kept(state, ()))
        return state

    def _move(self, move: Callable[[Game, list[int]], None], selection: object, save_later: bool = False) -> None:
        with self._turnstile:
            game, length = self._sitting.game, len(self._sitting.game.events)
            try:
                move(game, [game.state.dice[index] for index in read_selection(selection, game.state)])
            finally:  # A bot's mistake is raised after the game has moved on.
                if len(game.events) > length:
                    if game.finished or not save_later:
                        self._sitting.file_records()
                    self._show(selection=[])

    def _show(self, selection: list[int]) -> None:
        coach = False
        try:
            self._sitting.solve_ahead(self.coach)
            coach = self.coach
        finally:  # An interrupted solve must not leave the old game on screen.
            self._publish(self._sitting.news(coach), selection)

    def _publish(self, news: Json, selection: list[int]) -> None:
        """Copies the game into the traits, all at once for the browser and for observers alike."""
        game = self._sitting.game
        news["_board"] |= {"game": self._games, "revision": self._board.get("revision", 0) + 1}
        shown = {
            "dice": list(game.state.dice),
            "tray": list(game.state.tray),
            "turn_points": game.state.turn_points,
            "scores": game.scores,
            "finished": game.finished,
            "winner": game.winner,
            "selection": selection,
        }
        with self.hold_sync(), self.hold_trait_notifications():
            for name, value in (shown | news).items():
                self.set_trait(name, value)

    def _check_option(self, name: str, value: Any) -> None:
        """Refuses a name that another person at the table has."""
        if self._ready and name in ("player", "opponents"):
            take_seats(**{"player": self.player, "opponents": self.opponents, name: value}, difficulty=self.difficulty)

    @traitlets.observe(*GAME_OPTIONS, "records")
    def _on_new_option(self, change: traitlets.Bunch) -> None:
        if not self._ready or (self.mode == "daily" and change.name in ("difficulty", "opponents")):
            return
        with self._turnstile:
            if change.name in ("player", "records"):
                self._start(keeper := Keeper(self.records, self.player))
                if self._uses_saved_minimum:
                    self.require_minimum = keeper.records.require_minimum
            else:
                self.new_game()

    @traitlets.observe("require_minimum", "coach")
    def _on_new_setting(self, change: traitlets.Bunch) -> None:
        if not self._ready:
            return
        with self._turnstile:
            if change.name == "require_minimum":
                self._sitting.game.switch_minimum(change.new)
                self._sitting.keeper.apply([partial(set_minimum, change.new)])
            self._show(self.selection)

    def _write_from_browser(self, name: object, value: object) -> None:
        if name == "coach" and not self.hints:
            raise ValueError("The coach cannot be switched in this game.")
        if name in ("mode", "difficulty", "opponents", "seed") and self.get_state(name)[name] == value:
            return  # The browser's copy is only a summary: 2 must not replace a list of two bots.
        super()._write_from_browser(name, value)

    def _answer(self, request: Json) -> Json | None:
        current = request.get("revision") == self._board["revision"]
        match request:
            case {"type": "hello"} if not self._followed_link and not self._sitting.game.events:
                self._followed_link = True  # Once only, so that a second view does not undo the player's choice.
                for name, value in link_options(request).items():
                    setattr(self, name, value)
            case {"type": "set", "name": name, "value": value}:
                self._write_from_browser(name, value)
            case {"type": "records"}:
                self._sitting.keeper.refresh()
            case {"type": "review"} if self.finished:
                return review_panel(self.review())
            # The rest name the revision that they were meant for. A stale one is a double click or a queued click.
            case {"type": "select", "selection": selection} if current:
                self.selection = selection
            case {"type": "roll" | "bank" as action, "selection": selection} if current:
                self._move(Game.roll if action == "roll" else Game.bank, selection, save_later=True)
            case {"type": "new"} if current:
                self.new_game()
            case {"type": "hint"} if current and self.coach and self.hints:
                dice = self._state_with_dice().dice
                move, text = self._sitting.hint()
                self.selection = positions(dice, move.keep)
                return {"text": text, "action": move.action}
        return None

    def _after_answering(self) -> None:
        self._sitting.file_records()
        self._records = self._sitting.records()
