"""A game as data: its set-up, and a list of what happened.

The board's playback, the log, saved games, codes, the records and the review all read this one value.
"""

from dataclasses import dataclass, field
from itertools import takewhile
from typing import Literal, NamedTuple

from .dice import Due
from .scoring import Dice, spell
from .setup import Setup
from .state import IllegalMove, Move, State, land, play, why_not_thrown

# What is neither a throw nor a move. "coach" is the first sight of the coach's odds.
Aside = Literal["minimum off", "minimum on", "hint", "coach"]
ASIDES: tuple[Aside, ...] = ("minimum off", "minimum on", "hint", "coach")


class Event(NamedTuple):
    kind: Literal["throw", "farkle", "roll", "bank"] | Aside
    dice: Dice  # the faces thrown, or for a move the faces kept
    before: State
    after: State
    due: Due | None = None  # which throw this was

    @property
    def seat(self) -> int:
        return self.before.seat

    @property
    def is_throw(self) -> bool:
        return self.due is not None

    @property
    def ends_turn(self) -> bool:
        return self.kind in ("bank", "farkle")

    @property
    def banked(self) -> int:
        return self.after.scores[self.seat] - self.before.scores[self.seat]


@dataclass
class Transcript:
    """Events are added only by way of the rules, so a transcript is always a legal game."""

    setup: Setup
    events: list[Event] = field(default_factory=list)

    @property
    def state(self) -> State:
        return self.events[-1].after if self.events else self.setup.opening

    @property
    def plays(self) -> list[Event]:
        """The throws and the moves."""
        return [event for event in self.events if event.kind not in ASIDES]

    @property
    def started(self) -> bool:
        return any(event.kind not in ASIDES for event in self.events)

    @property
    def hints(self) -> int:
        return sum(event.kind == "hint" for event in self.events)

    @property
    def coached(self) -> bool:
        return any(event.kind == "coach" for event in self.events)

    @property
    def minimum_off(self) -> bool:
        """Whether any of the game was played without its opening minimum."""
        return any(event.before.rules_in_force != event.before.rules for event in self.plays)

    @property
    def due(self) -> Due:
        """The next throw."""
        state = self.state
        last = next((event.due for event in reversed(self.events) if event.due), Due(0, 0, 0, 0, 0))
        in_turn = last.in_turn + 1 if state.turn_points else 1
        return Due(state.dice_to_throw, last.in_game + 1, state.seat + 1, state.round, in_turn, state.rules.die)

    @property
    def undo_point(self) -> int | None:
        """How many events there were before a person's last bank, or last throw with the move that led to it."""
        people = {0, *(seat for seat, rival in enumerate(self.setup.rivals, 1) if rival.kind == "human")}
        for place, event in reversed(list(enumerate(self.events))):
            starts_turn = event.is_throw and not event.before.turn_points
            if event.seat in people and (starts_turn or event.kind in ("roll", "bank")):
                return place
        return None

    def throw(self, dice: Dice) -> None:
        state, due = self.state, self.due
        if state.finished or state.dice:
            raise IllegalMove(why_not_thrown(state, dice))
        if (fixed := self.setup.fixed_throw(due)) not in (None, dice):
            raise IllegalMove(f"Throw {due.in_game} of these dice is {spell(fixed or ())}, not {spell(dice)}.")
        after = land(state, dice)
        self.events.append(Event("throw" if after.dice else "farkle", dice, state, after, due))

    def move(self, move: Move) -> None:
        state, faces = self.state, tuple(sorted(move.keep))
        self.events.append(Event(move.action, faces, state, play(state, Move(faces, move.action))))

    def note(self, aside: Aside) -> None:
        state = self.state
        if state.finished:
            raise IllegalMove("The game is over.")
        minimum_on = {"minimum off": False, "minimum on": True}.get(aside, state.minimum_on)
        self.events.append(Event(aside, (), state, state._replace(minimum_on=minimum_on)))

    def note_hint(self) -> None:
        """Asking twice about one throw is one hint."""
        since_the_throw = takewhile(lambda event: not event.is_throw, reversed(self.events))
        if not any(event.kind == "hint" for event in since_the_throw):
            self.note("hint")
