"""Asking a bot for its move, and explaining what went wrong when it has none."""

import random
import re
import traceback
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from ..engine.scoring import Dice, Keep, read_dice, spell
from ..engine.state import Action, Move, State, why_not_kept
from ..inputs import show, suggestion
from ..solver.advice import Advice
from .turn import Turn, describe

BotFunction = Callable[[Turn], object]

ACTIONS: dict[str, Action] = {"bank": "bank", "roll": "roll"}
MOVES = (Move, Advice)
ANSWERS = 'A bot must return "bank", "roll" or Move(keep, action).'


class BotError(ValueError):
    """A bot made a mistake. The message says which bot, where, and how to mend it."""

    culprit: "Bot | None" = None


@dataclass(eq=False)
class Bot:
    """A player in code. It draws one of its styles for each turn; all but Easy have just one."""

    name: str
    styles: Sequence[BotFunction]
    weights: Sequence[int] = (1,)
    built_in: bool = False
    # For the watchdog: the position being thought about, and how many have been.
    pondering: State | None = None
    questions: int = 0

    def style(self, chance: random.Random) -> BotFunction:
        return chance.choices(self.styles, self.weights)[0] if len(self.styles) > 1 else self.styles[0]

    def decide(self, style: BotFunction, turn: Turn) -> tuple[Keep, Action]:
        """A legal move. Banking below the opening minimum becomes rolling on."""
        state = self.pondering = turn._state
        self.questions += 1
        try:
            answer = style(turn)
        except (Exception, SystemExit) as error:
            raise self.mistake(state, explain_exception(error)) from error
        finally:
            self.pondering = None
        try:
            keep, action = read_answer(answer, turn)
        except ValueError as error:
            raise self.mistake(state, str(error)) from None
        return keep, action if action == "roll" or (keep.faces, action) in state.legal_moves else "roll"

    def mistake(self, state: State, problem: str) -> BotError:
        error = BotError(f"{self.name} {problem}\nThe position: {describe(state)}.")
        error.culprit = self
        return error

    def never_banks(self, example: State) -> BotError:
        advice = 'Make it return "bank" when turn.points is high enough.'
        when = f" with the {example.least_bank:,} that a first bank needs" if example.least_bank else ""
        return self.mistake(example, f"never banks{when}, so each of its turns ends in a Farkle. {advice}")


def read_answer(answer: object, turn: Turn) -> tuple[Keep, Action]:
    if not isinstance(answer, MOVES):
        return turn._best, read_action(answer)
    state = turn._look_at_dice()  # A bot that names dice depends on the throw, whether or not it looked.
    allowed = turn._keeps
    try:
        keep = allowed[answer.keep]
    except (KeyError, TypeError):
        keep = find_keep(answer.keep, state, allowed)
    return keep, read_action(answer.action)


def find_keep(wanted: object, state: State, allowed: dict[Dice, Keep]) -> Keep:
    try:
        faces = tuple(sorted(read_dice(wanted, "keep")))
    except ValueError as error:
        raise ValueError(f"returned a Move that makes no sense. {error}") from None
    if faces not in allowed:
        choices = ", ".join(map(spell, allowed))
        raise ValueError(f"kept the wrong dice. {why_not_kept(state, faces)} It could keep any one of: {choices}.")
    return allowed[faces]


def read_action(answer: object) -> Action:
    if isinstance(answer, str) and (action := ACTIONS.get(answer) or ACTIONS.get(answer.strip().casefold())):
        return action
    if answer is None:
        raise ValueError(f"returned None. Does every path through it end in a return, and not a print? {ANSWERS}")
    if not isinstance(answer, str) and str(answer) in ("True", "False"):  # NumPy's truth values too
        raise ValueError(f'returned {answer}. To turn a test into a move, write: return "bank" if test else "roll"')
    raise ValueError(f"returned {show(answer)}.{suggestion(answer, ACTIONS)} {ANSWERS}")


def explain_exception(error: BaseException) -> str:
    where = ""
    if frames := traceback.extract_tb(error.__traceback__)[1:]:  # The first frame is our own call.
        where = f" at line {frames[0].lineno}" + (f" ({frames[0].line})" if frames[0].line else "")
    if isinstance(error, AttributeError) and re.search("setter|can't set|Turn' object has no attribute", str(error)):
        return f"tried to change the turn{where}. A bot can only look: copy the value into a variable of your own."
    return f"stopped with an error{where}. {type(error).__name__}: {error}"
