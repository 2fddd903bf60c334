"""Running a student's file from top to bottom, to get its bot and what the teacher should know about it."""

import ast
import codeop
import io
import json
import os
import re
import sys
import warnings
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, redirect_stdout
from functools import partial
from pathlib import Path
from types import FunctionType, ModuleType
from typing import Any, NamedTuple

from ..inputs import show
from .bots import BotError
from .entry_code import (
    DEFINITIONS,
    UnsupportedMagic,
    changed_by,
    looks_unrepeatable,
    names_in,
    parse,
    read_cells,
    set_in_text,
)
from .entry_shortcuts import SHORTCUT, BotLearns, mark_shown_calls, shortcut
from .memory import CONSTANTS, is_library, shared_randomness
from .mistakes import brief, explain
from .watchdog import Clock, TooSlow, watching

ENTRY = "entry"
IMPORTS = (ast.Import, ast.ImportFrom)
GUARD, CHANCE = "the __main__ block", "random numbers"  # what a name may depend on, besides names and cells


class Entry(NamedTuple):
    bot: object  # or the BotError that says why there is none
    folder: str = ""  # where it expects to find its files
    notes: tuple[str, ...] = ()


def load(file: Path, shown: str) -> Entry:
    """`shown` is what messages call the file."""
    try:
        cells, is_notebook = read_cells(file)
    except (UnicodeError, SyntaxError):
        return Entry(BotError(f"{shown} cannot be read. Save it as UTF-8 text."))
    except (json.JSONDecodeError, LookupError, TypeError, RecursionError):
        return Entry(BotError(f"{shown} is not a whole notebook. Save it again from Jupyter."))
    except (OSError, ValueError) as error:
        return Entry(BotError(f"{shown} cannot be read. {error}"))
    try:
        return Run(file, shown, is_notebook, hurried=True).entry(cells)
    except BotLearns:
        return Run(file, shown, is_notebook, hurried=False).entry(cells)


class Run:
    """Every statement is run. Names are followed only to tell whether a cell that fails matters to the entry."""

    def __init__(self, file: Path, shown: str, is_notebook: bool, hurried: bool) -> None:
        self._file, self._shown, self._is_notebook, self._compile = file, shown, is_notebook, codeop.Compile()
        self._names: dict[str, Any] = {
            "__name__": "__main__" if is_notebook else f"<{file.name}>",
            "__file__": str(file),
            "fk": sys.modules["farkle_widget"],  # A function that is copied out of the lesson leaves its import behind.
            SHORTCUT: partial(shortcut, with_bots=hurried),
            **dict.fromkeys(("display", "breakpoint", "get_ipython"), do_nothing),
            **dict.fromkeys(("exit", "quit"), sys.exit),  # Python's own would close the teacher's input.
        }
        self._failures: dict[str, str] = {}  # by place, such as "cell 3"
        self._magics_left_out: list[str] = []
        self._sources: dict[str, set[str]] = {}  # for each name, the names and the failures that it depends on
        self._functions: dict[str, ast.FunctionDef] = {}
        self._left_by_loops: dict[str, str] = {}  # what a loop has left at its last value, and the name that holds it
        self._before_loops: dict[str, object] = {}  # the values to go back to

    def entry(self, cells: list[str]) -> Entry:
        with beside(self._file), watching(), redirect_stdout(io.StringIO()), warnings.catch_warnings():
            warnings.simplefilter("ignore")
            for number, source in enumerate(cells, 1):
                self._run_cell(source, f"cell {number}")
            folder = str(Path.cwd())
        names, failures, shown = self._names, self._failures, self._shown
        names[SHORTCUT] = lambda function: function
        own = [name for name, value in names.items() if isinstance(value, FunctionType) and value.__globals__ is names]
        name = own[0] if len(own) == 1 and ENTRY not in {*names, *self._sources} else ENTRY
        needed = self._reach({name})
        for place, problem in failures.items():
            if not self._is_notebook:
                return Entry(BotError(f"{shown} {problem}"))
            if place in needed:
                return Entry(BotError(f"{shown} has a bot that may depend on {place}, which {problem}"))
        if name not in names:
            return Entry(BotError(f"{shown} has no function named {ENTRY}. Start the bot with: def {ENTRY}(turn):"))
        names |= self._before_loops
        return Entry(names[name], folder, tuple(self._notes(name, needed)))

    def _notes(self, name: str, needed: set[str]) -> Iterator[str]:
        shown = self._shown
        if name != ENTRY:
            yield f"{shown} has no function named {ENTRY}, so its only function, {name}, is entered."
        if GUARD in needed:
            yield f'{shown} is entered without what it sets under if __name__ == "__main__", which is not run.'
        if CHANCE in needed:
            yield f"{shown} seems to use chance or the clock as it loads, so it may give a different bot next time."
        for place, holder in self._left_by_loops.items():
            if holder in needed and place in self._before_loops:
                yield f"{shown} is entered with {place} = {show(self._names[place])}, as before its loop of trials."
            elif holder in needed:
                value = f" = {show(self._names[place])}" if place in self._names else ""
                yield f"{shown} is entered with {place}{value} as a loop left it, at the last value tried."
        if self._magics_left_out:
            yield f"{shown} is entered without running {brief(', '.join(dict.fromkeys(self._magics_left_out)))}."
        for place, problem in self._failures.items():
            yield f"{shown} is entered, but check that its bot does not depend on {place}, which {problem}"

    def _run_cell(self, source: str, place: str) -> None:
        label, clock = f"<{self._file}, {place}>", Clock()
        try:
            statements, left_out = parse(source, label)
        except (SyntaxError, ValueError, RecursionError) as error:
            self._failures[place] = why_not_parsed(error)
            self._depend(set_in_text(source), {place})
            return
        self._magics_left_out += left_out
        for at, statement in enumerate(statements):
            before, generators = dict(self._names), shared_randomness()
            try:
                code = self._compile(mark_shown_calls(statement), label, "exec")  # type: ignore[arg-type]
                clock.call(lambda code: exec(code, self._names), code)
            except (Exception, SystemExit) as error:
                self._failures.setdefault(place, explain(error, "loading, or a minute if it measures bots"))
                # A package that the student has and the teacher lacks need not cost the rest of the cell.
                goes_on = isinstance(statement, IMPORTS) and self._is_notebook and not isinstance(error, TooSlow)
                for lost in [statement] if goes_on else statements[at:]:
                    self._depend(self._changed_by(lost), {place})
                if not goes_on:
                    return
            else:
                self._follow(statement, before)
                if shared_randomness() != generators or self._may_vary(statement):
                    self._depend(self._changed_by(statement), {CHANCE})

    def _may_vary(self, statement: ast.stmt) -> bool:
        if isinstance(statement, DEFINITIONS):
            return False
        used = self._reach(names_in(statement)) & self._functions.keys()
        return any(map(looks_unrepeatable, [statement, *(self._functions[name] for name in used)]))

    def _follow(self, statement: ast.stmt, before: dict[str, object]) -> None:
        """Notes what went into the names that a statement has set."""
        changed, replaced, read = self._changed_by(statement), set[str](), names_in(statement)
        if isinstance(statement, ast.FunctionDef):
            self._functions[statement.name] = statement
        if isinstance(statement, ast.Assign):
            replaced = {target.id for target in statement.targets if isinstance(target, ast.Name)}
            read = names_in(statement.value)
        elif isinstance(statement, (*DEFINITIONS, *IMPORTS)):
            replaced, read = changed, read - changed
        reached = self._reach(read)
        if not any(isinstance(node, (*DEFINITIONS, ast.Lambda)) for node in ast.walk(statement)):
            # A number that has been read is copied, so what later becomes of its name does not matter.
            read = {name for name in reached if not isinstance(self._names.get(name, ()), CONSTANTS)}
        if isinstance(statement, ast.If) and "__name__" in names_in(statement.test) and not self._is_notebook:
            self._depend(changed, {GUARD})
            return
        self._sources |= {name: set() for name in replaced}
        self._depend(changed, read)
        self._follow_loops(statement, changed, ENTRY in reached, before)

    def _follow_loops(self, statement: ast.stmt, changed: set[str], tries: bool, before: dict[str, object]) -> None:
        """A loop that only tries values on the entry does not choose the last, unless the student goes on with it."""
        places = values_tried(statement)
        for place, holder in list(self._left_by_loops.items()):
            if holder in changed and place not in places:
                del self._left_by_loops[place]
                self._before_loops.pop(place, None)
        if tries and not places:
            self._before_loops.clear()
        for place, target in places.items():
            if tries and self._is_notebook and target is None and place in before.keys() - self._left_by_loops.keys():
                self._before_loops[place] = before[place]
            self._left_by_loops[place] = target or place

    def _changed_by(self, statement: ast.stmt) -> set[str]:
        fixed = (*CONSTANTS, tuple, ModuleType, FunctionType)
        mutable = {name: id(value) for name, value in self._names.items() if not isinstance(value, fixed)}
        changed = changed_by(statement, self._functions, set(mutable))
        objects = {mutable[name] for name in changed & mutable.keys()}
        return changed | {alias for alias in mutable if mutable[alias] in objects}

    def _depend(self, names: set[str], sources: set[str]) -> None:
        for name in names:
            self._sources.setdefault(name, set()).update(sources)

    def _reach(self, names: set[str]) -> set[str]:
        while more := {source for name in names for source in self._sources.get(name, ())} - names:
            names = names | more
        return names


def values_tried(loop: ast.stmt) -> dict[str, str | None]:
    """What a loop steps through values: its own variables, and any copy, as in LINES[3] = line, with its first name."""
    if not isinstance(loop, ast.For) or any(isinstance(node, ast.Break) for node in ast.walk(loop)):
        return {}
    own = names_in(loop.target)
    places = dict[str, str | None].fromkeys(sorted(own))
    if isinstance(loop.target, ast.Subscript | ast.Attribute):
        places = {ast.unparse(loop.target): first_name(loop.target)}
    for line in loop.body:
        match line:
            case ast.Assign([target], ast.Name(name)) if name in own and not names_in(target) & own:
                places[ast.unparse(target)] = first_name(target)
            case _:
                places |= values_tried(line)
    # A place that is assigned a second time, as when a worse value is taken back, holds a choice.
    stores = [ast.unparse(node) for node in ast.walk(loop) if isinstance(getattr(node, "ctx", None), ast.Store)]
    return {place: holder for place, holder in places.items() if stores.count(place) == 1}


def first_name(place: ast.expr) -> str:
    return re.split(r"\W", ast.unparse(place))[0]


def why_not_parsed(error: Exception) -> str:
    if isinstance(error, UnsupportedMagic):
        return f"uses {error}, and a contest does not run that."
    if isinstance(error, SyntaxError) and error.text:
        return f"is not valid Python ({error.msg}) at line {error.lineno}: {brief(error.text)}"
    return f"is not valid Python ({brief(getattr(error, 'msg', str(error)))})."


def do_nothing(*_: object, **__: object) -> None:
    pass


@contextmanager
def beside(file: Path) -> Iterator[None]:
    """The file finds its tables and modules. Two students may each have a helper.py, so those are then forgotten."""
    modules, pyplot = set(sys.modules), sys.modules.get("matplotlib.pyplot")
    figures = set(pyplot.get_fignums()) if pyplot else set()
    with ExitStack() as undo:
        undo.callback(os.chdir, Path.cwd())
        undo.callback(setattr, sys, "path", sys.path)
        os.chdir(file.parent)
        sys.path = [*sys.path, str(file.parent)]
        try:
            yield
        finally:
            for name in sys.modules.keys() - modules:
                place = Path(getattr(sys.modules[name], "__file__", None) or "")
                if place.is_relative_to(file.parent) and not is_library(name):
                    del sys.modules[name]
            if pyplot := sys.modules.get("matplotlib.pyplot"):
                for number in set(pyplot.get_fignums()) - figures:
                    pyplot.close(number)
