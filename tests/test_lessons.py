from fractions import Fraction

import pytest

from farkle_widget.lessons import check


@pytest.mark.parametrize(
    "answer", ["5/18", " 60 / 216", 5 / 18, Fraction(5, 18), 0.28, ".278", "0,278", "27.8%", "28 %", 27.8]
)
def test_the_self_check_takes_fractions_decimals_and_percentages(answer):
    assert check("2c", answer)


@pytest.mark.parametrize(
    ("exercise", "answer", "words"),
    [
        ("2c", ..., "three dots"),
        ("2c", "64/216", "Not yet"),
        ("2c", 0.27, "Not yet"),
        ("2c", 0.3, "another digit"),
        ("2c", "13/18", "opposite"),
        ("2c", "1/0", "not a number"),
        ("2c", "lots", "not a number"),
        ("2c", float("nan"), "not a number"),
        ("2g", "1/43", "Not yet"),
        ("2d", 4100, "Close"),
        ("2d", 1296, "Not yet"),
    ],
)
def test_the_self_check_explains_a_wrong_answer(exercise, answer, words):
    verdict = check(exercise, answer)
    assert not verdict
    assert words in repr(verdict)


def test_the_self_check_forgives_rounding():
    assert all([check("1b", 0.38), check("1b", "37%"), check("1c", 1070), check("1c", 1075)])


def test_the_self_check_reads_thousands():
    assert "comma" in repr(check("2d", 4, 96))
    assert all(check("2d", answer) for answer in (4096, "4,096", "4 096", 4096.0))
