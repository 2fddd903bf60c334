"""One records file and the saved games beside it.

A move rewrites only its own game's file, in open/. When a game is over it is counted into the records file, and then
moved to closed/ and listed. The file notes how much it has counted and readers add the rest, so nothing depends on that
having happened yet, and an older copy of the file that is put back catches up.
"""

import glob
import hashlib
import itertools
from collections.abc import Iterable, Iterator
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from ..engine.state import IllegalMove
from ..inputs import player_name
from . import files, saved_games
from .files import Unreadable
from .format import (
    COUNTED,
    COUNTED_CLOSED,
    MOST_BYTES,
    Damaged,
    Document,
    Records,
    empty_document,
    file_records,
    looks_like_records,
    parse,
    records_of,
    serialise,
)
from .location import DEFAULT_FILE, FileName, Whereabouts, locate
from .saved_games import SavedGame, Wanted, any_game, folder_name, read_games
from .updates import count

BACKUP, CLOSED_LIST, HANDED_IN = "records-at-last-save.json", "closed.txt", "handed_in"


class Foreign(Unreadable):
    """The file is somebody's own, and was never a records file."""


class LeftBehind(IllegalMove):
    """Another board has played on in this game."""


class Reading(NamedTuple):
    document: Document
    damage: Damaged | None  # If there is any, the document was rebuilt.


class Store:
    def __init__(self, path: Path) -> None:
        self.name, self._folder = path.name, Whereabouts(path.parent)
        self._games = f"{path.stem}_games" if path.suffix == ".json" else f"{path.name}.games"

    @property
    def path(self) -> Path:
        return self._folder.now() / self.name

    @property
    def games(self) -> Path:
        return self._folder.now() / self._games

    def fingerprint(self) -> str:
        """Changes whenever a leaderboard may have."""
        watched = [self.path, *self.damaged_copies(), *self.games.glob("open/*"), *self.games.glob(f"{HANDED_IN}/*")]
        return hashlib.sha256(" ".join(map(files.fingerprint, watched)).encode()).hexdigest()

    def damaged_copies(self) -> list[Path]:
        path = self.path
        return sorted(path.parent.glob(f"{glob.escape(path.stem)}.damaged-*{glob.escape(path.suffix)}"))

    def read_file(self) -> Reading:
        """The file alone. A missing or damaged one gives way to its copy from the last save, if there is one."""
        content, backup, damage = files.read(self.path, MOST_BYTES), self.games / BACKUP, None
        if content is not None:
            try:
                return Reading(parse(content), None)
            except Damaged as cause:
                if not (self.name == DEFAULT_FILE or backup.exists() or looks_like_records(content)):
                    raise Foreign("it is not a Farkle records file") from None
                damage = cause
        with suppress(Unreadable):
            return Reading(parse(files.read(backup, MOST_BYTES) or b""), damage)
        return Reading(empty_document(), damage)

    def read(self, owner: str | None, wanted: Wanted = any_game, unsaved: Iterable[SavedGame] = ()) -> Reading:
        """The records as they stand, for one player's games or for everyone's."""
        reading = self.read_file()
        self._catch_up(reading.document, owner, wanted, unsaved)
        return reading

    def open_games(self, owner: str, wanted: Wanted) -> Iterator[SavedGame]:
        """The latest to be saved first."""
        return read_games(sorted(self._files_in("open", owner), key=files.last_change, reverse=True), wanted)

    def last_closed(self, owner: str) -> SavedGame | None:
        return next(read_games(sorted(self._files_in("closed", owner), key=files.last_change)[-1:], any_game), None)

    def latest_files(self, owner: str) -> list[Path]:
        """The last to be started first."""
        paths = [*self._files_in("open", owner), *self._files_in("closed", owner)]
        return sorted(paths, key=lambda path: path.name, reverse=True)

    def closed_fingerprint(self, owner: str) -> str:
        return files.fingerprint(self.games / "closed" / folder_name(owner))

    def finished_games(self, player: str) -> list[SavedGame]:
        """Oldest first."""
        found = read_games(self.latest_files(player), any_game, warn=True)
        by_id = {game.id: game for game in found if game.belongs_in_history}
        return sorted(by_id.values(), key=lambda game: game.times[-1])

    def save_game(self, game: SavedGame) -> None:
        path, content = self._path_of("open", game.key), game.serialise()

        def unless_left_behind() -> bytes:
            self.check_not_behind(game)
            return content

        files.make_folder(path.parent)
        files.rewrite(path, unless_left_behind, durable=game.over)  # Waiting for the disk would slow every click.
        game.on_disk = content
        for copy in self._copies_for_other_people(game) if game.transcript.state.finished else ():
            files.make_folder(copy.parent)
            files.rewrite(copy, lambda: content)

    def reopen(self, game: SavedGame) -> None:
        """Takes a game that has ended out of everyone's history, so that its end can be undone."""
        with suppress(FileNotFoundError):
            files.move(self._path_of("closed", game.key), self._path_of("open", game.key))
        for copy in self._copies_for_other_people(game):
            copy.unlink(missing_ok=True)

    def discard(self, game: SavedGame) -> None:
        self._path_of("open", game.key).unlink(missing_ok=True)

    def check_not_behind(self, game: SavedGame) -> None:
        current = files.read(self._path_of("open", game.key), saved_games.MOST_BYTES)
        if current != game.on_disk and (current or self._path_of("closed", game.key).exists()):
            raise LeftBehind("This game went on from another board. Call resume() to catch up, or new_game().")

    def file(self, owner: str, unsaved: list[SavedGame], require_minimum: bool | None, patience: float) -> None:
        """Counts a player's open games into the records file, and closes those that are over."""
        path, games, content = self.path, list[SavedGame](), b""

        def updated() -> bytes | None:
            nonlocal games, content
            document, damage = self.read_file()
            games = self._catch_up(document, owner, any_game, unsaved)
            if require_minimum is not None:
                records = records_of(document, owner)
                records.require_minimum = require_minimum
                file_records(document, owner, records)
            content = serialise(document)
            if damage:
                self._keep_damaged_file()
            return content if document["players"] or path.exists() else None

        files.make_folder(path.parent)
        with files.locked(path, patience):
            files.rewrite(path, updated)
            files.make_folder(self.games)
            files.rewrite(self.games / BACKUP, lambda: content)
            for game in games:
                if game.over and game not in unsaved:
                    self._close(game.key)

    def claim_name(self, name: str, browser: str, sure: bool) -> bool:
        """Notes that a browser plays under this name. If only others do, it must be `sure` to be the same person."""
        path, allowed = self.games / "names" / f"{folder_name(name)}.txt", True

        def with_this_browser() -> bytes | None:
            nonlocal allowed
            browsers = (files.read(path, saved_games.MOST_BYTES) or b"").split()
            known = browser.encode() in browsers
            allowed = known or sure or not browsers
            return b"\n".join([*browsers, browser.encode()]) if allowed and not known else None

        files.make_folder(path.parent)
        files.rewrite(path, with_this_browser)
        return allowed

    def _catch_up(
        self, document: Document, owner: str | None, wanted: Wanted, unsaved: Iterable[SavedGame]
    ) -> list[SavedGame]:
        """Counts what the document lacks, and returns the open games."""
        still_open = {game.key: game for game in [*read_games(self._files_in("open", owner), wanted), *unsaved]}
        listed = self._closed_list().decode(errors="replace").split()
        if COUNTED_CLOSED in document:
            missed = [self._path_of("closed", key) for key in listed[document[COUNTED_CLOSED] :]]
        else:
            missed = self._files_in("closed", None)
        count(document, ({game.key: game for game in read_games(missed, wanted)} | still_open).values())
        document[COUNTED_CLOSED] = len(listed)
        for key in document[COUNTED].keys() & listed:
            del document[COUNTED][key]
        return list(still_open.values())

    def _close(self, key: str) -> None:
        files.make_folder((closed := self._path_of("closed", key)).parent)
        with suppress(FileNotFoundError):  # Without flock, two boards can get here together.
            files.move(self._path_of("open", key), closed)
            files.rewrite(self.games / CLOSED_LIST, lambda: self._closed_list() + f"{key}\n".encode())

    def _copies_for_other_people(self, game: SavedGame) -> list[Path]:
        people = (name for kind, name in game.transcript.setup.rivals if kind == "human")
        return [self._path_of("closed", f"{folder_name(name)}/{game.id}") for name in people]

    def _closed_list(self) -> bytes:
        return files.read(self.games / CLOSED_LIST, MOST_BYTES) or b""

    def _files_in(self, stage: str, owner: str | None) -> list[Path]:
        return list((self.games / stage).glob(f"{'*' if owner is None else folder_name(owner)}/[!.]*.json"))

    def _path_of(self, stage: str, key: str) -> Path:
        return self.games / stage / f"{key}.json"

    def _keep_damaged_file(self) -> None:
        path, copies = self.path, self.damaged_copies()
        if (content := path.read_bytes()) not in map(Path.read_bytes, copies):
            names = (path.with_name(f"{path.stem}.damaged-{number}{path.suffix}") for number in itertools.count(1))
            files.rewrite(next(name for name in names if name not in copies), lambda: content)


def load_records(path: FileName = DEFAULT_FILE, player: str = "You") -> Records:
    """A player's records; all zeros if there are none yet. A relative path starts at the notebook's folder."""
    store, name = Store(locate(path)), player_name(player)
    try:
        document, damage = store.read(name)
        if damage:
            raise damage
    except Unreadable as cause:
        raise ValueError(f"{store.name} cannot be read: {cause}.") from None
    return records_of(document, name)


def records_path(records: object) -> Path:
    """Where to save. Refuses a file that was never ours."""
    path = locate(records)
    try:
        if path.name != DEFAULT_FILE:
            Store(path).read_file()
    except Foreign as cause:
        raise ValueError(f"{path.name} is left as it is, because {cause}. Give records= a name of its own.") from None
    except (Unreadable, OSError):
        pass  # The board says so, and the game goes on.
    return path
