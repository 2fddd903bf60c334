"""The records file. It sums up the saved games, and notes how much of each it has counted.

Every reader adds in the rest. So any copy of the file will do, however old, and nobody has to wait for it.
"""

import itertools
import warnings
from contextlib import suppress
from pathlib import Path

from ..inputs import player_name
from . import files
from .files import Unreadable
from .format import (
    ALL,
    COUNTED,
    MOST_BYTES,
    Damaged,
    Document,
    Records,
    empty_document,
    looks_like_records,
    parse,
    records_of,
    serialise,
    set_minimum,
)
from .location import DEFAULT_FILE, FileName, locate
from .players import settings
from .store import Store, Wanted, any_game, one_of_each
from .updates import count

BACKUP = "records-at-last-save.json"


class Foreign(Unreadable):
    """The file is somebody's own, and was never a records file."""


def read_summary(store: Store) -> tuple[Document, Damaged | None]:
    """A file that is missing or damaged gives way to its copy from the last save, or else to no records at all."""
    content, backup = files.read(store.path, MOST_BYTES), store.games / BACKUP
    document, damage = None, None
    try:
        document = None if content is None else parse(content)
    except Damaged as cause:
        if not (store.name == DEFAULT_FILE or backup.exists() or looks_like_records(content or b"")):
            raise Foreign("it is not a Farkle records file") from None
        damage = cause
    with suppress(Unreadable):
        document = document or parse(files.read(backup, MOST_BYTES) or b"")
    document = document or empty_document()
    if lines := document.pop("counted_closed", 0):  # Release 1.1 kept its closed games in a list.
        listed = (files.read(store.games / "closed.txt", MOST_BYTES) or b"").decode(errors="replace").split()
        document[COUNTED] |= dict.fromkeys(listed[:lines], ALL)
    return document, damage


def catch_up(document: Document, store: Store, player: str | None, wanted: Wanted = any_game) -> None:
    """Counts what the document lacks of one player's games, or of everyone's."""
    counted, uncounted = document[COUNTED], []
    for key, path in store.listing(player):
        for game in store.read([path]) if counted.get(key) != ALL else ():
            own = game.key.partition("/")[0] == key.partition("/")[0]  # and not a copy for someone else at its table
            if own and counted.get(game.key, 0) < (ALL if game.given_up else game.length) and wanted(game):
                uncounted.append(game)
    count(document, store.legal(one_of_each(uncounted)))
    if player and isinstance(required := settings(store, player).get("require_minimum"), bool):
        set_minimum(document, player, required)


def update_summary(store: Store, players: set[str], everyone: bool) -> Path | None:
    """Catches the file up, and says where a damaged one is kept. If another writer gets in first, it starts again."""
    before = files.fingerprint(path := store.path)
    document, damage = read_summary(store)
    for player in [None, *players] if everyone else players:
        catch_up(document, store, player)
    content, copy = serialise(document), keep_damaged_file(store) if damage else None
    if not files.rewrite(path, lambda: content if files.fingerprint(path) == before else None):
        return update_summary(store, players, everyone) or copy
    files.rewrite(store.games / BACKUP, lambda: content)
    return copy


def keep_damaged_file(store: Store) -> Path:
    path = store.path
    content = path.read_bytes()
    names = (path.with_name(f"{path.stem}.damaged-{number}{path.suffix}") for number in itertools.count(1))
    copy = next(name for name in names if files.read(name, MOST_BYTES) in (None, content))
    files.rewrite(copy, lambda: content)
    return copy


def warn_of_games_left_out(store: Store | None) -> None:
    for words in store.left_out.values() if store else ():
        warnings.warn(words, stacklevel=3)


def load_records(path: FileName = DEFAULT_FILE, player: str = "You") -> Records:
    """A player's records; all zeros if there are none yet. A relative path starts at the notebook's folder."""
    store, name = Store(locate(path)), player_name(player)
    try:
        document, damage = read_summary(store)
        if damage:
            raise damage
    except Unreadable as cause:
        raise ValueError(f"{store.name} cannot be read: {cause}.") from None
    catch_up(document, store, name)
    warn_of_games_left_out(store)
    return records_of(document, name)


def records_path(records: object) -> Path:
    """Where to save. Refuses a file that was never ours."""
    path = locate(records)
    try:
        if path.name != DEFAULT_FILE:
            read_summary(Store(path))
    except Foreign as cause:
        raise ValueError(f"{path.name} is left as it is, because {cause}. Give records= a name of its own.") from None
    except (Unreadable, OSError):
        pass  # The board says so, and the game goes on.
    return path
