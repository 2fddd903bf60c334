"""A contest from a folder of what students hand in."""

import json
from pathlib import Path

import pytest
from helpers import PROJECT, banks_at

import farkle_widget as fk
from farkle_widget.play.entries import load

SIMPLE = 'def entry(turn):\n    return "bank" if turn.points >= {} else "roll"\n'


def notebook(*cells):
    return json.dumps({"cells": [{"cell_type": "code", "source": cell.splitlines(keepends=True)} for cell in cells]})


def hand_in(files):
    Path("entries").mkdir()
    for name, content in files.items():
        Path("entries", name).write_bytes(content if isinstance(content, bytes) else content.encode())
    return Path("entries")


def test_each_file_is_an_entry_and_those_that_do_not_load_are_reported(impatient):
    lesson = (PROJECT / "examples/lessons/5_bot_contest.ipynb").read_text(encoding="utf-8")
    hand_in(
        {
            "Ana.py": SIMPLE.format(300),
            "Ana.ipynb": lesson,
            "Zoë  B..PY": "\ufeff# Zoë\r\n" + SIMPLE.format(400).replace("entry", "my_bot").replace("\n", "\r\n"),
            "colon.py": "def entry(turn)\n    return 'bank'",
            "crash.py": "x = 1\nimport no_such_module",
            "loop.py": "while True:\n    pass",
            "quits.py": "raise SystemExit",
            "nothing.py": "def one(turn): ...\ndef two(turn): ...",
            "wrong.py": "def entry(turn):\n    return roll",
            "wide.py": SIMPLE.format(300).encode("utf-16"),
            "cut.ipynb": lesson[:500],
            "list.ipynb": "[]",
            "notepad.py.txt": SIMPLE.format(300),
            "._Ana.py": b"\0\5",
            "README.md": "Hand in here.",
        }
    )
    result = fk.tournament("entries/")
    assert result.ranks["Ana"] == result.ranks["Ana 2"] != result.ranks["Zoë B."]
    expected = fk.tournament({"a": banks_at(300), "z": banks_at(400)}).grid["a"]["z"]
    assert result.grid["Ana"]["Zoë B."] == pytest.approx(expected)
    causes = {
        "colon": "not valid Python (expected ':') at line 1: def entry(turn)",
        "crash": "At line 2: import no_such_module",
        "loop": "took too long",
        "quits": "SystemExit",
        "nothing": "no function named entry",
        "wrong": "At line 2: return roll",
        "wide": "UTF-8",
        "cut": "not a whole notebook",
        "list": "not a whole notebook",
        "notepad.py": "must end in .py or .ipynb",
    }
    assert set(result.errors) == set(causes)
    assert [name for name, cause in causes.items() if cause not in result.errors[name]] == []


def test_only_what_the_entry_needs_is_run_from_a_notebook():
    cells = notebook(
        "%matplotlib inline\n!touch ran\nimport farkle_widget as fk\nfrom math import *",
        "open('ran', 'w')\nfk.tournament('entries/')\nanswer = fk.nonsense",
        "lessons.check('5a', 4 83)",
        "LINES = {}\nfor dice in range(1, 7):\n    LINES[dice] = 100\nLINES.update({1: 150})",
        "def prepare():\n    LINES[2] = 200\nprepare()",
        SIMPLE.format(1000),
        "def line(turn):\n    return LINES[turn] + floor(0.5) + fk.score([1])\n"
        "def entry(turn):\n    return line(turn)\nentry(0)",
    )
    entry = load(hand_in({"Ana.ipynb": cells}) / "Ana.ipynb")
    assert ([entry(dice) for dice in (1, 2, 3)], Path("ran").exists()) == ([250, 300, 200], False)


def test_the_worked_solution_is_a_good_entry():
    assert fk.expected_points(load(PROJECT / "examples/solutions/5_bot_contest.ipynb")) > 570


def test_a_mistake_in_a_notebooks_entry_is_not_passed_over():
    cells = notebook(SIMPLE.format(300), "def entry(turn):\nreturn 'bank'")
    assert "not valid Python" in str(load(hand_in({"Ana.ipynb": cells}) / "Ana.ipynb"))


def test_a_missing_or_empty_folder_is_named():
    with pytest.raises(ValueError, match=r"There is no folder .*entries"):
        fk.tournament("entries")
    with pytest.raises(ValueError, match=r"at least two \.py or \.ipynb files, and has 0"):
        fk.tournament(hand_in({}))


def test_scratch_work_after_the_entry_is_left_out(capsys):
    line = "for LINE in 300, 450:\n    print(LINE)"
    cells = notebook(line, "def entry(turn):\n    return LINE + EXTRA\nentry(0)", "LINE = 5000", "EXTRA = 1")
    assert (load(hand_in({"Hal.ipynb": cells}) / "Hal.ipynb")(None), capsys.readouterr().out) == (451, "")


SWEEP = "for LINE in 200, 1000:\n    entry(0)"


@pytest.mark.parametrize(
    ("cells", "line"),
    [
        ([SWEEP], 350),
        ([SWEEP, "LINE = 400"], 400),
        ([SWEEP, "entry(0)"], 1000),
        ([SWEEP + "\n    break"], 200),
        (["best = 0\nfor LINE in 500, 200:\n    best = max(best, entry(0))", "LINE = best"], 500),
        (["for line in 200, 1000:\n    LINE = line\n    entry(0)", "LINE = 450"], 450),
    ],
)
def test_trying_out_values_in_a_loop_does_not_choose_the_last(cells, line):
    code = notebook("LINE = 350\ndef entry(turn):\n    return LINE", *cells)
    assert load(hand_in({"Hal.ipynb": code}) / "Hal.ipynb")(None) == line


def test_a_cell_is_not_run_for_sharing_a_name_with_the_entrys_own_variables():
    cells = notebook(
        "points = int(input('Guess?'))",
        "turn = 1 / 0",
        "def twice(a, a): ...",
        "line, extra = 300, 5",
        "[1 / 0 for line in range(3)]",
        "def show():\n    line = 1 / 0\n    return line\nshow()",
        "def entry(turn, extra=extra):\n    points = turn + extra\n    return sum(points + line for _ in 'a')",
    )
    assert load(hand_in({"Ana.ipynb": cells}) / "Ana.ipynb")(50) == 355


@pytest.mark.parametrize("broken", ["def line(turn)\n    return 300", "line = {1: 300"])
def test_a_mistake_in_a_cell_that_the_entry_needs_is_the_one_reported(broken):
    folder = hand_in(
        {
            "Ana.ipynb": notebook(broken, "def entry(turn):\n    return line"),
            "Ben.ipynb": notebook(broken, "line = 300\ndef entry(turn):\n    return line"),
        }
    )
    assert "not valid Python" in str(load(folder / "Ana.ipynb"))
    assert load(folder / "Ben.ipynb")(None) == 300


def test_a_folder_for_each_student_a_missing_import_and_a_random_bot():
    hand_in({"Kim.py": SIMPLE.format(300) + "fk.score([1])"})
    dicey = "import random\n" + SIMPLE.format("random.choice([300, 400])")
    for place, code in {"Sam B./bot.py": dicey, "Jo/a.py": "", "Jo/b.py": "", "pictures/a.png": ""}.items():
        Path("entries", place).parent.mkdir(exist_ok=True)
        Path("entries", place).write_text(code)
    result = fk.tournament("entries", games=50)
    assert (set(result.leaderboard), list(result.errors)) == ({"Kim", "Sam B."}, ["Jo"])
    assert "Sam B. is random or remembers earlier throws, so its games are simulated." in repr(result)


def test_a_file_may_measure_its_bot_while_it_loads_but_not_for_ever(impatient, monkeypatch):
    awhile = "import time\nend = time.monotonic() + 2\nwhile time.monotonic() < end:\n    fk.win_chance(entry, 'easy')"
    endless = "while True:\n    fk.expected_points(entry)"
    folder = hand_in({"Ana.py": SIMPLE.format(300) + awhile, "Ben.py": SIMPLE.format(300) + endless})
    assert load(folder / "Ana.py").__name__ == "entry"
    monkeypatch.setattr("farkle_widget.play.watchdog.MEASURING_LIMIT", 2.0)
    assert "Ben.py took too long: the limit is 1 seconds for loading" in str(load(folder / "Ben.py"))


@pytest.mark.parametrize("files", [{"bot.py": "def entry(turn)"}, {"a.py": "", "b.py": ""}])
def test_a_fault_in_a_students_folder_names_the_student(files):
    (folder := hand_in({"Ana.py": SIMPLE.format(300)}) / "Ben").mkdir()
    for name, code in files.items():
        (folder / name).write_text(code)
    with pytest.raises(fk.BotError, match=r"^Ben/"):
        fk.simulate("entries")
    assert fk.tournament("entries", fk.Rules(target=500)).errors["Ben"].startswith("Ben/")
