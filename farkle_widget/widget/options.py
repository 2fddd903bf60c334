"""The kinds of trait that FarkleWidget is made of."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any, TypeVar

import traitlets

from ..engine.dice import read_seed
from ..engine.scoring import ALL_DICE
from ..engine.state import IllegalMove, State, may_select, why_not_kept
from ..inputs import LONGEST_NAME, items, plain_text, whole_number, yes_or_no
from ..records.store import records_path
from .messages import Hello

Value = TypeVar("Value")


class Unsaid(str):
    """A default, told apart from the same word given on purpose."""


class UnsaidNumber(int):
    pass


class OptionError(ValueError, traitlets.TraitError):
    """Callers may expect either kind."""


class Option(traitlets.TraitType[Value, object]):
    """A trait that is tidied, or refused, by a plain function before anything changes."""

    def __init__(self, read: Callable[[object], Value], default: Value) -> None:
        super().__init__(default_value=default)
        self._read = read

    def validate(self, owner: Any, value: object) -> Value:
        try:
            tidied = self._read(value)
            owner._check_option(self.name, tidied)
        except ValueError as error:
            raise OptionError(str(error)) from None
        return tidied


class IllegalSelection(IllegalMove, traitlets.TraitError):
    """Callers may expect either kind."""


class Selection(traitlets.TraitType[list[int], object]):
    """Positions of dice on the table. As with a tap, they must be part of some scoring set."""

    def make_dynamic_default(self) -> list[int]:
        return []

    def validate(self, owner: Any, value: object) -> list[int]:
        try:
            return read_selection(value, owner._hand.game.state)
        except ValueError as error:
            raise IllegalSelection(str(error)) from None


def read_selection(value: object, state: State) -> list[int]:
    listed = items("selection", value, "[0, 2]")
    if listed and not state.dice:
        raise IllegalMove(why_not_kept(state, ()))
    chosen = [
        whole_number("A selected die's position", index, 0, len(state.dice) - 1) for index in listed[: ALL_DICE + 1]
    ]
    if len(set(chosen)) < len(chosen):
        raise IllegalMove(f"The selection {chosen} names a die twice.")
    if not may_select(state, faces := tuple(state.dice[index] for index in chosen)):
        raise IllegalMove(why_not_kept(state, faces))
    return sorted(chosen)


def switch(name: str, default: bool) -> Option[bool]:
    return Option(partial(yes_or_no, name), default).tag(sync=True)


def read_title(title: object) -> str:
    return "" if title is None else plain_text("title", title, LONGEST_NAME)


def read_records(records: object) -> Path | None:
    return None if records is None else records_path(records)


def link_options(hello: Hello) -> dict[str, object]:
    """The options that a page's ?daily=1 or ?seed= asks for. Either means ten solo turns."""
    if (seed := read_seed(hello.seed)) is not None:
        return {"seed": seed, "mode": "daily"}
    return {"mode": "daily"} if str(hello.daily).casefold() in ("1", "true", "yes") else {}
