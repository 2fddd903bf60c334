"""One player's saves during a visit. Trouble with the files never stops the game, and what fails is tried again."""

import atexit
from collections.abc import Callable, Iterator
from contextlib import suppress

from .files import Unreadable
from .format import Damaged, Records, empty_document, records_of
from .location import lacks_its_drive
from .saved_games import SavedGame, Wanted, any_game, now
from .store import LeftBehind, Store
from .updates import count

PATIENCE = 2.0  # seconds behind a stuck lock, at the first try


class PlayerFiles:
    def __init__(self, store: Store | None, owner: str) -> None:
        self.store, self.owner = store, owner
        self.require_minimum = True  # the saved switch
        self._in_memory = empty_document()  # stands in for a file that cannot be read
        self._unsaved: list[SavedGame] = []
        self._setting_due = self._filing_due = False
        self._problems: dict[str, str] = {}
        self._attempt("reading", self._read_setting)
        if store and lacks_its_drive():
            self._problems["drive"] = "A reload will lose this game: saving needs https, outside a private window."

    @property
    def notice(self) -> str:
        return next((problem for problem in self._problems.values() if problem), "")

    def records(self) -> Records:
        """Creates nothing."""
        if self.store:
            with suppress(Unreadable, OSError):
                return records_of(self.store.read(self.owner, unsaved=self._unsaved).document, self.owner)
        count(self._in_memory, self._open_games(any_game))
        return records_of(self._in_memory, self.owner)

    def unfinished(self, wanted: Wanted) -> Iterator[SavedGame]:
        """The latest first."""
        return (game for game in self._open_games(wanted) if not game.over)

    def save(self, game: SavedGame) -> None:
        """Raises LeftBehind, and takes the new events back, if another board has played on."""
        length = len(game.times)
        game.stamp(now())
        if game not in self._unsaved:
            self._unsaved.append(game)
        try:
            self._attempt("games", lambda store: self._save_games(store, game))
        except LeftBehind:
            game.rewind(length)
            raise
        self._filing_due |= game.over

    def reopen(self, game: SavedGame) -> None:
        """Before an undo. Raises LeftBehind if another board has played on."""
        if game.over:
            self._attempt("games", lambda store: store.reopen(game))
        self._attempt("games", lambda store: store.check_not_behind(game))

    def save_undone(self, game: SavedGame, length: int) -> None:
        game.forget_undone(length)
        if game.transcript.started:
            return self.save(game)
        self._unsaved, game.on_disk = [other for other in self._unsaved if other is not game], None
        return self._attempt("games", lambda store: store.discard(game))

    def give_up(self, game: SavedGame) -> None:
        if game.transcript.started and not game.over:
            game.given_up = True
            with suppress(LeftBehind):  # Then it is no longer this board's to give up.
                self.save(game)

    def is_behind(self, game: SavedGame) -> bool:
        try:
            if self.store and game.times and not game.over:
                self.store.check_not_behind(game)
        except LeftBehind:
            return True
        except (Unreadable, OSError):
            pass  # The next save reports it.
        return False

    def switch_minimum(self, required: bool) -> None:
        self.require_minimum, self._setting_due = required, True

    def claim_name(self, name: str, browser: str, sure: bool) -> bool:
        with suppress(Unreadable, OSError):  # Where nothing can be saved, nothing can be mixed up.
            return not self.store or self.store.claim_name(name, browser, sure)
        return True

    def file(self) -> None:
        """Does all that is outstanding. What still fails is tried once more when Python exits."""
        if not self.store:
            if self._filing_due:
                count(self._in_memory, self._unsaved)
                self._unsaved, self._filing_due = [game for game in self._unsaved if not game.over], False
        elif self._outstanding:
            atexit.unregister(self.file)
            self._attempt("games", self._save_games)
            if self._filing_due or self._setting_due:
                self._attempt("filing", self._file)
            if self._outstanding:
                atexit.register(self.file)

    @property
    def _outstanding(self) -> bool:
        return bool(self._unsaved) or self._filing_due or self._setting_due

    def _open_games(self, wanted: Wanted) -> Iterator[SavedGame]:
        unsaved = {game.id: game for game in reversed(self._unsaved)}
        yield from (game for game in unsaved.values() if wanted(game.transcript.setup))
        if self.store:
            with suppress(OSError):
                yield from (game for game in self.store.open_games(self.owner, wanted) if game.id not in unsaved)

    def _read_setting(self, store: Store) -> None:
        document, damage = store.read_file()
        self.require_minimum = records_of(document, self.owner).require_minimum
        if damage:
            raise damage

    def _save_games(self, store: Store, current: SavedGame | None = None) -> None:
        for game in list(self._unsaved):
            try:
                store.save_game(game)
            except LeftBehind:
                if game is current:
                    self._unsaved.remove(game)
                    raise
            self._unsaved.remove(game)

    def _file(self, store: Store) -> None:
        patience, copies = 0 if self._problems.get("filing") else PATIENCE, store.damaged_copies()
        store.file(self.owner, self._unsaved, self.require_minimum if self._setting_due else None, patience)
        self._setting_due, self._filing_due = False, bool(self._unsaved)
        self._problems["reading"] = ""
        for copy in set(store.damaged_copies()) - set(copies):
            self._problems["damage"] = f"{store.name} was damaged, and has been rebuilt. It is kept as {copy.name}."

    def _attempt(self, job: str, work: Callable[[Store], None]) -> None:
        if not self.store:
            return
        try:
            work(self.store)
            self._problems[job] = ""
        except Damaged as cause:
            self._problems[job] = f"{self.store.name} is damaged: {cause}. It will be kept, and rebuilt from the games."
        except (Unreadable, OSError) as cause:
            reason = str(getattr(cause, "strerror", None) or cause)
            what = "Games are not being saved beside" if job == "games" else "Records are not being saved to"
            self._problems[job] = f"{what} {self.store.name}: {reason[:1].lower()}{reason[1:]}."
            if isinstance(cause, TimeoutError) and not self._unsaved:
                self._problems[job] = f"{self.store.name} is locked by another program. Your game is safe, and counts."
