"""What dice are worth, and which of a throw's dice may be kept."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from itertools import combinations
from typing import NamedTuple

from ..inputs import items, whole_number
from .rules import FACES, MOST_DICE, SINGLES, Rules

Dice = tuple[int, ...]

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
    dice_left: int  # to throw next: all of them after hot dice


class ThrowOptions(NamedTuple):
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
    single = SINGLES.get(face, 0)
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
        (6,): Reading(rules.three_pairs if rules.six_as_pairs else 0, ("three pairs",)),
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


def read_five_dice(five: Dice, rules: Rules) -> Reading:
    """The combination that five sorted dice make together; 0 points if there is none."""
    if sorted(Counter(five).values()) == [2, 3]:
        return Reading(rules.full_house, ("a full house",))
    low, high = Reading(rules.low_straight, ("a low straight",)), Reading(rules.high_straight, ("a high straight",))
    return low if five == FACES[:5] else high if five == FACES[1:] else NOTHING


def read_five_and_a_sixth(faces: Dice, rules: Rules) -> Iterator[Reading]:
    for five in dict.fromkeys(combinations(sorted(faces), 5)):
        if (together := read_five_dice(five, rules)).points:
            sixth = read_by_face((Counter(faces) - Counter(five)).elements(), rules)
            if sixth.points or len(faces) == len(five):
                yield Reading(together.points + sixth.points, together.parts + sixth.parts)


@lru_cache(maxsize=20_000)
def reading(faces: Dice, rules: Rules) -> Reading:
    """The best way to count every one of these dice; 0 points if some die is of no use."""
    ways = [read_by_face(faces, rules), read_six_dice(Counter(faces).values(), rules)]
    best = max(*ways, *read_five_and_a_sixth(faces, rules), key=lambda way: way.points)
    if rules.no_score and not best.points and len(faces) == rules.dice:
        parts = (part for size in range(1, rules.dice) for part in combinations(faces, size))
        if not any(reading(part, rules).points for part in parts):
            return Reading(rules.no_score, (f"{NUMBER_WORDS[rules.dice]} dice with no score",))
    return best


@lru_cache(maxsize=80_000)  # Room for every throw in every order, so that a simulation never sorts twice.
def options(throw: Dice, rules: Rules) -> ThrowOptions:
    faces = tuple(sorted(throw))
    if faces != throw:
        return options(faces, rules)
    found = {
        kept: Keep(kept, points, len(faces) - size or rules.dice)
        for size in range(1, len(faces) + 1)
        for kept in dict.fromkeys(combinations(faces, size))
        if (points := reading(kept, rules).points)
    }
    best = max(found.values(), key=lambda keep: (keep.points, keep.dice_left), default=Keep((), 0, len(faces)))
    return ThrowOptions(found, best)


def read_dice(dice: object, what: str = "The dice", most: int = MOST_DICE) -> Dice:
    faces = items(what, dice, "[1, 5, 5]")
    if len(faces) > most:
        raise ValueError(f"{what} can be {NUMBER_WORDS[most]} faces at most, not {len(faces)}.")
    return tuple(whole_number("A die's face", face, 1, 6) for face in faces)


def positions(dice: Sequence[int], faces: Sequence[int]) -> list[int]:
    """Where these faces lie on the table; of equal dice, the leftmost."""
    return [index for index, face in enumerate(dice) if dice[:index].count(face) < faces.count(face)]


def spell(faces: Iterable[int]) -> str:
    return "-".join(map(str, faces))
