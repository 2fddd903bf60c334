"""A class's scores on one seed."""

from contextlib import suppress
from typing import NamedTuple

from ..engine.dice import Seed, seed_key
from ..inputs import folded
from .files import Unreadable
from .format import Damaged, parse
from .store import Store
from .updates import dice_key


class Entry(NamedTuple):
    rank: int
    name: str
    first: int
    best: int
    attempt: int  # above 1 if games were given up before the first finish
    hints: int
    coach: bool
    first_minimum_off: bool
    best_minimum_off: bool


class Leaderboard(NamedTuple):
    seed: Seed
    entries: list[Entry]
    playing: int
    warning: str  # for the teacher


def read_entry(rank: int, name: str, result: dict[str, int]) -> Entry:
    first, flags = result["first"], (bool(result.get(flag)) for flag in Entry._fields[-3:])
    return Entry(rank, name, first, result.get("best", first), result.get("attempt", 1), result.get("hints", 0), *flags)


def leaderboard(store: Store, seed: Seed) -> Leaderboard:
    key = seed_key(seed)
    try:
        document, damage = store.read(None, lambda setup: dice_key(setup) == key)
    except Unreadable as cause:
        raise ValueError(f"{store.name} cannot be read: {cause}.") from None
    results = {name: stored.get("seeds", {}).get(key) for name, stored in document["players"].items()}
    finished = {name: result for name, result in results.items() if result and "first" in result}
    firsts = sorted((result["first"] for result in finished.values()), reverse=True)
    entries = [read_entry(firsts.index(result["first"]) + 1, name, result) for name, result in finished.items()]
    entries.sort(key=lambda entry: (entry.rank, folded(entry.name)))
    return Leaderboard(seed, entries, sum(map(bool, results.values())) - len(finished), damage_warning(store, damage))


def damage_warning(store: Store, damage: Damaged | None) -> str:
    if damage:
        return f"{store.name} is damaged: {damage}. These results come from the saved games."
    if not (copies := store.damaged_copies()):
        return ""
    copy, cause = copies[-1], ""
    with suppress(OSError):
        try:
            parse(copy.read_bytes())
        except Unreadable as error:
            cause = f": {error}"
    return (
        f"{store.name} was damaged{cause}. It has been rebuilt from the saved games, and is kept as {copy.name}. "
        "If any results are missing, mend that copy and rename it back. If none are, delete it to clear this notice."
    )
