"""FarkleWidget, and what the browser can ask of it."""

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import replace

from ..coach.hints import hint
from ..engine.setup import listed_rivals, read_mode
from ..inputs import player_name
from ..play.seats import as_opponents
from ..records.last_set_up import last_set_up, remember_set_up
from ..records.store import LeftBehind
from ..solver.advice import best_move
from . import messages as ask
from .frames import positions
from .game_widget import YOU, GameWidget
from .offered_moves import review_panel
from .options import link_options
from .panels import records_panel
from .player_progress import PlayerProgress
from .resuming import SET_UP, game_to_offer, in_words
from .set_up import seating_options, typed_rules
from .visitors import guest_name, read_browser, serves_many


class FarkleWidget(GameWidget):
    """Farkle on a board in the notebook. It also plays from Python alone, with no browser.

    mode: "classic" (to 10,000), "quick" (to 4,000) or "daily" (ten solo turns).
    difficulty: "easy", "medium", "hard" or "optimal".
    opponents: 1 to 3, or a list of up to five difficulties, bot functions and Human("name").
    seed: a date for that day's Daily, or text or a number for dice that a class shares.
    rolls: prepared throws, used before any other dice.
    require_minimum: whether the opening minimum applies; None reads the player's saved setting.
    rules: "standard", "box", "zilch", "tavern", "simple", or Rules(...).
    player: the name on the first seat and in the records.
    records: the records file, relative to the notebook's folder; None saves nothing.
    coach: show the odds for each selection, and a Hint button.
    hints: False takes away the Hint button and the board's switch for the coach.
    position: a Position to start from; such a game sets no records.
    compact: show the table alone, without the menu.
    title: a heading above the board.
    real_dice: people throw their own dice, and say what came up.
    """

    _greeted = _set_up_here = False
    _progress_so_far: PlayerProgress | None = None

    def __repr__(self) -> str:
        return f"FarkleWidget(mode={self.mode!r})"

    def undo(self) -> None:
        self._progress_so_far = None  # It may hold this game as finished.
        super().undo()

    def _look_for_a_game(self) -> None:
        self._hand.offered = game_to_offer(self._files, self._setup, self._said, "mode" in self._locked())
        if self._hand.offered:
            self._show([])

    def _write_from_browser(self, name: str, value: object) -> None:
        if name not in (*SET_UP, "require_minimum", "coach", "selection") or name in self._locked():
            raise ValueError("That cannot be changed in this game.")
        # The browser's copy is only a summary: 2 must not replace a list of two bots.
        if name not in SET_UP or self.get_state(name)[name] != value:
            setattr(self, name, value)

    def _set_up(self, changes: Mapping[str, object]) -> None:
        """Starts one new game for all the changes, and remembers them for this player."""
        if changes.keys() & self._locked():
            raise ValueError("That cannot be changed in this game.")
        self._game_with(changes)
        before = self._setup
        self._set_quietly(changes)
        self._set_up_here, self._recalled = True, False
        self._remember_set_up()
        if replace(self._game_with({}).transcript.setup, day=before.day) != before:
            self.new_game()

    @property
    def _set_up_is_free(self) -> bool:
        """A board that a cell or a link has set up, as in a lesson, has no memory."""
        return not (self._said or self._setup.is_arranged or self.compact)

    def _remember_set_up(self) -> None:
        if self._set_up_is_free and self._store:
            race = self._game_with({"mode": "classic"}).transcript.setup  # A Daily would drop the rivals.
            remember_set_up(self._store, self._files.owner, replace(race, mode=read_mode(self.mode)))

    def _recall_set_up(self) -> None:
        if self._set_up_here:  # A name may be typed after the table has been laid.
            self._remember_set_up()
        elif self._set_up_is_free and self._store and (last := last_set_up(self._store, self._files.owner)):
            changes = {name: getattr(last, name) for name in SET_UP} | {"opponents": as_opponents(last)}
            with suppress(ValueError):  # Someone at that table may have this player's name by now.
                self._game_with(changes)
                self._set_quietly(changes)
                self._start()
                self._recalled = True

    def _greet(self, hello: ask.Hello) -> None:
        """Learns who is there, and what the page's link asks for."""
        self._guest = guest_name(hello.browser) if serves_many() and not self._player_said else None
        if self._hand.game.transcript.started:  # from Python, whose game is left as it is
            return
        if hello.name and not self._player_said:
            with suppress(ValueError):  # The remembered name may be taken at this table.
                self.player = hello.name
        if self._guest and self.player == YOU:
            self._start()
        for name, value in link_options(hello).items():
            if name not in self._said and not self.position:
                self._said[name] = in_words(value)
                setattr(self, name, value)
        self._recall_set_up()
        self._look_for_a_game()

    def _rename(self, request: ask.SetName) -> ask.NameAnswer:
        if "player" in self._locked():
            raise ValueError("The name cannot be changed in this game.")
        name = player_name(request.name.strip() or YOU)
        self._check_option("player", name)
        if (
            serves_many()
            and name != YOU
            and not self._files.claim_name(name, read_browser(request.browser), request.sure)
        ):
            return {"taken": True}
        if name != self.player:
            self.player = name
            self._recall_set_up()
            self._look_for_a_game()
        return {"taken": False}

    def _answer(self, view: str, request: ask.Request) -> ask.Answer:
        self._announcer.hear_from(
            view, (request.game, request.eventsDone) if isinstance(request, ask.Shown) else (0, 0)
        )
        if isinstance(request, ask.Goodbye):
            self._announcer.forget(view)
        elif isinstance(request, ask.ForPosition) and request.revision != self._play["revision"]:
            self._resend()
        else:
            with suppress(LeftBehind):  # The board says so itself.
                return self._carry_out(request)
        return None

    def _carry_out(self, request: ask.Request) -> ask.Answer:
        hand = self._hand
        match request:
            # Once only, so that a second view does not undo the player's choices.
            case ask.Hello() if not self._greeted:
                self._greeted = True
                self._greet(request)
            case ask.Hello() | ask.Refresh():
                if hand.notice_falling_behind():
                    self._show([])
            case ask.SetOption(name, value) if name in SET_UP:
                self._set_up({name: value})
            case ask.SetRules(typed):
                self._set_up({"rules": typed_rules(typed)})
            case ask.SetSeats(rivals):
                self._set_up(seating_options(listed_rivals(rivals)))
            case ask.Undo():
                self.undo()
            case ask.SetOption(name, value):
                self._write_from_browser(name, value)
            case ask.SetName():
                return self._rename(request)
            case ask.Select(selection=selection):
                self.selection = selection
            case ask.MakeMove(action=action, selection=selection, faces=faces):
                self._set_up_here = self._recalled = False
                self._move(action, selection, faces)
            case ask.GetHint():
                return self._hint()
            case ask.NewGame():
                if hand.offered and not hand.left_behind:
                    self._files.give_up(hand.offered)
                self.new_game()
            case ask.Resume():
                if not (saved := hand.latest_copy()):
                    self._start()
                    raise ValueError("That game was finished, or given up, in another tab or window.")
                self._take_up(saved)
            case ask.GetRecords():
                return records_panel(self._progress(), self._setup)
            case ask.GetReview(game) if game or self.finished:
                return review_panel(self._progress().game(game) if game else hand.game)
            case ask.GetDrill():
                return self._progress().deal()
            case ask.Practised(number, right):
                self._progress().note_answer(number, right)
            case ask.Shown():
                pass
            case _:
                raise ValueError("That cannot be done now.")
        return None

    def _progress(self) -> PlayerProgress:
        if not (self._progress_so_far and self._progress_so_far.files is self._files):
            self._progress_so_far = PlayerProgress(self._files)
        return self._progress_so_far

    def _hint(self) -> ask.Advice:
        if not (self.coach and self.hints):
            raise ValueError("There are no hints in this game.")
        state = self._state_with_dice()
        move = best_move(state)
        self._hand.note_hint()
        self._save_and_show(positions(state.dice, move.keep))
        return {"text": hint(state, move), "action": move.action}

    def _after_answering(self) -> None:
        self._follow_up()
        with suppress(KeyboardInterrupt):  # It is taken up again when it is needed.
            self._hand.solve(needed=self.coach or self._hand.faces_optimal)
