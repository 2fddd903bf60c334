"""What a bot is shown."""

from typing import TYPE_CHECKING, NoReturn

from ..engine.rules import Rules
from ..engine.scoring import ALL_DICE, Dice, options, spell
from ..engine.state import State
from ..inputs import suggestion


class Turn:
    """A throw waiting for a decision. The first four fields assume that Auto-select's dice are kept."""

    __slots__ = ("_best", "_keeps", "_state")

    def __init__(self, state: State) -> None:
        self._state = state
        self._keeps, self._best = options(state.dice, state.rules)

    @property
    def points(self) -> int:
        """What banking now would add to the score."""
        return self._state.turn_points + self._best.points

    @property
    def dice_left(self) -> int:
        """How many dice rolling would throw: 6 on hot dice."""
        return self._best.dice_left

    @property
    def hot_dice(self) -> bool:
        return self._best.dice_left == ALL_DICE

    @property
    def can_bank(self) -> bool:
        """False while the opening minimum stands in the way."""
        return (self._best.faces, "bank") in self._state.legal_moves

    @property
    def rules(self) -> Rules:
        return self._state.rules_in_force

    @property
    def throw(self) -> Dice:
        """The faces on the table, sorted."""
        return tuple(sorted(self._look_at_dice().dice))

    @property
    def points_before(self) -> int:
        """The points from this turn's earlier throws."""
        return self._look_at_dice().turn_points

    @property
    def scores(self) -> tuple[int, ...]:
        """Banked totals: mine, then the rivals' in the order of play. Alone, a bot is shown a level rival."""
        scores = self._look_at_scores().scores_from_mover
        return scores if len(scores) > 1 else scores * 2

    @property
    def my_score(self) -> int:
        return self.scores[0]

    @property
    def rival_score(self) -> int:
        """The best rival's total."""
        return max(self.scores[1:])

    @property
    def last_round(self) -> bool:
        return self._look_at_scores().last_round

    # The arena overrides these to learn what a bot's answer depends on.
    def _look_at_dice(self) -> State:
        return self._state

    def _look_at_scores(self) -> State:
        return self._state

    def _look_at_everything(self) -> State:
        return self._state

    def __repr__(self) -> str:
        return f"Turn({describe(self._state)})"

    if not TYPE_CHECKING:  # Hidden from the type checker, which would otherwise accept any field.

        def __getattr__(self, name: str) -> NoReturn:
            raise AttributeError(f"turn has no {name!r}.{suggestion(name, FIELDS)} Its fields are {', '.join(FIELDS)}.")


FIELDS = [name for name, member in vars(Turn).items() if isinstance(member, property)]


def describe(state: State) -> str:
    turn = Turn(state)
    scores = "" if state.solo else f", scores={turn.scores}, last_round={turn.last_round}"
    return f"throw {spell(turn.throw)}, points={turn.points}, dice_left={turn.dice_left}{scores}"
