"""Marking an answer given as a fraction, a decimal or a percentage."""

import math
import re
from dataclasses import dataclass
from fractions import Fraction
from typing import NamedTuple

from ..inputs import one_of, show
from ..reports.markup import report, tag
from .questions import QUESTIONS, Question

FORMS = 'Write a fraction, a decimal or a percentage, such as 3/8, 0.375 or "37.5%".'
FRACTION = re.compile(r"(\d{1,15}) */ *(\d{1,15})")
DECIMAL = re.compile(r"(?=[.,]?\d)(\d{0,15})(?:[.,](\d{1,20}))? *(%?)")
THOUSANDS = re.compile(r"(?<![\d.,])[1-9]\d{0,2}(?:[, ]\d{3})+(?![\d,])")
FEWEST_DIGITS = {"chance": 2, "amount": 3}


@dataclass(frozen=True)
class Verdict:
    """Reads as a sentence, and is true for a right answer."""

    right: bool
    words: str

    def __bool__(self) -> bool:
        return self.right

    def __repr__(self) -> str:
        return self.words

    def _repr_html_(self) -> str:
        return report(tag("p", self.words, class_="fk-problem fk-right" if self.right else "fk-problem"))


class Given(NamedTuple):
    value: Fraction
    last_place: Fraction  # the size of its last written digit; 0 for a fraction, which claims to be exact

    def scaled(self, by: Fraction) -> "Given":
        return Given(self.value * by, self.last_place * by)


def read_answer(answer: object, is_chance: bool) -> Given | None:
    text = str(float(answer) if isinstance(answer, float) else answer).strip()
    if not is_chance:  # No chance is in the thousands, so there a comma is a decimal point.
        text = THOUSANDS.sub(lambda number: re.sub("[, ]", "", number[0]), text)
    if (parts := FRACTION.fullmatch(text)) and int(parts[2]):
        return Given(Fraction(int(parts[1]), int(parts[2])), Fraction(0))
    if not (parts := DECIMAL.fullmatch(text)):
        return None
    whole, decimals, percent = parts.groups("")
    given = Given(Fraction(int(whole + decimals)), Fraction(1)).scaled(Fraction(1, 10 ** len(decimals)))
    return given.scaled(Fraction(1, 100)) if percent or (is_chance and given.value > 1) else given


def mark(question: Question, given: Given) -> Verdict:
    truth = float(question.answer())
    miss = abs(float(given.value) - truth)
    if math.isclose(given.value, truth, rel_tol=1e-9):
        return Verdict(True, "✓ Right.")
    if question.kind == "amount" and given.last_place == 1 and given.value % 10 == 0 and given.value >= 1000:
        given = Given(given.value, Fraction(10))  # 1070 is three figures
    if question.kind != "whole":
        # The slack forgives a student who worked from rounded figures.
        if miss <= given.last_place / 2 + 1e-12 or (given.last_place and miss < 5e-4 * truth):
            if given.value / given.last_place >= 10 ** (FEWEST_DIGITS[question.kind] - 1):
                return Verdict(True, f"✓ Right. It is about {truth:,.{4 if truth < 1 else 1}f}.")
            return Verdict(False, "Not precise enough to tell. Give another digit or two.")
        if question.kind == "chance" and abs(1 - given.value - truth) <= given.last_place / 2 + 1e-9:
            return Verdict(False, "✗ That is the chance of the opposite event.")
    if question.kind != "chance" and miss < 0.01 * truth:
        return Verdict(False, "Close. Check the last digits, and do not round yet.")
    return Verdict(False, f"✗ Not yet. {question.nudge}")


def check(exercise: str, answer: object, *after_a_comma: object) -> Verdict:
    """Marks an answer, such as check("2a", "1/3"). A wrong answer gets a nudge, never the solution."""
    question = QUESTIONS[one_of("The exercise", exercise, list(QUESTIONS))]
    if after_a_comma:
        return Verdict(False, "Python reads a comma as the start of another number. Write 1200, or 0.25.")
    if answer is None or answer is ... or str(answer).strip() in ("", "..."):
        return Verdict(False, "Put your answer in place of the three dots, and run the cell again.")
    if (given := read_answer(answer, question.kind == "chance")) is None:
        return Verdict(False, f"{show(answer)} is not a number that this check can read. {FORMS}")
    return mark(question, given)
