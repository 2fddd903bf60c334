"""A field of bots: from a list, a dict of names, or a folder of the files that students hand in."""

import os
import re
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from dataclasses import dataclass, field
from pathlib import Path

from ..inputs import LONGEST_NAME, items, player_name
from ..progress import progress
from .bots import Bot, BotError, GivenBot
from .computers import name_of, read_bot
from .entry_code import read_cells, set_in_text
from .entry_run import ENTRY, Entry, load
from .seats import unused_name

Bots = Mapping[str, GivenBot] | Iterable[GivenBot] | str | os.PathLike[str]

CODE = {".py", ".ipynb"}
DATA = {".csv", ".tsv", ".json", ".npy", ".npz", ".pkl", ".pickle", ".db", ".ini", ".md"}  # unlikely to be anyone's bot
MOST_LISTED = 6  # of one student's files

_reading = ContextVar("reading", default=False)


@dataclass
class Field:
    entries: dict[str, Entry] = field(default_factory=dict)
    left_out: dict[str, str] = field(default_factory=dict)  # what may be a student's work but has no code, and why
    data_files: list[str] = field(default_factory=list)

    def add(self, name: str, entry: Entry) -> str:
        self.entries[name := unused_name(player_name(name), list(self.entries))] = entry
        return name

    def bot(self, name: str) -> Bot:
        bot = read_bot(self.entries[name].bot, name)
        bot.clock.folder = self.entries[name].folder
        return bot

    def notes(self, ranked: Iterable[str]) -> list[str]:
        data = [f"Not taken for entries: {', '.join(self.data_files)}."] if self.data_files else []
        return [note for name in ranked for note in self.entries[name].notes] + data


@contextmanager
def open_field(bots: object) -> Iterator[Field]:
    if not isinstance(bots, str | os.PathLike):
        if isinstance(bots, Mapping):
            named = list(bots.items())
        else:
            given = items("bots, unless a dict or a folder,", bots, '[my_bot, "medium"]')
            named = [(name_of(bot), bot) for bot in given]
        listed = Field()
        for name, bot in named:
            listed.add(str(name), Entry(bot))
        yield listed
        return
    if _reading.get():  # It might be the very folder that the entry is in.
        raise ValueError("An entry cannot hold a contest of files itself.")
    here, reading = Path.cwd(), _reading.set(True)
    try:
        yield read_folder(Path(bots).expanduser().resolve())
    finally:
        _reading.reset(reading)
        os.chdir(here)  # Each bot is asked in its own folder.


def read_folder(folder: Path) -> Field:
    if not folder.is_dir():
        raise ValueError(f'There is no folder {folder}. Give one, or bots such as [my_bot, "medium"].')
    found, paths = Field(), sorted(filter(is_shown, folder.iterdir()))
    with_code = [path for path in paths if any(map(is_code, files_in(path)))]
    if len(with_code) < 2:
        has = f" It holds {listed(paths, folder)}." if paths else ""
        raise ValueError(f"The folder {folder} needs at least two .py or .ipynb files, and has {len(with_code)}.{has}")
    with progress("Running the entries", len(with_code)) as done:
        for number, path in enumerate(with_code):
            done(number, wanted := entry_name(path))
            name = found.add(wanted, entry := read_entry(path, folder))
            if name != wanted:
                found.entries[name] = entry._replace(notes=(f"{name} is {listed([path], folder)}.", *entry.notes))
    for path in (path for path in paths if path not in with_code):
        if path.suffix.lower() in DATA and path.is_file():
            found.data_files.append(path.name)
        else:
            name = unused_name(entry_name(path), [*found.entries, *found.left_out])
            found.left_out[name] = why_left_out(path, folder)
    return found


def read_entry(path: Path, folder: Path) -> Entry:
    """A file, or a student's subfolder, in which the other files may be helpers or earlier lessons."""
    files = files_in(path)
    code = list(filter(is_code, files))
    chosen = code if len(code) == 1 else list(filter(defines_entry, code))
    if len(chosen) != 1:
        problem = f"{len(chosen)} files that define {ENTRY}" if chosen else f"no file that defines {ENTRY}"
        advice = "so it is not clear which is the bot"
        return Entry(BotError(f"{path.name}/ has {problem}, {advice}: {listed(chosen or code, path)}."))
    entry = load(chosen[0], shown := listed(chosen, folder))
    if others := [file for file in files if file not in chosen and file.suffix.lower() not in DATA]:
        return entry._replace(notes=(f"{shown} is entered, and not {listed(others, path)}.", *entry.notes))
    return entry


def defines_entry(file: Path) -> bool:
    with suppress(OSError, ValueError, SyntaxError, LookupError, TypeError, RecursionError):
        return any(ENTRY in set_in_text(cell) for cell in read_cells(file)[0])
    return True  # A file that cannot be read may be the one.


def why_left_out(path: Path, folder: Path) -> str:
    files = files_in(path)
    advice = "Unzip it." if any(file.suffix.lower() == ".zip" for file in files) else ""
    if not path.is_dir():
        return f"{listed([path], folder)} cannot be run: its name must end in .py or .ipynb. {advice}".strip()
    return f"{path.name}/ has no .py or .ipynb file{f', only {listed(files, path)}' if files else ''}. {advice}".strip()


def files_in(path: Path) -> list[Path]:
    """Schools' systems often export a folder for each student."""
    if not path.is_dir():
        return [path]
    inside = (file for file in sorted(path.rglob("*")) if not file.is_dir())
    return [file for file in inside if all(is_shown(Path(part)) for part in file.relative_to(path).parts)]


def is_shown(path: Path) -> bool:
    return not path.name.startswith(".") and path.name not in ("__pycache__", "__MACOSX", "__init__.py")


def is_code(path: Path) -> bool:
    return path.suffix.lower() in CODE


def listed(paths: list[Path], folder: Path) -> str:
    names = [path.relative_to(folder).as_posix() + ("/" if path.is_dir() else "") for path in paths]
    more = f" and {len(names) - MOST_LISTED} more" if len(names) > MOST_LISTED else ""
    return ", ".join(names[:MOST_LISTED]) + more


def entry_name(path: Path) -> str:
    name = re.sub("[\0-\x1f\x7f-\x9f\ud800-\udfff]", " ", path.name if path.is_dir() else path.stem)
    return " ".join(name.split())[:LONGEST_NAME].strip() or "Bot"
