"""A live round's file: its students, and each throw with its choices."""

import json
from collections.abc import Iterator
from datetime import datetime, timezone
from pathlib import Path

from ..engine.scoring import read_dice
from ..engine.setup import setup_as_json, setup_from_json
from ..inputs import one_of, player_name, whole_number
from ..play.live import MOST_TURNS, Choice, Round, Student
from . import files
from .format import load_json
from .store import Store, names_in

VERSION = 1
LETTERS: dict[str, Choice] = {"b": "bank", "s": "stay"}  # and "-" for no answer, or none due


def path_of(store: Store, name: str) -> Path:
    return store.games / "live" / f"{name}.json"


def save_round(store: Store, name: str, live: Round) -> None:
    def letters(choices: dict[int, Choice]) -> str:
        return "".join([choices.get(number, "-")[0] for number in range(max(choices, default=-1) + 1)])

    written = {
        "version": VERSION,
        "setup": setup_as_json(live.setup),
        "turns": live.turns,
        "students": [[*vars(student).values()] for student in live.students],
        "throws": [[throw.state.dice, throw.keep, letters(throw.choices), throw.outcome] for throw in live.throws],
    }
    files.rewrite(path_of(store, name), lambda: json.dumps(written).encode(), durable=live.finished)


def parse_round(content: bytes) -> Round:
    """Replays it through the rules."""
    written = load_json(content, VERSION)
    live = Round(setup_from_json(written["setup"]), whole_number("turns", written["turns"], 1, MOST_TURNS))
    for name, browser, first_turn, removed in written["students"]:
        first_turn = whole_number("A first turn", first_turn, 1, MOST_TURNS + 1)
        live.students.append(Student(player_name(name), str(browser), first_turn, bool(removed)))
    for dice, keep, letters, outcome in written["throws"]:
        live.land(read_dice(dice))
        if throw := live.open_throw:
            live.keep(read_dice(keep))
            throw.choices = {number: LETTERS[letter] for number, letter in enumerate(letters) if letter != "-"}
            throw.outcome = one_of("An outcome", outcome, ("open", "goes on", "over"))
    return live


def saved_rounds(store: Store) -> Iterator[tuple[str, Round, datetime]]:
    """The latest first, each with its name and the time of its last save. A damaged one is named in `left_out`."""
    for name in sorted(names_in(store.games / "live"), reverse=True):
        path = store.games / "live" / name
        try:
            saved_at = datetime.fromtimestamp(path.stat().st_mtime, timezone.utc)
            yield path.stem, parse_round(files.read(path) or b""), saved_at
        except (ValueError, LookupError, TypeError, OSError) as cause:
            store.left_out[str(path)] = f"The saved round {name} is left out, and left as it is: {cause}"
