"""A contest from a folder of what students hand in."""

import json
import sys
from pathlib import Path
from types import SimpleNamespace

import matplotlib.pyplot as plt
import pytest
from brute_force import LEAN
from helpers import PROJECT, banks_at

import farkle_widget as fk
from farkle_widget.arena import simulation
from farkle_widget.play.entry_run import load

SIMPLE = 'def entry(turn):\n    return "bank" if turn.points >= {} else "roll"\n'
LESSON = (PROJECT / "examples/lessons/5_bot_contest.ipynb").read_text(encoding="utf-8")


def notebook(*cells):
    return json.dumps({"cells": [{"cell_type": "code", "source": cell.splitlines(keepends=True)} for cell in cells]})


def hand_in(files):
    Path("entries").mkdir(exist_ok=True)
    for name, content in files.items():
        Path("entries", name).parent.mkdir(parents=True, exist_ok=True)
        Path("entries", name).write_bytes(content if isinstance(content, bytes) else content.encode())
    return Path("entries")


def entered(content, name="Ana.ipynb"):
    return load(hand_in({name: content}).absolute() / name, name)


def line_of(entry):
    assert callable(entry.bot), entry.bot
    return next(at for at in range(0, 9000, 50) if entry.bot(SimpleNamespace(points=at)) == "bank")


def test_each_file_is_an_entry_and_those_that_do_not_load_are_reported(impatient):
    hand_in(
        {
            "Ana.py": SIMPLE.format(300),
            "Ana.ipynb": LESSON,
            "Zoë  B..PY": "\ufeff# Zoë\r\n" + SIMPLE.format(400).replace("entry", "my_bot").replace("\n", "\r\n"),
            "colon.py": "def entry(turn)\n    return 'bank'",
            "crash.py": "x = 1\nimport no_such_module",
            "loop.py": "while True:\n    pass",
            "quits.py": "raise SystemExit",
            "nothing.py": "def one(turn): ...\ndef two(turn): ...",
            "wrong.py": "def entry(turn):\n    return roll",
            "wide.py": SIMPLE.format(300).encode("utf-16"),
            "page.py": "<html>" + "<p>" * 5000,
            "cut.ipynb": LESSON[:500],
            "list.ipynb": "[]",
            "again.py": "result = fk.tournament('.')",
            "notepad.py.txt": SIMPLE.format(300),
            "Pat.py": "import pdb\n" + SIMPLE.format("pdb.Pdb(nosigint=True).set_trace()"),
            "Kim": SIMPLE.format(300),
            "Zed.docx": b"PK",
            "Mo/bot.zip": b"PK",
            "Jo/a.py": SIMPLE.format(300),
            "Jo/old/b.py": SIMPLE.format(400),
            "._Ana.py": b"\0\5",
            "README.md": "Hand in here.",
        }
    )
    Path("entries/Absent").mkdir()
    result = fk.tournament("entries/", LEAN)
    assert result.ranks["Ana"] == result.ranks["Ana 2"] != result.ranks["Zoë B."]
    expected = fk.tournament({"a": banks_at(300), "z": banks_at(400)}, LEAN).grid["a"]["z"]
    assert result.grid["Ana"]["Zoë B."] == pytest.approx(expected)
    causes = {
        "colon": "not valid Python (expected ':') at line 1: def entry(turn)",
        "crash": "At line 2: import no_such_module",
        "loop": "took too long",
        "quits": "SystemExit",
        "nothing": "no function named entry",
        "wrong": "At line 2: return roll",
        "wide": "UTF-8",
        "page": "not valid Python",
        "cut": "not a whole notebook",
        "list": "not a whole notebook",
        "again": "cannot hold a contest",
        "notepad.py": "must end in .py or .ipynb",
        "Kim": "must end in .py or .ipynb",
        "Pat": "Take out the breakpoint",
        "Zed": "Zed.docx",
        "Mo": "only bot.zip. Unzip it.",
        "Jo": "2 files that define entry, so it is not clear which is the bot: a.py, old/b.py.",
        "Absent": "no .py or .ipynb file",
    }
    assert set(result.errors) == set(causes)
    assert [name for name, cause in causes.items() if cause not in result.errors[name]] == []
    assert max(map(len, result.errors.values())) < 450
    for shown in repr(result), result._repr_html_():
        assert [said for said in ("README.md", "Ana 2 is Ana.py.", "only function, my_bot") if said not in shown] == []


def test_every_way_to_hand_in_a_bot_gives_the_same_bot():
    from_table = "import json\n" + SIMPLE.format("LINE") + "LINE = json.load(open('line.json'))"
    helped = "from helper import LINE\n" + SIMPLE.format("LINE")
    timed = f"get_ipython().run_cell_magic('time', '', {SIMPLE.format(400)!r})"
    files = {
        "Plain.py": SIMPLE.format(400) + "fk.score([1])",
        "Nested/lesson5/bot.py": SIMPLE.format(400),
        "Nested/lesson5/.ipynb_checkpoints/bot.py": SIMPLE.format(300),
        "Nested/lesson4.ipynb": notebook("x = 1"),
        "Exported.py": f"# In[1]:\n{SIMPLE.format(300)}# In[ ]:\n1 / 0\n# In[3]:\n{timed}",
        "Colab.py": "!pip install farkle-widget\n" + SIMPLE.format(400),
        "Latin.py": ("# coding: latin-1\n# Zoë\n" + SIMPLE.format(400)).encode("latin-1"),
        "Renamed.py": notebook(SIMPLE.format(400)),
        "Paused.py": SIMPLE.format("(breakpoint() or 400)"),
        "Typed.py": "from __future__ import annotations\n" + SIMPLE.format(400).replace("(turn)", "(turn: Turn)"),
        "Table/bot.py": from_table,
        "Table/line.json": "400",
        "Helped/bot.py": helped,
        "Helped/helper.py": "LINE = 400",
        "Other/bot.py": helped,
        "Other/helper.py": "LINE = 900",
    }
    before = Path.cwd(), list(sys.path)
    result = fk.tournament(hand_in(files), LEAN)
    assert result.errors == {}
    assert result.ranks == {name.split("/")[0].removesuffix(".py"): 1 for name in files} | {"Other": 11}
    assert "Nested/lesson5/bot.py is entered, and not lesson4.ipynb." in result.notes
    assert (Path.cwd(), sys.path, "helper" in sys.modules) == (*before, False)


def test_bots_that_open_a_table_as_they_play_each_find_their_own():
    bot, here = SIMPLE.format("int(open('line.csv').read())"), Path.cwd()
    hand_in({"Ana/bot.py": bot, "Ana/line.csv": "300", "Ben/bot.py": bot, "Ben/line.csv": "1500"})
    result = fk.tournament("entries", LEAN, games=50, seed=1)
    assert (result.ranks, Path.cwd()) == ({"Ana": 1, "Ben": 2}, here)
    assert "Ana uses the clock or a file, so its games are simulated." in repr(result)


START = "lines = {1: 300}\n" + SIMPLE.format("lines[1]")
WAYS_TO_500 = [
    "def tune(table):\n    table[1] = 500\ntune(lines)",
    "def tune():\n    lines[1] = 500\nbest = tune()",
    "t = lines\nt[1] = 500",
    "for dice in range(1, 7):\n    lines[dice] = 500",
    "entry\nlines = {1: 500}",
    "%%time\n" + SIMPLE.format(500),
    "\n%%capture\n%matplotlib inline\n" + SIMPLE.format(500),
    "%time lines[1] = 500",
    "%%prun\nlines[1] = 500",
    "best = %time max(200, 500)\nlines[1] = best",
    "!touch ran\nif __name__ == '__main__':\n    lines[1] = 500",
    "import no_such_module\nlines[1] = 500",
    "def check(table):\n    table[1] = 500\ncheck(lines)",
    "with open('t', 'w') as f:\n    for n in range(501):\n        print(n, file=f)\n"
    "lines[1] = int(open('t').read()[-4:])",
    "points = fk.expected_points(entry)\nlines[1] = 50 * round(points / 50)",
    "print(points := fk.expected_points(entry))\nlines[1] = 50 * round(points / 50)",
    "seen = set()\ndef learner(turn):\n    seen.add(turn.points)\n    return 'bank'\n"
    "fk.simulate([learner, 'easy'], 1, 1, fk.Rules(target=500))\nlines[1] = 500 if 0 < len(seen) < 12 else 0",
]


@pytest.mark.parametrize("cell", WAYS_TO_500)
def test_the_entry_is_what_the_notebook_defines_from_top_to_bottom(cell):
    assert (line_of(entered(notebook(START, cell))), Path("entries/ran").exists()) == (500, False)


def test_results_that_are_only_shown_are_not_worked_out_or_drawn(monkeypatch, capsys):
    monkeypatch.delattr(simulation, "Arena")
    extra = notebook(
        "import random\n" + SIMPLE.format("random.choice([400, 400])"),
        "print(f'{fk.win_chance(entry, \"hard\"):.1%}')\nlessons.check('5c', fk.win_chance(my_bot, 'medium'))",
        "import matplotlib.pyplot as plt\nplt.plot([1, 2])\nplt.show()",
    )
    figures = plt.get_fignums()
    entry = entered(json.dumps({"cells": json.loads(LESSON)["cells"] + json.loads(extra)["cells"]}))
    assert (line_of(entry), entry.notes, plt.get_fignums(), capsys.readouterr().out) == (400, (), figures, "")


@pytest.mark.long
def test_the_worked_solution_is_a_good_entry():
    entry = entered((PROJECT / "examples/solutions/5_bot_contest.ipynb").read_bytes())
    assert (fk.expected_points(entry.bot) > 570, entry.notes) == (True, ())


@pytest.mark.parametrize(
    "cells",
    [
        ["def entry(turn):\nreturn 'bank'"],
        ["1 / 0\n" + SIMPLE.format(500)],
        ["%%timeit\n" + SIMPLE.format(500)],
        ["# Better\n%%time\n" + SIMPLE.format(500)],
        ["lines = {1: 500"],
        ["lines[1] = int(input())"],
        ["t = lines\nt[1] = 1 / 0"],
        ["def tune():\n    lines[1] = 1 / 0\nbest = tune()"],
        ["def tune(table):\n    table[1] = 1 / 0\ntune(lines)"],
        ["def tune(table):\n    table[1] = 1 / 0\ntune(table=lines)"],
        ["1 / 0\ndel lines[1]"],
        ["best = 400\nbest = 1 / 0", "lines[1] = best"],
        ["def line(turn)\n    return 300", SIMPLE.format("line(turn)")],
        ["import no_such_module", SIMPLE.format("no_such_module.LINE")],
    ],
)
def test_a_cell_that_fails_keeps_out_an_entry_that_may_depend_on_it(cells):
    assert "Ana.ipynb has a bot that may depend on cell 2" in str(entered(notebook(START, *cells)).bot)


@pytest.mark.parametrize(
    "cells",
    [
        ["lessons.check('5a', 4 83)"],
        ["points = int(input('Guess?'))"],
        ["turn = 1 / 0"],
        ["def twice(a, a): ..."],
        ["print(lines[7])"],
        ["%run other.py"],
        ["exit()"],
        ["result = fk.win_chance(entry, 'meduim')"],
        ["fk.expected_points(lambda turn: 1 / 0)"],
        ["lines = {1: 500", "lines = {1: 300}"],
        ["def entry(turn)", SIMPLE.format(300)],
        ["best = 300\nlines[1] = best\nbest = 1 / 0"],
    ],
)
def test_any_other_cell_that_fails_is_mentioned(cells):
    entry = entered(notebook(START, *cells))
    said = "Ana.ipynb is entered, but check that its bot does not depend on cell 2"
    assert (line_of(entry), [note[: len(said)] for note in entry.notes]) == (300, [said])


def test_a_magic_that_is_not_run_is_mentioned_if_it_could_matter():
    entry = entered(notebook(START, "%pip install x\n%timeit lines.clear()\n!ls\nx = !ls\nlines[1] = 500"))
    assert (line_of(entry), entry.notes) == (500, ("Ana.ipynb is entered without running %timeit, !ls.",))


SWEEP = "for LINE in 200, 1000:\n    print(fk.expected_points(entry))"


@pytest.mark.parametrize(
    ("cells", "line", "said"),
    [
        ([SWEEP], 350, "LINE = 350, as before its loop"),
        ([SWEEP, SWEEP], 350, "LINE = 350, as before its loop"),
        (["for other in 1, 2:\n    for LINE in 200, 1000:\n        entry"], 350, "LINE = 350, as before its loop"),
        (["def score():\n    entry", "for LINE in 200, 1000:\n    score()"], 350, "LINE = 350, as before its loop"),
        ([SWEEP, "LINE = 400"], 400, ""),
        ([SWEEP, "LINE = 1000"], 1000, ""),
        ([SWEEP, "fk.expected_points(entry)"], 1000, "LINE = 1000 as a loop left it"),
        (["for line in 200, 1000:\n    LINE = line\n    entry"], 1000, "LINE = 1000 as a loop left it"),
        (["t = {}\nfor t[1] in 200, 1000:\n    entry", SIMPLE.format("t[1]")], 1000, "t[1] as a loop left it"),
        ([SWEEP + "\n    break"], 200, ""),
        (["for line in 200, 1000:\n    LINE = line\n    entry", "LINE = 450"], 450, ""),
        (["for line in 200, 1000:\n    LINE = line\n    if entry:\n        LINE = 450"], 450, ""),
    ],
)
def test_trying_out_values_in_a_loop_does_not_choose_the_last(cells, line, said):
    entry = entered(notebook("LINE = 350\n" + SIMPLE.format("LINE"), *cells))
    assert (line_of(entry), len(entry.notes), said in "".join(entry.notes)) == (line, bool(said), True)


def test_a_bot_that_is_drawn_by_lot_is_mentioned_and_follows_the_seed():
    drawn = "import random\nLINE = random.randrange(300, 2000)\n" + SIMPLE.format("LINE")
    hand_in({"Ana.py": drawn, "Ben.py": SIMPLE.format(300)})
    first, again = (fk.tournament("entries", LEAN, seed=1) for _ in range(2))
    assert first == again
    assert [note[:40] for note in first.notes] == ["Ana.py seems to use chance or the clock "]


@pytest.mark.parametrize(
    ("cell", "varies"),
    [
        ("import numpy as np\nrng = np.random.default_rng()\nlines[1] = 50 * rng.integers(20)", True),
        ("import numpy as np\nrng = np.random.default_rng(1)\nlines[1] = 50 * rng.integers(20)", False),
        ("def pick():\n    return 50 * fk.throw(1)[0]\nlines[1] = pick()", True),
        ("lines[1] = 50 * fk.throw(1, seed=1)[0]", False),
        ("import time\nlines[1] = time.time() % 500", True),
        ("import time\nstart = time.time()\nlines[1] = 500", False),
        (SIMPLE.format("fk.throw(1)[0]"), False),
    ],
)
def test_chance_or_the_clock_in_making_a_bot_is_mentioned(cell, varies):
    assert ["different bot" in note for note in entered(notebook(START, cell)).notes] == ([True] if varies else [])


def test_a_script_is_run_as_if_imported():
    entry = entered(START + "if __name__ == '__main__':\n    lines[1] = 500", "Ana.py")
    assert (line_of(entry), "which is not run" in entry.notes[0]) == (300, True)


def test_a_missing_or_empty_folder_is_named():
    with pytest.raises(ValueError, match=r"There is no folder .*entries"):
        fk.tournament("entries")
    with pytest.raises(ValueError, match=r"at least two \.py or \.ipynb files, and has 0\. It holds class\.zip"):
        fk.tournament(hand_in({"class.zip": b"PK"}))


def test_a_simulation_of_a_folder_names_what_it_leaves_out():
    hand_in({"Ana.py": SIMPLE.format(300), "Ben.py": SIMPLE.format(400), "Sam.txt": ""})
    with pytest.warns(UserWarning, match=r"Sam\.txt") as caught:
        assert fk.simulate("entries", 10, rules=LEAN).names == ["Ana", "Ben"]
    assert caught[0].filename == __file__


def test_a_file_may_measure_its_bot_while_it_loads_but_not_for_ever(monkeypatch):
    monkeypatch.setattr("farkle_widget.play.watchdog.TIME_LIMIT", 0.3)
    monkeypatch.setattr("farkle_widget.play.watchdog.LOOK_EVERY", 0.02)
    loop = "import time\nend = time.monotonic() + {}\nwhile time.monotonic() < end:\n    x = fk.expected_points(entry)"
    assert line_of(entered(SIMPLE.format(300) + loop.format(0.6), "Ana.py")) == 300
    monkeypatch.setattr("farkle_widget.play.watchdog.TIME_LIMIT", 5)
    monkeypatch.setattr("farkle_widget.play.watchdog.MEASURING_LIMIT", 0.3)
    # Nearly all the time now passes inside the bot, which is not the one to blame.
    dawdles = SIMPLE.format(300).replace("    return", "    time.sleep(0.001)\n    return")
    assert "Ben.py took too long" in str(entered(dawdles + loop.format(1000), "Ben.py").bot)


@pytest.mark.parametrize("files", [{"Ben/bot.py": "def entry(turn)"}, {"Ben/a.py": "", "Ben/b.py": ""}])
def test_a_fault_in_a_students_folder_names_the_student(files):
    hand_in({"Ana.py": SIMPLE.format(300), **files})
    with pytest.raises(fk.BotError, match=r"^Ben/"):
        fk.simulate("entries")
    assert fk.tournament("entries", LEAN).errors["Ben"].startswith("Ben/")
