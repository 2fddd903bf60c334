"""The numbers that a house may change."""

from dataclasses import dataclass, fields, replace
from functools import lru_cache
from typing import Literal

from ..inputs import one_of, refuse_unknown, show, whole_number, yes_or_no

STEP = 50  # Every score is a multiple of this, so the solver counts in steps.
HIGHEST_TARGET = 50_000
HIGHEST_MINIMUM = 5_000
HIGHEST_COMBINATION = 10_000

COMBINATIONS = ("three_ones", "straight", "three_pairs", "four_and_pair", "two_triplets")


@dataclass(frozen=True)
class Rules:
    """House rules. Points are multiples of 50, and 0 turns a combination off.

    `multiples` scores four, five and six of a kind: "flat" is 1,000, 2,000 and 3,000; "add" is 2, 3 and 4 times the
    triple; "double" is 2, 4 and 8 times the triple; None gives them no score of their own.
    """

    target: int = 10_000
    opening_minimum: int = 300
    last_round: bool = True
    three_ones: int = 1000
    multiples: Literal["flat", "add", "double"] | None = "flat"
    straight: int = 1500
    three_pairs: int = 1500
    four_and_pair: int = 1500
    two_triplets: int = 0

    def __new__(cls, *_: object, **given: object) -> "Rules":
        refuse_unknown("rule", given, [field.name for field in fields(cls)])
        return super().__new__(cls)

    def __post_init__(self) -> None:
        checked: dict[str, object] = {
            "target": whole_number("target", self.target, STEP, HIGHEST_TARGET, STEP),
            "opening_minimum": whole_number("opening_minimum", self.opening_minimum, 0, HIGHEST_MINIMUM, STEP),
            "last_round": yes_or_no("last_round", self.last_round),
        }
        for name in COMBINATIONS:
            checked[name] = whole_number(name, getattr(self, name), 0, HIGHEST_COMBINATION, STEP)
        if self.multiples is not None:
            checked["multiples"] = one_of("multiples (unless None)", self.multiples, ("flat", "add", "double"))
        for name, value in checked.items():
            object.__setattr__(self, name, value)
        object.__setattr__(self, "_hash", hash(tuple(value for value in checked.values() if isinstance(value, int))))

    def __hash__(self) -> int:
        # Rules key the scoring cache, which a simulation consults several times a throw.
        return self._hash  # type: ignore[attr-defined, no-any-return]


STANDARD = Rules()
QUICK = Rules(target=4000)


@lru_cache(maxsize=64)
def without_minimum(rules: Rules) -> Rules:
    return replace(rules, opening_minimum=0)


@lru_cache(maxsize=64)
def shared(rules: Rules) -> Rules:
    """One object for equal rules, which the caches then recognise without comparing every field."""
    return STANDARD if rules == STANDARD else rules


def read_rules(rules: object) -> Rules:
    if rules is None:
        return STANDARD
    if isinstance(rules, Rules):
        return shared(rules)
    raise ValueError(f"rules must be None or a Rules, such as Rules(target=5000), not {show(rules)}.")
