"""What dice are worth, and which of a throw's dice may be kept."""

from collections import Counter
from collections.abc import Iterable, Iterator
from functools import lru_cache
from itertools import combinations
from typing import NamedTuple

from ..inputs import items, whole_number
from .rules import GivenRules, Rules, read_rules

Dice = tuple[int, ...]

ALL_DICE = 6
FACES = (1, 2, 3, 4, 5, 6)
NUMBER_WORDS = ("no", "one", "two", "three", "four", "five", "six")


class Reading(NamedTuple):
    """One way to count a set of dice."""

    points: int
    parts: tuple[str, ...]

    def __str__(self) -> str:
        return " + ".join(self.parts)


NOTHING = Reading(0, ())


class Keep(NamedTuple):
    """A scoring set out of a throw."""

    faces: Dice
    points: int
    dice_left: int  # to throw next: six again after hot dice


class Options(NamedTuple):
    """What a throw offers."""

    keeps: dict[Dice, Keep]  # by sorted faces; empty for a Farkle
    best: Keep  # Auto-select's; no faces and no points for a Farkle


def of_a_kind(face: int, count: int, rules: Rules) -> int:
    triple = rules.three_ones if face == 1 else 100 * face
    if count == 3:
        return triple
    if count < 3 or rules.multiples is None:
        return 0
    extra = count - 3
    return {"flat": 1000 * extra, "add": triple * (1 + extra), "double": triple * (1 << extra)}[rules.multiples]


def read_one_face(face: int, count: int, rules: Rules) -> list[Reading]:
    """Every way to use up `count` dice of one face."""
    if count == 0:
        return [NOTHING]
    single = {1: 100, 5: 50}.get(face, 0)
    name = f"a {face}" if count == 1 else f"{NUMBER_WORDS[count]} {face}s"
    ways = [Reading(single * count, (name,))] if single else []
    for size in range(count, 2, -1):
        if points := of_a_kind(face, size, rules):
            for rest in read_one_face(face, count - size, rules):
                ways.append(Reading(points + rest.points, (f"{NUMBER_WORDS[size]} {face}s", *rest.parts)))
    return ways


def read_six_dice(counts: Iterable[int], rules: Rules) -> Reading:
    """The combination that six dice make together; 0 points if there is none."""
    patterns: dict[tuple[int, ...], Reading] = {
        (1, 1, 1, 1, 1, 1): Reading(rules.straight, ("a straight",)),
        (2, 2, 2): Reading(rules.three_pairs, ("three pairs",)),
        (6,): Reading(rules.three_pairs * rules.six_as_pairs, ("three pairs",)),
        (2, 4): Reading(rules.four_and_pair, ("four of a kind and a pair",)),
        (3, 3): Reading(rules.two_triplets, ("two triplets",)),
    }
    return patterns.get(tuple(sorted(counts)), NOTHING)


def read_by_face(faces: Iterable[int], rules: Rules) -> Reading:
    points, parts = 0, list[str]()
    for face, count in Counter(sorted(faces)).most_common():
        if not (ways := read_one_face(face, count, rules)):
            return NOTHING
        best = max(ways, key=lambda way: way.points)
        points += best.points
        parts += best.parts
    return Reading(points, tuple(parts))


def read_short_straights(faces: Dice, rules: Rules) -> Iterator[Reading]:
    for run, points, name in (FACES[:5], rules.low_straight, "low"), (FACES[1:], rules.high_straight, "high"):
        if points and set(run) <= set(faces):
            sixth = read_by_face((Counter(faces) - Counter(run)).elements(), rules)
            if sixth.points or len(faces) == len(run):
                yield Reading(points + sixth.points, (f"a {name} straight", *sixth.parts))


@lru_cache(maxsize=20_000)
def reading(faces: Dice, rules: Rules) -> Reading:
    """The best way to count every one of these dice; 0 points if some die is of no use."""
    ways = [read_by_face(faces, rules), read_six_dice(Counter(faces).values(), rules)]
    best = max(*ways, *read_short_straights(faces, rules), key=lambda way: way.points)
    if rules.no_score and not best.points and len(faces) == ALL_DICE:
        parts = (part for size in range(1, ALL_DICE) for part in combinations(faces, size))
        return (
            best
            if any(reading(part, rules).points for part in parts)
            else Reading(rules.no_score, ("six dice with no score",))
        )
    return best


@lru_cache(maxsize=80_000)  # Room for every throw in every order, so that a simulation never sorts twice.
def options(throw: Dice, rules: Rules) -> Options:
    faces = tuple(sorted(throw))
    if faces != throw:
        return options(faces, rules)
    found = {
        kept: Keep(kept, points, len(faces) - size or ALL_DICE)
        for size in range(1, len(faces) + 1)
        for kept in dict.fromkeys(combinations(faces, size))
        if (points := reading(kept, rules).points)
    }
    best = max(found.values(), key=lambda keep: (keep.points, keep.dice_left), default=Keep((), 0, len(faces)))
    return Options(found, best)


def read_dice(dice: object, what: str = "The dice") -> Dice:
    faces = items(what, dice, "[1, 5, 5]")
    if len(faces) > ALL_DICE:
        raise ValueError(f"{what} can be six faces at most, not {len(faces)}.")
    return tuple(whole_number("A die's face", face, 1, 6) for face in faces)


def spell(faces: Iterable[int]) -> str:
    return "-".join(map(str, faces))


def score(dice: Iterable[int], rules: GivenRules = None) -> int:
    """The points for keeping these dice; 0 unless every die scores."""
    return reading(read_dice(dice), read_rules(rules)).points


def keeps(roll: Iterable[int], rules: GivenRules = None) -> dict[Dice, int]:
    """Every set that may be kept from a throw, as {sorted faces: points}."""
    return {faces: keep.points for faces, keep in options(read_dice(roll), read_rules(rules)).keeps.items()}


def best_keep(roll: Iterable[int], rules: GivenRules = None) -> Dice:
    """Auto-select's sorted faces: the most points, then the most dice to roll. () for a Farkle."""
    return options(read_dice(roll), read_rules(rules)).best.faces
