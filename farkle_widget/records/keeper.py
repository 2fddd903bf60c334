"""One player's records during a visit. Trouble with the file never stops the game."""

import atexit
import copy
from collections.abc import Callable, Iterable
from contextlib import suppress
from pathlib import Path

from . import storage
from .format import Damaged, Records, Unreadable, empty_document, file_records, records_of

Update = Callable[[Records], None]

PATIENCE, PATIENCE_AFTER_A_FAILURE = 2.0, 0.05  # seconds behind a stuck lock


class Keeper:
    """Changes are kept as functions, so that each save can apply them to whatever the file holds by then."""

    def __init__(self, path: Path | None, player: str) -> None:
        self.path, self.player = path, player
        self.records = Records()
        self.notice = ""  # for the player
        self._unsaved: list[Update] = []
        self._set_aside = ""
        self._seen: str | None = None  # the fingerprint of the file as last read or written
        self.refresh()

    def refresh(self) -> None:
        """Takes in what other games have saved. Creates nothing."""
        if self.path is None or self._unsaved or (seen := storage.fingerprint(self.path)) == self._seen:
            return
        self._seen = seen
        try:
            self.records, self.notice = records_of(storage.read(self.path), self.player), self._set_aside
        except Damaged as cause:
            self.notice = f"{self.path.name} is damaged: {cause}. It will be set aside, intact, at the first save."
        except (Unreadable, OSError) as cause:
            self.notice = not_saving(self.path, cause)

    def apply(self, updates: Iterable[Update]) -> None:
        if not (updates := list(updates)):
            return
        self.refresh()
        before = copy.deepcopy(self.records)
        for update in updates:
            update(self.records)
        if self.path is not None and self.records != before:
            patience = PATIENCE_AFTER_A_FAILURE if self._unsaved else PATIENCE
            self._unsaved += updates
            self.save(patience)

    def save(self, patience: float = PATIENCE) -> None:
        """What cannot be saved now is tried again with the next change, and once more when Python exits."""
        if self.path is None or not self._unsaved:
            return
        atexit.unregister(self.save)
        try:
            with storage.locked(self.path, patience):
                self._merge_into(self.path)
            self.notice = self._set_aside
        except (Unreadable, OSError) as cause:
            self.notice = not_saving(self.path, cause)
            atexit.register(self.save)

    def _merge_into(self, path: Path) -> None:
        aside = None
        try:
            document = storage.read(path)
        except Damaged as cause:
            document, aside = empty_document(), storage.set_aside(path)
            self._set_aside = f"{path.name} was damaged ({cause}). It is kept as {aside.name}; records start afresh."
        records = records_of(document, self.player)
        for update in self._unsaved:
            update(records)
        file_records(document, self.player, records)
        storage.replace(path, document)
        self.records, self._unsaved, self._seen = records, [], storage.fingerprint(path)
        if aside:
            with suppress(OSError):
                storage.copy_permissions(aside.stat(), path)


def not_saving(path: Path, cause: Exception) -> str:
    reason = str(getattr(cause, "strerror", None) or cause)
    return f"Records are not being saved to {path.name}: {reason[:1].lower()}{reason[1:]}."
