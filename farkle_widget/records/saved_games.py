"""A game's file: its transcript as readable JSON, with a line for each time that it was saved."""

import hashlib
import re
import secrets
import warnings
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from datetime import datetime, timezone
from itertools import groupby
from pathlib import Path

from ..engine.scoring import read_dice
from ..engine.setup import Setup, setup_as_json, setup_from_json
from ..engine.state import Move
from ..engine.transcript import ASIDES, Event, Transcript
from ..inputs import items, player_name, show, yes_or_no
from ..play.bots import ACTIONS
from ..play.game import Game
from . import files
from .format import inline, load_json, name_key, section

VERSION = 1
MOST_BYTES = 2_000_000

Wanted = Callable[[Setup], bool]


def any_game(_: Setup) -> bool:
    return True


def now() -> datetime:
    return datetime.now(timezone.utc)


def folder_name(player: str) -> str:
    """Readable where the name allows, and safe on every file system."""
    key = name_key(player)
    return f"{re.sub('[^a-z0-9]', '', key)[:20] or 'player'}-{hashlib.sha256(key.encode()).hexdigest()[:10]}"


@dataclass(eq=False)
class SavedGame:
    transcript: Transcript
    owner: str  # whose records it counts toward: the first seat's name, or a guest's
    opened_with: dict[str, str] = field(default_factory=dict)  # what the cell or the link asked for
    id: str = field(default_factory=lambda: f"{now():%Y-%m-%d-%H%M%S}-{secrets.token_hex(4)}")
    given_up: bool = False
    times: list[datetime] = field(default_factory=list)  # when each event was saved
    on_disk: bytes | None = None  # the file as it was last read or written
    _lines: list[str] = field(default_factory=list)

    @property
    def key(self) -> str:
        return f"{folder_name(self.owner)}/{self.id}"

    @property
    def over(self) -> bool:
        return self.given_up or self.transcript.state.finished

    @property
    def belongs_in_history(self) -> bool:
        return self.transcript.state.finished and not self.transcript.setup.is_arranged

    def seat_of(self, player: str) -> int:
        """The owner has the first seat, even under a guest's name."""
        rivals = enumerate(self.transcript.setup.rivals, 1)
        seats = {name_key(name): seat for seat, (kind, name) in rivals if kind == "human"} | {name_key(self.owner): 0}
        return seats.get(name_key(player), 0)

    def stamp(self, time: datetime) -> None:
        """Dates the events that are new since the last call."""
        if fresh := self.transcript.events[len(self.times) :]:
            self.times += [time] * len(fresh)
            self._lines.append(line_of(time, fresh))

    def rewind(self, length: int) -> None:
        """Takes back the latest stamp, which followed `length` events."""
        if len(self.times) > length:
            del self.transcript.events[length:], self.times[length:], self._lines[-1]

    def forget_undone(self, length: int) -> None:
        """Keeps the times of the first `length` events, once the rest have been undone."""
        events, times = self.transcript.events[:length], self.times[:length]
        self.times, self._lines = times, []
        for time, stamped in groupby(zip(times, events, strict=True), key=lambda pair: pair[0]):
            self._lines.append(line_of(time, [event for _, event in stamped]))

    def serialise(self) -> bytes:
        setup = setup_as_json(self.transcript.setup)
        head = {"version": VERSION, "owner": self.owner, "setup": setup, "opened_with": self.opened_with}
        lines = "".join(f'  "{key}": {inline(value)},\n' for key, value in (head | {"given_up": self.given_up}).items())
        events = ",\n    ".join(self._lines)
        return f'{{\n{lines}  "events": [\n    {events}\n  ]\n}}\n'.encode()


def line_of(time: datetime, events: list[Event]) -> str:
    return inline([time.isoformat(), *map(event_in_words, events)])


def event_in_words(event: Event) -> str:
    return " ".join(["throw" if event.is_throw else event.kind, *map(str, event.dice)])


def add_event(game: Transcript, words: object) -> None:
    kind, *digits = str(words).split() or [""]
    if words in ASIDES:
        game.note(words)
    elif kind == "throw":
        game.throw(read_dice(map(int, digits)))
    elif kind in ACTIONS:
        game.move(Move(read_dice(map(int, digits)), ACTIONS[kind]))
    else:
        raise ValueError(f"{show(words)} is not something that happens in a game.")


def parse_game(content: bytes, name: str, wanted: Wanted) -> SavedGame | None:
    """Replays a file through the rules, unless its set-up is not wanted. Raises ValueError with the cause."""
    written = load_json(content, VERSION)
    if not wanted(setup := setup_from_json(written.get("setup"))):
        return None
    game = SavedGame(
        Transcript(setup),
        owner=player_name(written.get("owner")),
        opened_with=section("opened_with", written.get("opened_with", {})),
        id=name,
        given_up=yes_or_no("given_up", written.get("given_up", False)),
        on_disk=content,
    )
    for line in items("events", written.get("events"), "[[time, event, …], …]"):
        time, *events = items("A line of events", line, "[time, event, …]")
        for words in events:
            add_event(game.transcript, words)
        game.stamp(datetime.fromisoformat(str(time)).astimezone(timezone.utc))
    if not Game.from_transcript(game.transcript).transcript.started:
        raise ValueError("It has no throws.")
    return game


def read_games(paths: Iterable[Path], wanted: Wanted, warn: bool = False) -> Iterator[SavedGame]:
    for path in paths:
        try:
            content = files.read(path, MOST_BYTES)
            if content is not None and (game := parse_game(content, path.stem, wanted)):
                yield game
        except (ValueError, OverflowError, OSError) as cause:
            if warn:
                warnings.warn(f"{path} is left out, and left as it is: {cause}", stacklevel=2)
