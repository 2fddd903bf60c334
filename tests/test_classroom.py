import csv
import io
from fractions import Fraction
from pathlib import Path

import pytest
from helpers import ask, play_out

import farkle_widget as fk
from farkle_widget.lessons import check


def join(name, **link):
    room = fk.Classroom()
    ask(room.children[0], "hello", **link or {"seed": "Period 3"})
    ask(room.children[0], "join", name=name)
    return room.children[1]


def test_the_leaderboard_shows_first_attempts_and_one_line_per_student():
    first = play_out(join("Ana"), 2000).scores["Ana"]
    best = play_out(join("ana "), 300).scores["ana"]
    join("Ben").roll()
    play_out(join("Ben"))
    join("Cy").roll()
    results = fk.class_results("period 3")
    assert results.scores == {"Ben": best, "Ana": first}
    assert results.to_dataframe()[["rank", "best", "attempt"]].values.tolist() == [[1, best, 2], [2, best, 1]]
    assert "1 still playing" in repr(results)
    assert "restarted" in results._repr_html_()
    assert results.plot().has_data()


def test_names_stay_text():
    names = ["<b>", "=1+1", "+1", "@a", "Lee, Jo", 'say "hi"', "Zoë", "李明", "مريم"]
    for name in names:
        play_out(join(name))
    results = fk.class_results("period 3")
    results.to_csv("class.csv")
    rows = csv.DictReader(io.StringIO(Path("class.csv").read_text(encoding="utf-8-sig")))
    assert {row["name"] for row in rows} == {"<b>", "'=1+1", "'+1", "'@a", *names[4:]}
    assert "<bdi>&lt;b&gt;</bdi>" in results._repr_html_()


def test_the_link_chooses_the_game_and_the_coach_is_locked_away():
    daily, free = join("Ana", daily="1"), join("Ben", daily=None)
    assert (daily.mode, daily.seed, daily.hints, free.mode) == ("daily", None, False, "classic")


def test_the_projector_is_sent_results_only_when_they_change():
    (desk,) = fk.Classroom(seed="Period 3").children
    empty = ask(desk, "results", seen=None)["data"]
    assert "Nobody has finished" in empty["html"]
    assert ask(desk, "results", seen=empty["version"])["data"] is None
    play_out(join("Ana"))
    assert "Ana" in ask(desk, "results", seen=empty["version"])["data"]["csv"]


def test_an_empty_name_is_refused():
    room = fk.Classroom()
    assert "empty" in ask(room.children[0], "join", name="  ")["error"]
    assert len(room.children) == 1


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
