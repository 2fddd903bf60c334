"""Finding game codes in whatever a teacher pastes, and keeping those that the projector was given."""

import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from ..engine.codes import LONGEST_CODE, full_length, name_in, read_code, unseal
from ..engine.dice import Seed, seed_in_words, seed_key
from ..engine.transcript import Transcript
from ..inputs import items
from . import files
from .saved_games import folder_name
from .store import HANDED_IN, Store
from .updates import result_key, why_no_records

LONGEST_TEXT, MOST_CODES = 2_000_000, 2000
LONGEST_CLASS_CODE = 2000  # ten turns never come near it, even with the longest name and seed
NO_CODES = "That text has no game codes: each starts with FK1X."
WORD = re.compile(r"(?i:FK\d{1,6}X)[A-Za-z0-9]*|(?<![A-Za-z0-9])(?=[A-Z]{0,60}[2-7])[A-Z2-7]{60,}")  # or its tail
UNSEEN = re.compile("[\xad\u200b-\u200f\u2060\ufeff]")  # Chats put these in long words, so that lines can break.
LINE_BREAK = re.compile(r"[\s>]*")  # with a mail's quotation marks


class HandedIn(NamedTuple):
    code: str
    line: int = 0  # of the text, from 1
    name: str = ""  # for a student who shares the name in the code with another


class Rejected(NamedTuple):
    code: str
    cause: str
    player: str  # "" if the code is too broken to tell
    line: int

    def __str__(self) -> str:
        line = f"Line {self.line}" if self.line else ""
        return f"{', '.join(filter(None, [line, self.player]))}: {self.cause}"


def read_text(codes: object) -> str:
    """A list, such as a column of a data frame, has a code to a line."""
    text = codes if isinstance(codes, str) else "\n".join(map(str, items("codes, unless text,", codes, '["FK1X…"]')))
    if len(text) > LONGEST_TEXT:
        raise ValueError(f"That is more than {LONGEST_TEXT:,} characters. Paste only the column with the codes.")
    return UNSEEN.sub("", text)


def find_codes(text: str) -> list[HandedIn]:
    """Each code once, broken ones too."""
    found, line, place = dict[str, HandedIn](), 1, 0
    while word := WORD.search(text, place):
        code, end = whole_code(text, word.start()) or (word[0][: LONGEST_CODE + 1], word.end())
        line += text.count("\n", place, word.start())
        found.setdefault(code, HandedIn(code, line))
        line, place = line + text.count("\n", word.start(), end), end
        if len(found) > MOST_CODES:
            raise ValueError(f"That text has more than {MOST_CODES:,} codes. Hand in one class at a time.")
    return list(found.values())


def whole_code(text: str, start: int) -> tuple[str, int] | None:
    """A sound code and its end. It says how long it is, so it may run over lines or into the next word."""
    with suppress(ValueError):
        length = min(full_length(LINE_BREAK.sub("", text[start : start + 40]).upper()), LONGEST_CLASS_CODE)
        if letters := re.compile(rf"(?:[\s>]{{0,20}}[A-Za-z0-9]){{{length}}}").match(text, start):
            unseal(code := LINE_BREAK.sub("", letters[0]).upper())
            return code, letters.end()
    return None


def class_game(code: str, seed: Seed) -> Transcript:
    """The game in a code, if it is a whole one on this seed's dice. Raises ValueError with the cause."""
    if not code.upper().startswith("FK"):
        raise ValueError("This looks like a code without its start. Copy the whole of it.")
    game = read_code(code)
    setup = game.setup
    if setup.mode != "daily":
        raise ValueError(f"This is a {setup.mode.title()} race, not the class's ten turns.")
    if setup.is_arranged or setup.real_dice or setup.has_house_rules:
        raise ValueError(f"This game was played with {why_no_records(setup)}.")
    assert setup.dice_seed is not None
    if result_key(setup) != seed_key(seed):
        raise ValueError(
            f"This game is from another seed: {seed_in_words(setup.dice_seed)}, not {seed_in_words(seed)}."
        )
    if not game.state.finished:
        raise ValueError(f"This game is not finished: it stops in turn {game.state.round}.")
    return game


def rejection(handed: HandedIn, cause: object) -> Rejected:
    return Rejected(handed.code, str(cause), handed.name or name_in(handed.code.upper()), handed.line)


def file_of(store: Store, seed: Seed) -> Path:
    return store.games / HANDED_IN / f"{folder_name(seed_key(seed))}.txt"


def kept_codes(store: Store, seed: Seed) -> Iterator[HandedIn]:
    """From a sync tool's copies of the file too."""
    for path in sorted(file_of(store, seed).parent.glob(f"{file_of(store, seed).stem}*.txt")):
        for line in (files.read(path, LONGEST_TEXT) or b"").decode("utf-8-sig", "replace").splitlines():
            code, _, name = line.strip().partition(" ")
            yield from [HandedIn(code, name=name)] if code else []


def keep_codes(store: Store, seed: Seed, codes: Iterable[HandedIn]) -> None:
    path, lines = file_of(store, seed), [f"{code} {name}".strip().encode() for code, _, name in codes]
    files.rewrite(path, lambda: b"\n".join([*(files.read(path, LONGEST_TEXT) or b"").splitlines(), *lines, b""]))
