"""A bot written out as a table, which is possible when its answer depends on the turn alone."""

import heapq
import random
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import cached_property, lru_cache

from ..engine.rules import Rules
from ..engine.scoring import ALL_DICE, Dice, Keep, options
from ..engine.state import State
from ..play.bots import Bot, BotFunction
from ..play.turn import Turn
from ..solver.advice import practice_turn
from ..solver.odds import throws
from .sampling import shared_randomness

# A turn counts as banked on reaching a position less likely than this. Asking about every throw is slow, so
# a bot that reads the dice is cut off sooner; its expected points are still right to five decimals.
TOO_RARE, TOO_RARE_THROW_BY_THROW = 1e-13, 1e-10
SECOND_OPINIONS = 3000


class NeedsSimulation(Exception):
    """No table can describe this bot. The message says why."""


# (points, dice): the moment before a throw; or, with 0 dice, the end of a turn that scored those points.
Node = tuple[int, int]
FIRST_THROW, FARKLE = (0, ALL_DICE), (0, 0)


@dataclass(slots=True)
class Branch:
    """The throws that lead to one node."""

    chance: float = 0.0
    throws: list[Dice] = field(default_factory=list)

    def add(self, chance: float, throws: Iterable[Dice]) -> None:
        self.chance += chance
        self.throws += throws


class WatchedTurn(Turn):
    __slots__ = ("saw_dice", "saw_scores")

    def __init__(self, state: State) -> None:
        Turn.__init__(self, state)
        self.saw_dice = self.saw_scores = False

    def _look_at_dice(self) -> State:
        self.saw_dice = True
        return self._state

    def _look_at_scores(self) -> State:
        self.saw_scores = True
        return self._state

    def _look_at_everything(self) -> State:
        self.saw_dice = self.saw_scores = True
        return self._state


@lru_cache(maxsize=256)
def lookalikes(dice: int, rules: Rules) -> list[tuple[Keep, float, list[Dice]]]:
    """Throws grouped by Auto-select's points and dice left, with each group's chance.

    Modest, common throws come first, so that an error message shows an everyday position.
    """
    ways, groups = throws(dice), defaultdict(list)
    for throw in sorted(ways, key=lambda throw: (options(throw, rules).best.points, -ways[throw])):
        best = options(throw, rules).best
        groups[best._replace(faces=())].append(throw)
    return [(best, sum(map(ways.__getitem__, group)) / 6**dice, group) for best, group in groups.items()]


class Table:
    """One style's moves, found by asking as positions come up.

    A table for the opening turn hands over to the usual one once the minimum is reached.
    """

    def __init__(self, bot: Bot, style: BotFunction, rules: Rules, usual: "Table | None", racing: bool) -> None:
        self._bot, self._style, self._usual, self._racing = bot, style, usual, racing
        self._start = practice_turn(rules, on_board=usual is None)
        self._asked: list[tuple[State, Node]] = []
        self._blind_answers: dict[Node, Node] = {}  # by the points and dice left that the bot was shown
        self._branches: dict[Node, dict[Node, Branch]] = {}
        self._reads_dice = False

    def branches(self, node: Node) -> dict[Node, Branch]:
        """Where the next throw and the bot's answer to it can lead."""
        if self._usual and node[0] >= self._start.least_bank:
            return self._usual.branches(node)
        if node not in self._branches:
            self._branches[node] = self._explore(*node)
        return self._branches[node]

    def _explore(self, points: int, dice: int) -> dict[Node, Branch]:
        rules, scores, turn, ends_at = self._start[:4]
        ways, orders = throws(dice), 6**dice
        found: dict[Node, Branch] = defaultdict(Branch)
        for best, chance, group in lookalikes(dice, rules):
            shown = points + best.points, best.dice_left
            to = self._blind_answers.get(shown) if best.points else FARKLE
            for throw in () if to else group:
                state = State(rules, scores, turn, ends_at, points, (), throw)
                answer, saw_dice = self._ask(state)
                if len(self._asked) < SECOND_OPINIONS or not saw_dice:
                    self._asked.append((state, answer))
                if not saw_dice and throw is group[0]:
                    to = self._blind_answers[shown] = answer
                    break
                self._reads_dice = True
                found[answer].add(ways[throw] / orders, (throw,))
            if to:
                found[to].add(chance, group)
        return found

    def _ask(self, state: State) -> tuple[Node, bool]:
        """Where the bot's move leads, and whether it looked at the dice to choose it."""
        turn = WatchedTurn(state)
        keep, action = self._bot.decide(self._style, turn)
        if turn.saw_scores and self._racing:
            raise NeedsSimulation(f"{self._bot.name} looks at the scores")
        return (state.turn_points + keep.points, keep.dice_left if action == "roll" else 0), turn.saw_dice

    def distribution(self) -> dict[int, float]:
        """{points: chance} for one turn. Points only grow, so nodes are taken from the lowest up."""
        shared = shared_randomness()
        chances: dict[Node, float] = defaultdict(float, {FIRST_THROW: 1.0})
        waiting, cut_short = [FIRST_THROW], []
        while waiting:
            node = heapq.heappop(waiting)
            reached = chances.pop(node)
            if reached < (TOO_RARE_THROW_BY_THROW if (self._usual or self)._reads_dice else TOO_RARE):
                cut_short.append((node[0], reached))
                continue
            for to, branch in self.branches(node).items():
                if to[1] and to not in chances:
                    heapq.heappush(waiting, to)
                chances[to] += reached * branch.chance
        if not self._bot.built_in and (shared_randomness() != shared or self._changes_its_mind()):
            raise NeedsSimulation(f"{self._bot.name} is random or remembers earlier throws")
        if chances.keys() == {FARKLE}:
            examples = (state for state, _ in (self._usual or self)._asked if state.turn_points >= 500)
            raise self._bot.never_banks(next(examples, self._asked[-1][0])._replace(scores=self._start.scores))
        for points, reached in cut_short:
            chances[points, 0] += reached
        return {points: chance for (points, _), chance in chances.items()}

    def _changes_its_mind(self) -> bool:
        again = random.Random(0).choices(self._asked, k=SECOND_OPINIONS)
        return any(self._ask(state)[0] != answer for state, answer in again)


class Policy:
    """All of a bot's tables. Using one raises NeedsSimulation as soon as the bot proves not to fit a table."""

    def __init__(self, bot: Bot, rules: Rules, racing: bool = True) -> None:
        self.bot, self.rules = bot, rules
        self.weights = [weight / sum(bot.weights) for weight in bot.weights]
        self.usual = [Table(bot, style, rules, None, racing) for style in bot.styles]
        self.opening = self.usual
        if rules.opening_minimum:
            pairs = zip(bot.styles, self.usual, strict=True)
            self.opening = [Table(bot, style, rules, usual, racing) for style, usual in pairs]

    @cached_property
    def usual_turn(self) -> dict[int, float]:
        return self._mix(self.usual)

    @cached_property
    def opening_turn(self) -> dict[int, float]:
        return self._mix(self.opening)

    def _mix(self, tables: list[Table]) -> dict[int, float]:
        mixed: dict[int, float] = defaultdict(float)
        for table, weight in zip(tables, self.weights, strict=True):
            for points, chance in table.distribution().items():
                mixed[points] += weight * chance
        return dict(sorted(mixed.items()))


def tabulate(bot: Bot, rules: Rules) -> Policy:
    """A policy whose likely positions have all been asked, so that mistakes come out now."""
    policy = Policy(bot, rules)
    _ = policy.usual_turn, policy.opening_turn
    return policy
