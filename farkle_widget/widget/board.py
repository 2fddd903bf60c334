"""FarkleWidget: a game, its options as traits, and what Python and the browser can ask of it."""

from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager, suppress
from typing import Any

import traitlets

from ..coach.hints import hint
from ..engine.dice import Seed, read_rolls, read_seed
from ..engine.rules import Rules, read_rules
from ..engine.scoring import options
from ..engine.setup import Difficulty, Setup, read_difficulty, read_mode
from ..engine.state import Action, IllegalMove, Move, State, why_not_kept
from ..inputs import player_name, refuse_unknown
from ..play.game import Game
from ..play.seats import Opponents, as_rival, read_opponents, take_seats
from ..records.location import DEFAULT_FILE, FileName
from ..records.player_files import PlayerFiles
from ..records.saved_games import SavedGame
from ..records.store import LeftBehind
from ..reports.review import Review
from ..solver.advice import best_move
from . import messages as ask
from .answering import HOST_TRAITS, AnsweringWidget
from .frames import positions
from .game_in_hand import GameInHand
from .offered_moves import review_panel
from .options import Option, Selection, Unsaid, UnsaidNumber, link_options, read_records, read_selection, switch
from .panels import records_panel, table_panel
from .resuming import SET_UP, game_to_offer, game_to_resume, in_words, options_of
from .visitors import guest_name, read_browser

GAME_OPTIONS = (*SET_UP, "rolls", "rules", "player")  # A change starts a new game.
OTHER_OPTIONS = ("records", "require_minimum", "coach", "hints")
CLASSIC, MEDIUM, ONE, YOU = Unsaid("classic"), Unsaid("medium"), UnsaidNumber(1), Unsaid("You")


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
        rules: Rules | None = None,
        player: str = YOU,
        records: FileName | None = DEFAULT_FILE,
        coach: bool = False,
        hints: bool = True,
        **widget_keywords: Any,
    ) -> None:
        refuse_unknown("option", widget_keywords.keys() - HOST_TRAITS, GAME_OPTIONS + OTHER_OPTIONS)
        self._reacting = self._greeted = False
        self.mode, self.difficulty, self.opponents, self.seed = mode, difficulty, opponents, seed
        self.rolls, self.rules, self.player, self.records = rolls, rules, player, records
        self.coach, self.hints = coach, hints
        self.require_minimum = True if require_minimum is None else require_minimum
        given = zip(SET_UP, (mode, difficulty, opponents, self.seed), (CLASSIC, MEDIUM, ONE, None), strict=True)
        # What the cell, or later a link, has asked for.
        self._said = {name: in_words(getattr(self, name)) for name, value, unsaid in given if value is not unsaid}
        self._player_said, self._minimum_said = player is not YOU, require_minimum is not None
        self._guest: str | None = None
        self._minimum_set_for: object = None
        self._games = 0
        self._open_files()
        self._reacting = True
        super().__init__(**widget_keywords)  # Last, so that the browser's first sight is of a whole game.

    @property
    def code(self) -> str:
        """The whole game so far as one word, which Game.from_code opens."""
        with self._turnstile:
            return self._hand.game.code

    def roll(self) -> None:
        """Starts a turn, or keeps the selected dice and throws the rest."""
        self._move("roll", self.selection)

    def bank(self) -> None:
        """Banks the turn with the selected dice. The computers have moved by the time this returns."""
        self._move("bank", self.selection)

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

    def review(self) -> Review:
        """Luck, mistakes and grades for the game so far."""
        with self._turnstile:
            return Review(self._hand.game)

    def __repr__(self) -> str:
        return f"FarkleWidget(mode={self.mode!r})"

    @property
    def _setup(self) -> Setup:
        return self._hand.game.transcript.setup

    def _locked(self) -> list[str]:
        """What the board may not change."""
        locks = {"player": self._player_said, "coach": not self.hints, "require_minimum": self._setup.is_class_game}
        return [name for name, locked in locks.items() if locked]

    def _uses_saved_minimum(self, setup: Setup) -> bool:
        return not (setup.has_house_rules or setup.is_class_game)

    def _set_quietly(self, changes: Mapping[str, object]) -> None:
        """Sets options with no new game for each."""
        reacting, self._reacting = self._reacting, False
        try:
            for name, value in changes.items():
                setattr(self, name, value)
        finally:
            self._reacting = reacting

    def _open_files(self) -> None:
        """The game in hand, if there is one, stays saved for its own player."""
        self._files = PlayerFiles(self.records, self._guest if self._guest and self.player == YOU else self.player)
        self._start()

    def _start(self) -> None:
        game = Game(**{name: getattr(self, name) for name in GAME_OPTIONS})
        saved_switch = self._uses_saved_minimum(game.transcript.setup)
        if (occasion := (self._files, self.rules, saved_switch)) != self._minimum_set_for and not self._minimum_said:
            self._set_quietly({"require_minimum": self._files.require_minimum or not saved_switch})
        self._minimum_set_for = occasion
        game.switch_minimum(self.require_minimum)
        self._hold(game, SavedGame(game.transcript, self._files.owner, dict(self._said)))

    def _take_up(self, saved: SavedGame) -> None:
        game = Game.from_transcript(saved.transcript)
        saved.transcript = game.transcript
        self._set_quietly(options_of(game.transcript.setup, self._setup) | {"require_minimum": game.state.minimum_on})
        self._hold(game, saved)

    def _hold(self, game: Game, saved: SavedGame) -> None:
        self._games += 1
        self._hand = GameInHand(game, saved, self._files, self._games)
        self._save_and_show([])

    def _look_for_a_game(self) -> None:
        self._hand.offered = game_to_offer(self._files, self._setup, self._said)
        if self._hand.offered:
            self._show([])

    def _state_with_dice(self) -> State:
        state = self._hand.game.state
        if not state.dice:
            raise IllegalMove(why_not_kept(state, ()))
        return state

    def _move(self, action: Action, selection: object) -> None:
        with self._turnstile, self._changing_the_game() as game:
            faces = tuple(game.state.dice[index] for index in read_selection(selection, game.state))
            if action == "roll" and not game.state.dice:
                game.roll()
            else:
                game.play(Move(faces, action))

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
            self._file_records()

    def _file_records(self) -> None:
        self._files.file()
        self._notice = self._files.notice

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
        shown |= {"winner": hand.game.winner, "selection": selection, "_notice": self._files.notice}
        if hand.has_more_than_a_throw_to_show():  # A throw must be quick, so it sends only what it changes.
            shown |= {"_table": table_panel(hand.game, self._locked(), self.records is not None), "_log": hand.log()}
        shown["_play"] = hand.news(coach, revision=self._play.get("revision", 0) + 1)
        with self.hold_sync(), self.hold_trait_notifications():
            for name, value in shown.items():
                self.set_trait(name, value)

    def _check_option(self, name: str, value: Any) -> None:
        """Refuses a name that another person at the table has."""
        if self._reacting and name in ("player", "opponents"):
            player, rivals = (value, self.opponents) if name == "player" else (self.player, value)
            take_seats(player, [] if isinstance(rivals, int) else list(map(as_rival, rivals)))

    @traitlets.observe(*GAME_OPTIONS, "records")
    def _on_new_option(self, change: traitlets.Bunch) -> None:
        if not self._reacting:
            return
        with self._turnstile:
            if change.name in SET_UP and not self._answering:
                self._said[change.name] = in_words(change.new)
            if change.name in ("player", "records"):
                self._player_said |= change.name == "player" and not self._answering
                self._open_files()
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

    def _write_from_browser(self, name: str, value: object) -> None:
        if name not in (*SET_UP, "require_minimum", "coach", "selection") or name in self._locked():
            raise ValueError("That cannot be changed in this game.")
        # The browser's copy is only a summary: 2 must not replace a list of two bots.
        if name not in SET_UP or self.get_state(name)[name] != value:
            setattr(self, name, value)

    def _greet(self, hello: ask.Hello) -> None:
        """Learns who is there, and what the page's link asks for."""
        if not self._player_said:
            self._guest = guest_name(hello.browser) if self._voila else None
            with suppress(ValueError):  # The remembered name may be taken at this table.
                self.player = hello.name or self.player
            if self._guest and self.player == YOU:
                self._open_files()
        for name, value in link_options(hello).items():
            if name not in self._said:
                self._said[name] = in_words(value)
                setattr(self, name, value)
        self._look_for_a_game()

    def _rename(self, request: ask.SetName) -> ask.NameAnswer:
        if "player" in self._locked():
            raise ValueError("The name cannot be changed in this game.")
        name = player_name(request.name.strip() or YOU)
        self._check_option("player", name)
        if (
            self._voila
            and name != YOU
            and not self._files.claim_name(name, read_browser(request.browser), request.sure)
        ):
            return {"taken": True}
        if name != self.player:
            self.player = name
            self._look_for_a_game()
        return {"taken": False}

    def _answer(self, request: ask.Request) -> ask.Answer:
        if isinstance(request, ask.ForPosition) and request.revision != self._play["revision"]:
            self._resend()
        else:
            with suppress(LeftBehind):  # The board says so itself.
                return self._carry_out(request)
        return None

    def _carry_out(self, request: ask.Request) -> ask.Answer:
        hand = self._hand
        match request:
            # Once only, so that a second view does not undo the player's choices.
            case ask.Hello() if not self._greeted and not hand.game.transcript.started:
                self._greeted = True
                self._greet(request)
            case ask.Hello() | ask.Refresh():
                if hand.notice_falling_behind():
                    self._show([])
            case ask.SetOption(name, value):
                self._write_from_browser(name, value)
            case ask.SetName():
                return self._rename(request)
            case ask.Select(selection=selection):
                self.selection = selection
            case ask.MakeMove(action=action, selection=selection):
                self._move(action, selection)
            case ask.GetHint():
                return self._hint()
            case ask.NewGame():
                if hand.offered and not hand.left_behind:
                    self._files.give_up(hand.offered)
                self.new_game()
            case ask.Resume():
                if not (saved := hand.latest_copy()):
                    self._start()
                    raise ValueError("That game has been finished, or given up, on another board.")
                self._take_up(saved)
            case ask.GetRecords():
                return records_panel(self._files, self._setup)
            case ask.GetReview() if self.finished:
                return review_panel(hand.game)
            case _:
                raise ValueError("That cannot be done now.")
        return None

    def _hint(self) -> ask.Advice:
        if not (self.coach and self.hints):
            raise ValueError("There are no hints in this game.")
        state = self._state_with_dice()
        move = best_move(state)
        self._hand.note_hint()
        self._save_and_show(positions(state.dice, move.keep))
        return {"text": hint(state, move), "action": move.action}

    def _after_answering(self) -> None:
        self._file_records()
        with suppress(KeyboardInterrupt):  # It is taken up again when it is needed.
            self._hand.solve(needed=self.coach or self._hand.faces_optimal)
