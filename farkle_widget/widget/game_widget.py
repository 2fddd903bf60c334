"""A game with its options and its position as traits, saved as it is played."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager, suppress
from typing import Any

import traitlets

from ..engine.dice import Seed, read_rolls, read_seed
from ..engine.position import Position, read_position
from ..engine.rules import GivenRules, Rules, read_rules
from ..engine.scoring import options
from ..engine.setup import Difficulty, Setup, read_difficulty, read_mode
from ..engine.state import Action, IllegalMove, Move, State, why_not_kept
from ..inputs import player_name, refuse_unknown, show
from ..play.game import Game
from ..play.seats import Opponents, read_opponents
from ..records.format import name_key
from ..records.location import DEFAULT_FILE, FileName
from ..records.player_files import PlayerFiles
from ..records.saved_games import SavedGame
from ..records.store import LeftBehind, Store
from ..reports.review import Review
from . import messages as ask
from .answering import HOST_TRAITS, AnsweringWidget
from .events import Announcer, GameEvent
from .frames import positions
from .game_in_hand import GameInHand
from .options import Option, Selection, Unsaid, UnsaidNumber, read_records, read_selection, read_title, switch
from .panels import table_panel
from .resuming import SET_UP, game_to_resume, in_words, options_of

GAME_OPTIONS = (*SET_UP, "rolls", "player", "position")  # A change starts a new game.
OTHER_OPTIONS = ("records", "require_minimum", "coach", "hints", "compact", "title")
CLASSIC, MEDIUM, ONE, YOU = Unsaid("classic"), Unsaid("medium"), UnsaidNumber(1), Unsaid("You")


class GameWidget(AnsweringWidget):
    """All of FarkleWidget that needs no browser."""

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
    position = Option(read_position, None)
    real_dice = switch("real_dice", False)
    compact = switch("compact", False)
    title = Option(read_title, "").tag(sync=True)

    selection = Selection().tag(sync=True)
    dice = traitlets.List[int](read_only=True).tag(sync=True)
    tray = traitlets.List[int](read_only=True).tag(sync=True)
    turn_points = traitlets.Int(read_only=True).tag(sync=True)
    scores = traitlets.Dict(read_only=True).tag(sync=True)
    finished = traitlets.Bool(read_only=True).tag(sync=True)
    winner = traitlets.Unicode(None, allow_none=True, read_only=True).tag(sync=True)

    _play = traitlets.Dict().tag(sync=True)
    _table = traitlets.Dict().tag(sync=True)
    _log = traitlets.List[ask.LogLine]().tag(sync=True)
    _notice = traitlets.Unicode().tag(sync=True)
    _desk = traitlets.Any().tag(sync=True)

    def __init__(
        self,
        mode: str = CLASSIC,
        difficulty: str = MEDIUM,
        opponents: Opponents = ONE,
        seed: Seed | None = None,
        rolls: Iterable[Iterable[int]] | None = None,
        require_minimum: bool | None = None,
        rules: GivenRules = None,
        player: str = YOU,
        records: FileName | None = DEFAULT_FILE,
        coach: bool = False,
        hints: bool = True,
        position: Position | None = None,
        compact: bool = False,
        title: str | None = None,
        real_dice: bool = False,
        **widget_keywords: Any,
    ) -> None:
        refuse_unknown("option", widget_keywords.keys() - HOST_TRAITS, GAME_OPTIONS + OTHER_OPTIONS)
        self._reacting = False
        self.mode, self.difficulty, self.opponents, self.seed = mode, difficulty, opponents, seed
        self.rolls, self.rules, self.player, self.records = rolls, rules, player, records
        self.coach, self.hints, self.position, self.compact, self.title = coach, hints, position, compact, title
        self.real_dice = real_dice
        self.require_minimum = True if require_minimum is None else require_minimum
        passed = mode, difficulty, opponents, None if self.real_dice else self.seed, rules, self.real_dice
        given = zip(SET_UP, passed, (CLASSIC, MEDIUM, ONE, None, None, False), strict=True)
        # What the cell, or later a link, has asked for.
        self._said = {name: in_words(getattr(self, name)) for name, value, unsaid in given if value is not unsaid}
        self._player_said = player is not YOU
        self._minimum_given = None if require_minimum is None else self.require_minimum
        self._recalled = False  # The set-up is the remembered one, and nobody has played or changed it.
        self._guest: str | None = None
        self._minimum_set_for: object = None
        self._games, self._announcer = 0, Announcer(self._tell_callbacks)
        self._open_records()
        self._start()
        self._reacting = True
        super().__init__(**widget_keywords)  # Last, so that the browser's first sight is of a whole game.

    @property
    def code(self) -> str:
        """The whole game so far as one word, which Game.from_code opens."""
        with self._turnstile:
            return self._hand.game.code

    def roll(self, faces: Iterable[int] | None = None) -> None:
        """Starts a turn, or keeps the selected dice and throws the rest. With real dice, give the `faces` thrown."""
        with self._turnstile:
            self._forget_recalled_set_up()
            self._move("roll", self.selection, faces)

    def bank(self) -> None:
        """Banks the turn with the selected dice. The computers have moved by the time this returns."""
        self._move("bank", self.selection)

    def undo(self) -> None:
        """With real dice, takes back a person's last throw or bank, and the computers' replies to it."""
        with self._turnstile:
            try:
                self._hand.undo()
            except LeftBehind:
                self._show([])
                raise
            self._hold(self._hand.game, self._hand.saved, "Undone.")

    def auto_select(self) -> None:
        """Selects the highest-scoring set, which is often not the best move."""
        with self._turnstile:
            state = self._state_with_dice()
            self.selection = positions(state.dice, options(state.dice, state.rules).best.faces)

    def new_game(self) -> None:
        """Gives this game up and starts again. Seeded dice and prepared throws start again too."""
        with self._turnstile:
            self._files.give_up(self._hand.saved)
            self._start()

    def resume(self) -> bool:
        """Takes up this player's latest unfinished game that fits the options given. False if there is none."""
        with self._turnstile:
            saved = self._hand.latest_copy() or game_to_resume(self._files, self._setup, self._said)
            if saved:
                self._take_up(saved)
            return saved is not None

    def on_event(self, callback: Callable[[GameEvent], object], remove: bool = False) -> None:
        """Calls `callback(event)` for every throw, Farkle, roll and bank, and the end, as the board shows it.

        An event has `kind`, `player`, `dice`, `points` and `scores`. With no board open, it is told at once.
        """
        if not callable(callback):
            raise ValueError(f"callback must be a function of one event, not {show(callback)}.")
        with self._turnstile:
            others = [known for known in self._announcer.callbacks if known != callback]
            self._announcer.callbacks = others if remove else [*others, callback]

    def review(self) -> Review:
        """Luck, mistakes and grades for the game so far."""
        with self._turnstile:
            return Review(self._hand.game)

    @property
    def _setup(self) -> Setup:
        return self._hand.game.transcript.setup

    def _locked(self) -> list[str]:
        """What the board may not change."""
        locks = {"player": self._player_said, "coach": not self.hints, "require_minimum": self._for_class(self._setup)}
        locks |= dict.fromkeys(("mode", "opponents", "rules", "real_dice"), self.position is not None)
        return [name for name, locked in locks.items() if locked]

    def _for_class(self, setup: Setup) -> bool:
        return setup.is_class_game

    def _uses_saved_minimum(self, setup: Setup) -> bool:
        return not (setup.has_house_rules or self._for_class(setup))

    def _usual_set_up(self) -> dict[str, object]:
        """The defaults for all that no cell or link has asked for."""
        return {name: self.trait_defaults(name) for name in SET_UP if name not in self._said}

    def _forget_recalled_set_up(self) -> None:
        """A program that drives the widget was written for the defaults, not for what somebody last played."""
        if self._recalled and not self._answering:
            self._recalled = False
            self._set_quietly(self._usual_set_up())
            self._start()

    def _set_quietly(self, changes: Mapping[str, object]) -> None:
        """Sets options with no new game for each."""
        reacting, self._reacting = self._reacting, False
        try:
            for name, value in changes.items():
                setattr(self, name, value)
        finally:
            self._reacting = reacting

    def _files_of(self, owner: str) -> PlayerFiles:
        """Kept for each name used here, since one may hold what could not be saved yet."""
        if (key := name_key(owner)) not in self._files_by_owner:
            self._files_by_owner[key] = PlayerFiles(self._store, owner)
        return self._files_by_owner[key]

    def _open_records(self) -> None:
        self._store = Store(self.records) if self.records else None
        self._files_by_owner: dict[str, PlayerFiles] = {}

    def _start(self) -> None:
        """The game in hand, unless it has been given up, stays saved for its own player."""
        game = self._game_with({})
        self._files = self._files_of(self._guest if self._guest and self.player == YOU else self.player)
        self._reset_minimum(saved_switch=self._uses_saved_minimum(game.transcript.setup))
        game.switch_minimum(self.require_minimum)
        self._hold(game, SavedGame(game.transcript, self._files.owner, dict(self._said)))

    def _reset_minimum(self, saved_switch: bool) -> None:
        """The switch stays as it is from game to game, until the player or the kind of game changes."""
        occasion, given = (self._files, self.rules, saved_switch), self._minimum_given
        if occasion != self._minimum_set_for and (given is None or not saved_switch):
            usual = self._files.require_minimum or not saved_switch
            self._set_quietly({"require_minimum": usual if given is None else given})
        self._minimum_set_for = occasion

    def _take_up(self, saved: SavedGame) -> None:
        game = Game.from_transcript(saved.transcript)
        saved.transcript, self._minimum_set_for = game.transcript, None
        self._set_quietly(options_of(game.transcript.setup, self._setup) | {"require_minimum": game.state.minimum_on})
        self._recalled = False
        self._hold(game, saved, f"Resumed at turn {game.state.round}.")

    def _hold(self, game: Game, saved: SavedGame, remark: str = "") -> None:
        self._games += 1
        self._hand = GameInHand(game, saved, self._files, self._games, remark)
        self._save_and_show([])

    def _state_with_dice(self) -> State:
        state = self._hand.game.state
        if not state.dice:
            raise IllegalMove(why_not_kept(state, ()))
        return state

    def _move(self, action: Action, selection: object, thrown: Iterable[int] | None = None) -> None:
        with self._turnstile, self._changing_the_game() as game:
            faces = tuple(game.state.dice[index] for index in read_selection(selection, game.state))
            if action == "roll" and not game.state.dice:
                game.roll(thrown)
            else:
                game.play(Move(faces, action), thrown)

    @contextmanager
    def _changing_the_game(self) -> Iterator[Game]:
        game, length = self._hand.game, len(self._hand.game.transcript.events)
        try:
            yield game
        finally:  # A bot's mistake is raised after the game has moved on.
            if len(game.transcript.events) > length:
                self._hand.offered = None
                self._save_and_show([])

    def _save_and_show(self, selection: list[int]) -> None:
        """In that order, so that no throw can be seen and then undone by a reload."""
        try:
            self._hand.save(self.coach)
        finally:
            self._show(selection)
        if not self._answering:
            self._follow_up()

    def _follow_up(self) -> None:
        """What the browser need not wait for."""
        for files in self._files_by_owner.values():
            files.file()
        self._tell_callbacks()

    def _tell_callbacks(self) -> None:
        with self._turnstile:
            self._announcer.tell()
            self._notice = self._announcer.problem or self._files.notice

    def _show(self, selection: list[int]) -> None:
        coach = False
        try:
            coach = self.coach and self._hand.solve(needed=bool(self._hand.game.dice))
        finally:  # An interrupted solve must not leave the old game on screen.
            self._publish(coach, selection)

    def _publish(self, coach: bool, selection: list[int]) -> None:
        """Copies the game into the traits, all at once for the browser and for observers alike."""
        hand = self._hand
        shown = {name: getattr(hand.game, name) for name in ("dice", "tray", "turn_points", "scores", "finished")}
        shown |= {"winner": hand.game.winner, "selection": selection}
        if hand.has_more_than_a_throw_to_show():  # A throw must be quick, so it sends only what it changes.
            shown |= {"_table": table_panel(hand.game, self._locked(), self.records is not None), "_log": hand.log()}
        shown["_play"] = hand.news(
            coach, self._for_class(self._setup), self._play.get("revision", 0) + 1, self._announcer
        )
        shown["_notice"] = self._announcer.problem or self._files.notice
        with self.hold_sync(), self.hold_trait_notifications():
            for name, value in shown.items():
                self.set_trait(name, value)

    def _check_option(self, name: str, value: Any) -> None:
        """Refuses what does not go with the other options, such as a name that another person at the table has."""
        if self._reacting and name in GAME_OPTIONS:
            self._game_with({name: value})
            if name in ("player", "opponents") and not self.position:  # A Daily only sets the rivals aside.
                self._game_with({name: value, "mode": "classic"})

    def _game_with(self, changes: Mapping[str, Any]) -> Game:
        return Game(**{name: getattr(self, name) for name in GAME_OPTIONS} | dict(changes))

    @traitlets.observe(*GAME_OPTIONS, "records")
    def _on_new_option(self, change: traitlets.Bunch) -> None:
        if not self._reacting:
            return
        with self._turnstile:
            if change.name in SET_UP and not self._answering:
                self._said[change.name] = in_words(change.new)
            if change.name not in ("player", "records"):
                self._forget_recalled_set_up()
            if change.name == "records":
                self._open_records()
                self._start()
            elif change.name == "player":
                self._player_said |= not self._answering
                self._start()
            elif self.mode != "daily" or change.name not in ("difficulty", "opponents"):
                self.new_game()

    @traitlets.observe("require_minimum", "coach", "hints")
    def _on_new_setting(self, change: traitlets.Bunch) -> None:
        if not self._reacting:
            return
        with self._turnstile, suppress(LeftBehind):
            if change.name == "require_minimum":
                self._hand.game.switch_minimum(change.new)
                if self._uses_saved_minimum(self._setup):
                    self._files.switch_minimum(change.new)
            self._save_and_show(self.selection)
