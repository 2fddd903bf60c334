"""The page that voila serves to a class: a name box and a game for students, and a leaderboard for the projector."""

from contextlib import suppress
from datetime import timedelta

import ipywidgets

from ..engine.dice import Seed, read_seed, seed_in_words, today
from ..engine.setup import Setup
from ..inputs import player_name
from ..records.files import IN_BROWSER
from ..records.leaderboard import first_code
from ..records.location import DEFAULT_FILE, FileName, locate
from ..records.saved_games import now
from ..records.store import Store
from ..records.updates import result_key
from . import messages as ask
from . import projector
from .board import FarkleWidget
from .options import link_options
from .resuming import SET_UP, game_to_offer, in_words
from .visitors import read_browser

PAST_MIDNIGHT = timedelta(hours=1)  # Yesterday's Daily resumes by itself only if it was left this recently.


class ClassBoard(FarkleWidget):
    """The board behind a name box. One widget, so that one lost message cannot leave half a page."""

    def __init__(self, seed: Seed | None, records: FileName, hints: bool) -> None:
        self._ranked = False
        self._asked_for: dict[str, object] = (
            {} if (seed := read_seed(seed)) is None else {"mode": "daily", "seed": seed}
        )
        self._desk = ask.Desk(open=False, student=None, playing=None, remark="", firstCode=None, byCode=IN_BROWSER)
        super().__init__(records=locate(records), hints=hints)

    def _locked(self) -> list[str]:
        return [*super()._locked(), "player", *(SET_UP if self._ranked else ())]

    def _for_class(self, setup: Setup) -> bool:
        return self._ranked or setup.is_class_game

    def _greet(self, hello: ask.Hello) -> None:
        self._greeted, chosen = False, self._asked_for | link_options(hello)
        self._set_quietly(chosen)
        self._greeted, self._ranked = True, bool(chosen)
        self._said = {name: in_words(getattr(self, name)) for name in chosen}
        self._start()
        self._show_desk(None)
        if hello.name:
            with suppress(ValueError):  # Then the name box asks.
                files = self._files_of(player_name(hello.name))
                if hello.reloaded or game_to_offer(files, self._setup, self._said, self._ranked):
                    self._rename(ask.SetName(hello.name, hello.browser, sure=False))
        if hello.reloaded and self._desk["student"] and not (self._play["inProgress"] or self._hand.offered):
            self._show_the_last_finish()

    def _show_the_last_finish(self) -> None:
        """So that a reload at the end keeps the result and the review."""
        last = self._store.last_closed(self.player) if self._store and self._ranked else None
        if last and last.transcript.state.finished and result_key(last.transcript.setup) == result_key(self._setup):
            self._take_up(last)

    def _rename(self, request: ask.SetName) -> ask.NameAnswer:
        name = player_name(request.name)
        if not self._files.claim_name(name, read_browser(request.browser), request.sure):
            return {"taken": True}
        # It may be the next student, who must not get this one's table.
        self._set_quietly(self._usual_set_up() | {"player": name})
        self._start()
        self._set_up_here = False
        self._recall_set_up()
        self._look_for_a_game()
        if saved := self._hand.offered:
            stale = saved.transcript.setup.dice_seed != self._setup.dice_seed and self._ranked
            if not stale or now() - saved.times[-1] < PAST_MIDNIGHT:
                self._take_up(saved)
        self._show_desk(name)
        return {"taken": False}

    def _show_desk(self, student: str | None) -> None:
        playing = ("today's Daily" if self.seed is None else seed_in_words(self.seed)) if self._ranked else None
        results = self._files.records().seeds if student and self._ranked else {}
        key, remark, code = result_key(self._setup) or "", "", None
        if "first" in (result := results.get(key, {})) and self._store:
            remark = f"Your first game, {result['first']:,}, is the one that counts."
            code = first_code(self._store, self.player, key, result)
        if student is None and self._play["inProgress"]:
            remark = f"The game in progress stays saved for {self.player}. Another name starts a new one."
        self._desk = ask.Desk(
            open=True, student=student, playing=playing, remark=remark, firstCode=code, byCode=IN_BROWSER
        )

    def _carry_out(self, request: ask.Request) -> ask.Answer:
        match request:
            case ask.GetStandings():
                return projector.standings(*self._class_files(), request)
            case ask.HandIn():
                return projector.hand_in(*self._class_files(), request)
            case ask.GetCsv():
                return projector.download(*self._class_files(), request)
            case ask.Leave():
                self._show_desk(None)
                return None
            case ask.Hello() | ask.Refresh() | ask.SetName() | ask.Shown():
                pass
            case _ if self._desk["student"] is None:
                raise ValueError("Give your name first.")
        answer = super()._carry_out(request)
        if isinstance(request, ask.NewGame):
            self._show_desk(self._desk["student"])
        return answer

    def _class_files(self) -> tuple[Store, Seed]:
        assert self._store
        return self._store, today() if self.seed is None or not self._ranked else self.seed


class Classroom(ipywidgets.VBox):  # type: ignore[misc]
    """Asks for a name, then deals a game whose results go to the shared records file.

    With a `seed`, or in a page opened with ?seed= or ?daily=1, that game is ten solo turns. ?projector=1 shows the
    leaderboard instead. The coach is locked away unless `hints` is True.
    """

    def __init__(self, seed: Seed | None = None, records: FileName = DEFAULT_FILE, hints: bool = False) -> None:
        super().__init__([ClassBoard(seed, records, hints)])

    def __repr__(self) -> str:
        return "Classroom()"
