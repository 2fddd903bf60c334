"""A class's first games on one seed: those in the records, and those that were handed in as codes."""

from bisect import bisect
from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

from ..engine.dice import Seed, seed_key
from ..inputs import folded
from .files import Unreadable
from .format import Damaged, name_key
from .hand_in import MOST_CODES, HandedIn, Rejected, class_game, kept_codes, rejection
from .saved_games import SavedGame, folder_name
from .store import Store
from .summary import catch_up, read_summary
from .updates import count_result, dice_key, result_key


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
    second_games: set[str]  # the rejected codes that are sound, and may be another student's of the same name
    warning: str  # for the teacher


def leaderboard(store: Store, seed: Seed, codes: Sequence[HandedIn] = ()) -> Leaderboard:
    key = seed_key(seed)
    try:
        document, damage = read_summary(store)
        kept = list(kept_codes(store, seed))
    except Unreadable as cause:
        raise ValueError(f"{store.name} cannot be read: {cause}.") from None
    store.left_out.clear()
    catch_up(document, store, None, lambda game: dice_key(game.setup) == key)
    results = {name: stored.get("seeds", {}).get(key, {}) for name, stored in document["players"].items()}
    firsts, near = dict[str, First](), "9999"
    for name, result in results.items():
        if "first" in result:
            game = first_game(store, name, key, result, near)
            firsts[name_key(name)] = First(name, result, game.final_code if game else None)
            near = game.id if game else near
    accepted, rejected, second_games = add_codes(firsts, seed, kept, codes)
    scores = sorted((first.result["first"] for first in firsts.values()), reverse=True)
    entries = [read_entry(scores.index(result["first"]) + 1, name, result) for name, result, _ in firsts.values()]
    entries.sort(key=lambda entry: (entry.rank, folded(entry.name)))
    games = {entry.name: code for entry in entries if (code := firsts[name_key(entry.name)].code)}
    playing = sum(bool(result) and name_key(name) not in firsts for name, result in results.items())
    warning = " ".join([damage_warning(store, damage), *store.left_out.values()]).strip()
    return Leaderboard(seed, entries, games, playing, accepted, rejected, second_games, warning)


def read_entry(rank: int, name: str, result: dict[str, int]) -> Entry:
    first, flags = result["first"], (bool(result.get(flag)) for flag in Entry._fields[-3:])
    return Entry(rank, name, first, result.get("best", first), result.get("attempt", 1), result.get("hints", 0), *flags)


def first_game(store: Store, name: str, key: str, result: dict[str, int], near: str = "9999") -> SavedGame | None:
    """The game behind a result's first score, if it is saved.

    A class plays together, so the search spreads out from a classmate's game, `near`, until it has met every start.
    """
    listed, met, found = sorted(store.listing(name)), set(), list[SavedGame]()
    start = bisect(listed, (f"{folder_name(name)}/{near}", ""))
    for game in store.read(listed[place][1] for place in sorted(range(len(listed)), key=lambda n: abs(n - start))):
        if dice_key(game.setup) == key and name_key(game.owner) == name_key(name):
            met.add(game.id)
            for state in (legal.transcript.state for legal in store.legal([game]) if result_key(game.setup)):
                found += [game] if state.finished and state.scores == (result["first"],) else []
            if found and len(met) >= result.get("starts", 1):
                break
    return min(found, key=lambda game: game.times[-1], default=None)


@lru_cache(maxsize=MOST_CODES)
def replayed(code: str, seed: Seed) -> tuple[int, First]:
    """The day on which a code's game began, and its result."""
    game, result = class_game(code, seed), dict[str, int]()
    count_result(result, game)
    return game.setup.day.toordinal(), First(game.setup.player, result, code)


def add_codes(
    firsts: dict[str, First], seed: Seed, *batches: Sequence[HandedIn]
) -> tuple[list[HandedIn], list[Rejected], set[str]]:
    """What is there stays first. Within a batch it is the earliest day, and then the order of the text."""
    accepted, rejected, counted = list[HandedIn](), list[Rejected](), {first.code for first in firsts.values()}
    second_games = set()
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
                cause = f"That name already has a first game, of {earlier.result['first']:,}, so this one,"
                rejected.append(rejection(handed, f"{cause} of {score:,}, is not counted."))
                second_games.add(handed.code)
            else:
                firsts[name_key(game.name)] = earlier._replace(code=handed.code) if earlier else game
                counted.add(handed.code)
                accepted.append(handed)
    return accepted, sorted(rejected, key=lambda refusal: refusal.line), second_games


def damage_warning(store: Store, damage: Damaged | None) -> str:
    if damage:
        return f"{store.name} is damaged: {damage}. These results come from the saved games."
    return "".join(
        f"{store.name} was damaged. It has been rebuilt from the saved games, and is kept as {copy.name}. "
        "If any results are missing, mend that copy and rename it back. If none are, delete it to clear this notice."
        for copy in store.damaged_copies()[-1:]
    )
