"""A class's first games on one seed: those in the records, and those that were handed in as codes."""

from collections.abc import Sequence
from contextlib import suppress
from functools import lru_cache
from itertools import islice
from typing import NamedTuple

from ..engine.codes import write_code
from ..engine.dice import Seed, seed_key
from ..inputs import folded
from .files import Unreadable
from .format import Damaged, name_key, parse
from .hand_in import MOST_CODES, HandedIn, Rejected, class_game, kept_codes, rejection
from .saved_games import read_games
from .store import Store
from .updates import count_result, dice_key, result_key

SECOND_GAME = "That name already has a first game"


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


class First(NamedTuple):
    name: str
    result: dict[str, int]  # as the records file has it
    code: str | None  # None where only the score was kept


class Leaderboard(NamedTuple):
    seed: Seed
    entries: list[Entry]
    games: dict[str, str]  # each name's first game, as a code
    playing: int
    accepted: list[HandedIn]  # the codes that added a result, kept ones included
    rejected: list[Rejected]
    warning: str  # for the teacher


def leaderboard(store: Store, seed: Seed, codes: Sequence[HandedIn] = ()) -> Leaderboard:
    key = seed_key(seed)
    try:
        document, damage = store.read(None, lambda setup: dice_key(setup) == key)
        kept = list(kept_codes(store, seed))
    except Unreadable as cause:
        raise ValueError(f"{store.name} cannot be read: {cause}.") from None
    results = {name: stored.get("seeds", {}).get(key, {}) for name, stored in document["players"].items()}
    firsts = {
        name_key(name): First(name, result, first_code(store, name, key, result))
        for name, result in results.items()
        if "first" in result
    }
    accepted, rejected = add_codes(firsts, seed, kept, codes)
    scores = sorted((first.result["first"] for first in firsts.values()), reverse=True)
    entries = [read_entry(scores.index(result["first"]) + 1, name, result) for name, result, _ in firsts.values()]
    entries.sort(key=lambda entry: (entry.rank, folded(entry.name)))
    games = {entry.name: code for entry in entries if (code := firsts[name_key(entry.name)].code)}
    playing = sum(bool(result) and name_key(name) not in firsts for name, result in results.items())
    return Leaderboard(seed, entries, games, playing, accepted, rejected, damage_warning(store, damage))


def read_entry(rank: int, name: str, result: dict[str, int]) -> Entry:
    first, flags = result["first"], (bool(result.get(flag)) for flag in Entry._fields[-3:])
    return Entry(rank, name, first, result.get("best", first), result.get("attempt", 1), result.get("hints", 0), *flags)


def first_code(store: Store, name: str, key: str, result: dict[str, int]) -> str | None:
    """The game behind the first score in a result, if it is saved."""
    return search_games(store, name, key, result["first"], result.get("starts", 1), store.closed_fingerprint(name))


@lru_cache(maxsize=MOST_CODES)
def search_games(store: Store, name: str, key: str, score: int, starts: int, _fingerprint: str) -> str | None:
    """Stops once it has seen every start, so a long history is not read."""
    games = islice(read_games(store.latest_files(name), lambda setup: dice_key(setup) == key), starts)
    finished = (game for game in games if game.transcript.state.finished and result_key(game.transcript.setup))
    first = min(finished, key=lambda game: game.times[-1], default=None)
    return write_code(first.transcript) if first and first.transcript.state.scores == (score,) else None


@lru_cache(maxsize=MOST_CODES)
def replayed(code: str, seed: Seed) -> tuple[int, First]:
    """The day on which a code's game began, and its result."""
    game, result = class_game(code, seed), dict[str, int]()
    count_result(result, game)
    return game.setup.day.toordinal(), First(game.setup.player, result, code)


def add_codes(
    firsts: dict[str, First], seed: Seed, *batches: Sequence[HandedIn]
) -> tuple[list[HandedIn], list[Rejected]]:
    """What is there stays first. Within a batch it is the earliest day, and then the order of the text."""
    accepted, rejected, counted = list[HandedIn](), list[Rejected](), {first.code for first in firsts.values()}
    for batch in batches:
        sound = []
        for handed in batch:
            try:
                sound.append((*replayed(handed.code, seed), handed))
            except ValueError as error:
                rejected.append(rejection(handed, error))
        for _, game, handed in sorted(sound, key=lambda entry: entry[0]):
            game = game._replace(name=handed.name or game.name)
            earlier, score = firsts.get(name_key(game.name)), game.result["first"]
            if handed.code in counted:
                continue
            if earlier and (earlier.code or earlier.result["first"] != score):
                cause = f"{SECOND_GAME}, of {earlier.result['first']:,}, so this one, of {score:,}, is not counted."
                rejected.append(rejection(handed, cause))
            else:
                firsts[name_key(game.name)] = earlier._replace(code=handed.code) if earlier else game
                counted.add(handed.code)
                accepted.append(handed)
    return accepted, sorted(rejected, key=lambda refusal: refusal.line)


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
