"""A field of bots: from a list, a dict of names, or a folder of the files that students hand in."""

import ast
import io
import json
import os
import sys
from collections.abc import Iterable, Mapping
from contextlib import redirect_stdout
from pathlib import Path
from types import FunctionType

from ..inputs import LONGEST_NAME, items, player_name
from .bots import BotError, GivenBot
from .computers import name_of
from .entry_code import ENTRY, read_code
from .mistakes import explain
from .seats import unused_name
from .watchdog import Clock, Stopped, watching

Bots = Mapping[str, GivenBot] | Iterable[GivenBot] | str | os.PathLike[str]


def read_entries(bots: object) -> dict[str, object]:
    """{name: bot}. A file that does not load has a BotError in place of its bot."""
    if isinstance(bots, Mapping):
        named = list(bots.items())
    elif isinstance(bots, str | os.PathLike):
        named = [(entry_name(file), load(file)) for file in files_in(Path(bots).expanduser())]
    else:
        named = [(name_of(bot), bot) for bot in items("bots, unless a dict or a folder,", bots, '[my_bot, "medium"]')]
    entries: dict[str, object] = {}
    for name, bot in named:
        entries[unused_name(player_name(str(name)), list(entries))] = bot
    return entries


def files_in(folder: Path) -> list[Path]:
    if not folder.is_dir():
        raise ValueError(f'There is no folder {folder.absolute()}. Give one, or bots such as [my_bot, "medium"].')
    files = [path for path in sorted(folder.iterdir()) if is_code(path) or (is_shown(path) and code_in(path))]
    if len(files) < 2:
        raise ValueError(
            f"The folder {folder.absolute()} needs at least two .py or .ipynb files, and has {len(files)}."
        )
    return files


def is_shown(path: Path) -> bool:
    return not path.name.startswith((".", "__"))


def is_code(path: Path) -> bool:
    return is_shown(path) and bool({".py", ".ipynb"} & {suffix.lower() for suffix in path.suffixes})


def code_in(folder: Path) -> list[Path]:
    """Schools' systems often export a folder for each student."""
    return list(filter(is_code, sorted(folder.glob("*"))))


def entry_name(path: Path) -> str:
    return " ".join((path.name if path.is_dir() else path.stem).split())[:LONGEST_NAME]


def load(file: Path) -> object:
    if len(inside := code_in(file)) > 1:
        return BotError(f"{file.name}/ has {len(inside)} files of code, so it is not clear which is the entry.")
    file, shown = (inside[0], f"{file.name}/{inside[0].name}") if inside else (file, file.name)
    # A function that is copied out of the lesson leaves its import behind.
    names: dict[str, object] = {"__name__": f"<{file.name}>", "__file__": str(file), "fk": sys.modules["farkle_widget"]}
    try:
        parts = read_code(file)
    except UnicodeError:
        return BotError(f"{shown} cannot be read. Save it as UTF-8 text.")
    except (json.JSONDecodeError, LookupError, TypeError, RecursionError):
        return BotError(f"{shown} is not a whole notebook. Save it again from Jupyter.")
    except SyntaxError as error:
        where = f" at line {error.lineno}: {error.text.strip()}" if error.text else ""
        return BotError(f"{shown} is not valid Python ({error.msg}){where}")
    except (OSError, ValueError) as error:
        return BotError(f"{shown} cannot be read. {error}")
    try:
        with watching(), redirect_stdout(io.StringIO()):
            for label, statements in parts:
                Clock().call(lambda code: exec(code, names), compile(ast.Module(statements, []), label, "exec"))
    except (Exception, SystemExit, Stopped) as error:
        return BotError(f"{shown} {explain(error, 'loading, or a minute if it measures bots')}")
    own = [value for value in names.values() if isinstance(value, FunctionType) and value.__globals__ is names]
    if ENTRY in names or len(own) == 1:
        return names[ENTRY] if ENTRY in names else own[0]
    return BotError(f"{shown} has no function named {ENTRY}. Start the bot with: def {ENTRY}(turn):")
