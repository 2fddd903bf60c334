"""Reading a number as a student writes it: a decimal, a percentage, a fraction or a little arithmetic."""

import ast
import math
import operator
import re
import unicodedata
from contextlib import suppress
from fractions import Fraction
from typing import NamedTuple

LONGEST_ANSWER = 100  # characters
MOST_BITS = 2000  # in a power
SIGNS = str.maketrans(
    {"×": "*", "x": "*", "·": "*", "÷": "/", "\u2044": "/", "−": "-", "–": "-", "^": "**", "√": "sqrt"}
)
OPERATORS = {ast.Add: operator.add, ast.Sub: operator.sub, ast.Mult: operator.mul, ast.Div: operator.truediv}


class WrittenNumber(NamedTuple):
    value: Fraction
    last_place: Fraction  # the size of its last written digit; 0 for a calculation, which claims to be exact

    def scaled(self, by: Fraction) -> "WrittenNumber":
        return WrittenNumber(self.value * by, self.last_place * by)


def parse_answer(answer: object) -> list[WrittenNumber]:
    """1.440 is a decimal in one country and thousands in the next, so an answer can have two readings."""
    found = []
    with suppress(ValueError):  # Python refuses to write out a huge number.
        text = str(float(answer) if isinstance(answer, float) else answer).strip()
        for point, thousands in (".,", ",.") if len(text) <= LONGEST_ANSWER else ():
            with suppress(ValueError, SyntaxError, ArithmeticError):
                found.append(read_number(as_python(text, point, thousands)))
    return found


def as_python(text: str, point: str, thousands: str) -> str:
    text = re.sub(r"(?<![\d.,/])(\d+) ?([¼½¾\u2150-\u215e])", r"(\1+\2)", text)  # 3½ is not 31/2
    text = unicodedata.normalize("NFKC", re.sub("([⁰¹²³⁴⁵⁶⁷⁸⁹]+)", r"^\1", text)).translate(SIGNS)
    mark = rf"[{thousands}\s'\u2019]"
    text = re.sub(rf"(?<![\d.,])[1-9]\d{{0,2}}({mark}\d{{3}})+(?!\d)", lambda number: re.sub(mark, "", number[0]), text)
    if thousands in text:
        raise ValueError
    return " ".join(text.replace(point, ".").split())


def read_number(text: str) -> WrittenNumber:
    if text.endswith("%"):
        return read_number(text[:-1].strip()).scaled(Fraction(1, 100))
    if plain := re.fullmatch(r"-?(?=\.?\d)\d*\.?(\d*)", text):
        return WrittenNumber(Fraction(text), Fraction(1, 10 ** len(plain[1])))
    return WrittenNumber(calculate(ast.parse(text, mode="eval").body), Fraction(0))


def calculate(node: ast.expr) -> Fraction:
    """Nothing is run: only these few kinds of expression are understood."""
    match node:
        case ast.Constant(int() | float() as number):
            return Fraction(str(number))
        case ast.UnaryOp(ast.USub(), inner):
            return -calculate(inner)
        case ast.Call(ast.Name("sqrt"), [inner]):
            return Fraction(math.sqrt(calculate(inner)))
        case ast.BinOp(left, ast.Pow(), right):
            base, power = calculate(left), calculate(right)
            if max(base.numerator.bit_length(), base.denominator.bit_length()) * abs(power) <= MOST_BITS:
                return base ** int(power) if power.denominator == 1 else Fraction(math.pow(base, power))
        case ast.BinOp(left, sign, right) if type(sign) in OPERATORS:
            return Fraction(OPERATORS[type(sign)](calculate(left), calculate(right)))
    raise ValueError
